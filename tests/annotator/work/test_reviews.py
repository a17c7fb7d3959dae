from dataclasses import replace

import pytest

from annotator.work import (
    accounts,
    actions,
    answers,
    boards,
    curating,
    dockets,
    drawing,
    editions,
    feedback,
    findings,
    histories,
    references,
    retranscription,
    reviews,
    skips,
    takes,
    tasks,
)
from annotator.work.asking import Slot
from store.errors import Forbidden, LongtailError
from store.vocabulary import Action, Category, Doubt, Language, Role, SkipReason, Work
from tests.support.samples import drive, import_rows, row, rows_of, summary_of
from tests.support.takes import card_of, spoken
from tests.support.team import EN, add_team, answer_all, answer_id, entry_id

SLOT = Slot("expert", "1", EN, 2)


@pytest.fixture
def team(either_project):
    import_rows(either_project, row("1", 1))
    add_team(either_project)
    return either_project


def entries(project, *fields):
    return [tuple(map(entry.get, fields)) for entry in dockets.docket(project, "reviewer", "1")["entries"]]


def history(project):
    revisions = histories.of_answer(project, "expert", answer_id(project, SLOT))
    return [(one["text"], one["editor"], one["verdict"]) for one in revisions]


def test_an_edit_after_acceptance_needs_review_again(team):
    answers.save(team, SLOT, "first")
    seen = answers.Seen(answer_id(team, SLOT), None)
    reviews.decide(team, "reviewer", [entry_id(team, SLOT)], accept=True)
    assert reviews.waiting(team)["unreviewed"]["answers"] == 0
    assert answers.save(team, SLOT, "second", seen).conflict is None
    assert reviews.waiting(team)["unreviewed"]["answers"] == 1
    assert history(team) == [("second", None, None), ("first", None, "accepted")]


def test_a_correction_keeps_the_author_the_take_and_the_transcript(team):
    take_id = spoken(team, SLOT, "the night is keen", Doubt.UNSURE)
    reviews.correct(team, "reviewer", answer_id(team, SLOT), "the light is green")
    fields = ("text", "author", "editor", "verdict", "doubt", "take_id", "heard")
    assert entries(team, *fields) == [
        ("the light is green", "expert", "reviewer", "accepted", None, take_id, "the night is keen")
    ]


def test_a_verdict_or_correction_from_a_stale_tab_leaves_the_newer_answer(team):
    answers.save(team, SLOT, "first")
    seen_id = answer_id(team, SLOT)
    answers.save(team, SLOT, "second")
    with pytest.raises(LongtailError, match="changed meanwhile"):
        reviews.decide(team, "reviewer", [f"answer-{seen_id}"], accept=True)
    assert reviews.correct(team, "reviewer", seen_id, "corrected").conflict == "second"
    assert entries(team, "text", "verdict") == [("second", None)]
    assert [text for text, *_ in history(team)] == ["corrected", "second", "first"]


def test_a_save_from_the_authors_stale_tab_meets_the_correction(team):
    take_id = spoken(team, SLOT, "heard")
    seen = answers.Seen(answer_id(team, SLOT), take_id)
    reviews.correct(team, "reviewer", seen.answer_id, "corrected")
    assert answers.save(team, SLOT, "mine", seen).conflict == "corrected"


def test_what_is_sent_back_is_not_released_until_its_author_has_dealt_with_it(team):
    answer_all(team, "expert", "1")
    with pytest.raises(LongtailError, match="note to the author"):
        reviews.decide(team, "reviewer", [entry_id(team, SLOT)], accept=False)
    reviews.decide(team, "reviewer", [entry_id(team, SLOT)], accept=False, note="Too vague")
    card = card_of(team, SLOT)
    assert (card["state"], card["answer"]["note"]) == ("sent_back", "Too vague")
    assert summary_of(team).left_out[editions.SENT_BACK] == 1
    assert ("1", "sent_back", "Answer 2 in en, by expert: Too vague") in findings.check(team)
    skips.skip(team, SLOT, SkipReason.CANNOT_TELL)
    assert card_of(team, SLOT)["state"] == "skipped"
    assert tasks.agenda(team, "expert", "", EN) == {"next_id": None, "is_taken": False, "to_check": []}


