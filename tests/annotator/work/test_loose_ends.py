"""Doubtful transcripts, takes without text, and skips."""

from dataclasses import replace

import pytest

from annotator.work import answers, editions, reviews, sheets, skips, takes, tasks
from annotator.work.asking import Slot
from store.errors import LongtailError
from store.vocabulary import Doubt, Language, SkipReason, Work
from tests.support.samples import import_rows, released_texts, row, summary_of
from tests.support.takes import card_of, spoken, stored_takes

EN = Language.ENGLISH
SLOTS = FIRST, SECOND, *_ = [Slot("expert", "1", EN, number) for number in range(1, 6)]


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row("1"), row("2"))
    return either_project


def released(project):
    return {number: text for (_, number), text in released_texts(project).items()}


def to_check(project):
    return [end["number"] for end in tasks.agenda(project, "expert", "2", EN)["to_check"]]


def is_offered(project, author="expert"):
    return tasks.Tasks(project, author, Work.ENGLISH).next_after(None) == "1"


def confirm(project, slot):
    answers.confirm(project, slot.author, card_of(project, slot)["answer"]["id"])


def test_a_spoken_stem_is_not_doubled_and_the_raw_transcript_keeps_it(desk):
    said = "I'm going to maintain the current speed because the road is free."
    spoken(desk, SECOND, said)
    assert (released(desk), stored_takes(desk)[0].transcript) == ({2: "because the road is free."}, said)


def test_the_stem_alone_is_flagged(desk):
    spoken(desk, SECOND, "I'm going to maintain the current speed.")
    assert (card_of(desk, SECOND)["answer"]["doubt"], released(desk)) == ("no_reason", {})


@pytest.mark.parametrize(
    "settle",
    [
        confirm,
        lambda project, slot: answers.save(project, slot, "a red cat"),
        lambda p, s: spoken(p, s, "a red cat"),
    ],
    ids=["confirmed", "typed", "said again"],
)
def test_a_doubtful_transcript_is_released_only_when_someone_has_settled_it(desk, settle):
    spoken(desk, FIRST, "a red cat", Doubt.UNSURE)
    assert (card_of(desk, FIRST)["state"], released(desk), to_check(desk)) == ("doubtful", {}, [1])
    assert summary_of(desk).left_out == {editions.UNCONFIRMED: 1}
    settle(desk, FIRST)
    assert (card_of(desk, FIRST)["state"], released(desk), to_check(desk)) == ("saved", {1: "a red cat"}, [])


def test_a_confirmation_may_repeat_but_never_covers_a_text_that_was_not_read(desk):
    spoken(desk, FIRST, "a red cat", Doubt.UNSURE)
    read_id = card_of(desk, FIRST)["answer"]["id"]
    for _ in range(2):
        answers.confirm(desk, "expert", read_id)
    spoken(desk, FIRST, "a dead rat", Doubt.UNSURE)
    with pytest.raises(LongtailError, match="changed meanwhile"):
        answers.confirm(desk, "expert", read_id)
    assert released(desk) == {}


@pytest.mark.parametrize(
    ("settle", "state"),
    [
        (lambda project, take_id: takes.add_whole(project, FIRST, b"audio"), "waiting"),
        (lambda project, take_id: answers.save(project, FIRST, "typed"), "saved"),
        (lambda project, take_id: skips.skip(project, FIRST, SkipReason.CANNOT_TELL), "skipped"),
        (takes.discard, "open"),
    ],
)
def test_a_silent_take_needs_a_look_until_something_is_done_about_it(desk, settle, state):
    take_id = spoken(desk, FIRST, "")
    assert (card_of(desk, FIRST)["state"], to_check(desk)) == ("nothing_heard", [1])
    settle(desk, take_id)
    assert (card_of(desk, FIRST)["state"], to_check(desk)) == (state, [])


def test_a_discarded_take_shows_no_future_and_can_be_transcribed_after_all(desk):
    takes.begin(desk, FIRST, "take")
    takes.add_chunk(desk, "take", 0, b"audio")
    takes.discard(desk, "take")
    assert not sheets.sheet(desk, "expert", "1", EN)["shows_future"]
    takes.end(desk, card_of(desk, FIRST)["discarded_id"])
    assert card_of(desk, FIRST)["state"] == "waiting"


def test_a_scenario_comes_back_only_while_a_question_is_left(desk):
    for slot in SLOTS[:2]:
        answers.save(desk, slot, "typed")
    takes.add_whole(desk, SLOTS[2], b"audio")
    skips.skip(desk, SLOTS[3], SkipReason.CANNOT_TELL)
    spoken(desk, SLOTS[4], "a red cat", Doubt.UNSURE)
    assert is_offered(desk)
    confirm(desk, SLOTS[4])
    assert not is_offered(desk)


def test_a_skipped_scenario_is_left_to_others_and_its_reason_is_listed(desk):
    skips.skip(desk, FIRST, SkipReason.OTHER, " the lens is wet ", whole_scenario=True)
    assert (is_offered(desk), is_offered(desk, "colleague")) == (False, True)
    assert tasks.Tasks(desk, "expert", Work.SPANISH).next_after(None) == "1"
    assert [skip["note"] for skip in reviews.waiting(desk)["skips"]] == ["the lens is wet"]
    assert not sheets.sheet(desk, "expert", "1", EN)["shows_future"]


def test_a_skip_needs_its_reason(desk):
    with pytest.raises(LongtailError, match="why you skip"):
        skips.skip(desk, FIRST, SkipReason.OTHER, " ")


def test_answering_question_one_after_skipping_it_is_marked_as_hindsight(desk):
    skips.skip(desk, FIRST, SkipReason.CANNOT_TELL)
    assert sheets.sheet(desk, "expert", "1", EN)["shows_future"]
    spoken(desk, replace(FIRST, language=Language.SPANISH), "un coche")
    assert stored_takes(desk)[0].saw_future