def test_every_revision_and_verdict_stays_and_can_be_restored(team):
    spoken(team, SLOT, "first")
    first_id = answer_id(team, SLOT)
    for accept in (False, True, True):
        reviews.decide(team, "reviewer", [f"answer-{first_id}"], accept=accept, note="No")
    assert retranscription.candidates(team, [], None) == []
    answers.save(team, SLOT, "second")
    with pytest.raises(Forbidden):
        histories.restore(team, "other", first_id)
    histories.restore(team, "reviewer", first_id)
    assert history(team) == [
        ("first", "reviewer", None),
        ("second", None, None),
        ("first", None, "accepted"),
        ("first", None, "sent_back"),
    ]
    assert retranscription.candidates(team, [], None) == []


def test_in_a_team_nobody_accepts_their_own_work_but_someone_alone_does(either_project):
    import_rows(either_project, row("1", 1))
    answer_all(either_project, "expert", "1")
    answer_all(either_project, "other", "1")
    references.save(either_project, "expert", "1", Category.CRASH, drive(12)[1])
    actions.change(either_project, replace(SLOT, number=3, action=Action.SHARP_LEFT))
    reviews.decide(either_project, "expert", [entry_id(either_project, SLOT)], accept=True)
    accounts.add(either_project, "expert", list(Role))
    own = [entry for entry in dockets.docket(either_project, "expert", "1")["entries"] if entry["is_own"]]
    assert {entry["kind"] for entry in own} == {"action", "answer", "reference"}
    for entry in own:
        with pytest.raises(Forbidden, match="their own"):
            reviews.decide(either_project, "expert", [f"{entry['kind']}-{entry['id']}"], accept=True)
    with pytest.raises(Forbidden, match="their own"):
        reviews.correct(either_project, "expert", answer_id(either_project, SLOT), "mine")


def test_a_reference_goes_back_to_its_author_and_is_corrected_into_another_category(team):
    references.save(team, "annotator", "1", Category.CRASH, drive(12)[1])
    references.save(team, "annotator", "1", Category.WRONG_SPEED, drive(8)[1])
    ((crash_id,),) = entries(team, "id")[1:]
    reviews.decide(team, "reviewer", [f"reference-{crash_id}"], accept=False, note="It hits nothing")
    assert [one["note"] for one in boards.board(team, "annotator", "1")["sent_back"]] == ["It hits nothing"]
    assert Category.CRASH not in rows_of(team)[0].references
    assert [tasks.Tasks(team, name, Work.REFERENCES).next_after(None) for name in ("new", "annotator")] == [
        None,
        "1",
    ]

    sketch = drawing.Sketch(**drawing.reopen(team, "1", crash_id) | {"category": Category.OFF_ROAD})
    assert drawing.save(team, "reviewer", "1", sketch, None, corrects_id=crash_id)
    moved_id = entries(team, "id")[1][0]
    back = sketch.model_copy(update={"category": Category.CRASH})
    assert Category.OFF_ROAD in feedback.on_reference(team, "1", back)["confused_with"]
    assert Category.OFF_ROAD not in feedback.on_reference(team, "1", back, moved_id)["confused_with"]
    assert entries(team, "category", "author", "editor", "verdict")[1:] == [
        ("off_road", "annotator", "reviewer", "accepted")
    ]
    assert rows_of(team)[0].references[Category.OFF_ROAD] == drive(12)[1]


VERBS = {
    "answer": (Role.EXPERT, lambda p, name: answers.save(p, replace(SLOT, author=name), "words")),
    "record": (Role.EXPERT, lambda p, name: takes.add_whole(p, replace(SLOT, author=name), b"audio")),
    "skip": (Role.EXPERT, lambda p, name: skips.skip(p, replace(SLOT, author=name), SkipReason.CANNOT_TELL)),
    "draw": (Role.ANNOTATOR, lambda p, name: references.save(p, name, "1", Category.CRASH, drive(12)[1])),
    "delete": (Role.ANNOTATOR, lambda p, name: references.delete(p, name, "1", Category.CRASH, 1)),
    "review": (Role.REVIEWER, lambda p, name: reviews.decide(p, name, ["answer-1"], accept=True)),
    "edit": (Role.ADMIN, lambda p, name: curating.edit(p, name, ["1"], curating.Changes(types=["rain"]))),
    "split": (Role.ADMIN, lambda p, name: curating.split_automatically(p, name, ["1"])),
}


def test_each_verb_needs_its_own_role_and_an_expert_their_language(team):
    answers.save(team, replace(SLOT, author="other"), "words")
    for needed, verb in VERBS.values():
        for role in set(Role) - {needed}:
            with pytest.raises(Forbidden, match=f"needs the role {needed}"):
                verb(team, role)
        verb(team, needed)
    accounts.edit(team, "expert", None, [Language.CHINESE])
    with pytest.raises(Forbidden, match="works in zh, not in en"):
        answers.save(team, SLOT, "words")
