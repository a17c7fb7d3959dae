import pytest
from sqlmodel import select

from annotator.work import answers, asking, projects, sheets, takes, tasks
from annotator.work.answers import Seen
from annotator.work.asking import Slot
from store.errors import LongtailError
from store.tables import Answer, ScenarioAction
from store.vocabulary import Action, Language, Work
from tests.support.samples import MISSING, TRACE, import_rows, row
from tests.support.takes import card_of, hear

EN = Language.ENGLISH
FIRST, SECOND = (Slot("expert", "1", EN, number) for number in (1, 2))


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row("1"), row("2", expert_like=MISSING), row("3", english=TRACE), row("4"))
    return either_project


def revisions(project):
    with project.database.reading() as session:
        return session.exec(select(Answer).where(Answer.scenario_id == "1").order_by(Answer.id)).all()


def card(project, slot=FIRST):
    return card_of(project, slot)


def test_an_answer_is_stored_with_the_question_as_asked(desk):
    answers.save(desk, Slot("expert", "1", Language.SPANISH, 2), "  porque no hay tráfico ")
    (answer,) = revisions(desk)
    assert answer.question == "En los próximos 3 segundos, ¿por qué vas a mantener la velocidad actual?"
    assert (answer.action, answer.text) == ("maintain", "porque no hay tráfico")


def test_an_edit_adds_a_revision_and_a_repeat_adds_none(desk):
    for text in ("first", "second", "second"):
        answers.save(desk, FIRST, text)
    assert [(a.text, a.is_current) for a in revisions(desk)] == [("first", False), ("second", True)]


def test_each_person_has_their_own_answer(desk):
    answers.save(desk, FIRST, "mine")
    answers.save(desk, Slot("colleague", "1", EN, 1), "theirs")
    assert card(desk)["answer"]["text"] == "mine"


def test_a_save_from_a_stale_tab_is_a_conflict_that_keeps_both(desk):
    seen = Seen(answers.save(desk, FIRST, "original").answer_id, None)
    answers.save(desk, FIRST, "from one tab", seen)
    saved = answers.save(desk, FIRST, "from another", seen)
    assert saved.conflict == "from one tab" == card(desk)["answer"]["text"]
    assert answers.save(desk, FIRST, "from another", seen) == saved  # as after a reply that got lost
    assert [revision.text for revision in revisions(desk)] == ["original", "from one tab", "from another"]
    assert answers.save(desk, FIRST, "from another", Seen(saved.answer_id, None)).conflict is None


def test_a_draft_stays_until_it_is_saved(desk):
    answers.keep_draft(desk, FIRST, "half a thou", Seen(None, None))
    assert (card(desk)["draft"]["text"], card(desk)["answer"]) == ("half a thou", None)
    answers.save(desk, FIRST, "half a thought")
    assert card(desk)["draft"] is None


def test_a_correction_keeps_the_raw_transcript_beside_it(desk):
    take_id = takes.add_whole(desk, FIRST, b"audio")
    hear(desk, take_id, "a red cat")
    assert answers.save(desk, FIRST, "a red car", Seen(None, take_id)).conflict is None
    assert (card(desk)["answer"]["text"], card(desk)["take"]["heard"]) == ("a red car", "a red cat")
    assert revisions(desk)[-1].take_id == take_id


def test_a_late_transcript_never_replaces_typing(desk):
    take_id = takes.add_whole(desk, FIRST, b"audio")
    answers.save(desk, FIRST, "typed meanwhile")
    hear(desk, take_id, "spoken earlier")
    assert card(desk)["answer"]["text"] == "typed meanwhile"


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_the_later_take_wins_whichever_is_transcribed_first(desk, order):
    answers.save(desk, FIRST, "typed before")
    take_ids = [takes.add_whole(desk, FIRST, b"audio") for _ in range(2)]
    for index in order:
        hear(desk, take_ids[index], f"take {index}")
    assert card(desk)["answer"]["text"] == "take 1"


def test_a_silent_redo_keeps_the_answer(desk):
    answers.save(desk, FIRST, "kept")
    hear(desk, takes.add_whole(desk, FIRST, b"audio"), "")
    assert (card(desk)["answer"]["text"], card(desk)["take"]["state"]) == ("kept", "nothing_heard")


def test_the_future_shows_after_question_one_and_a_redo_is_marked(desk):
    assert not sheets.sheet(desk, "expert", "1", EN)["shows_future"]
    answers.save(desk, FIRST, "without hindsight")
    assert sheets.sheet(desk, "expert", "1", EN)["shows_future"]
    assert not sheets.sheet(desk, "colleague", "1", EN)["shows_future"]
    answers.save(desk, FIRST, "with hindsight")
    answers.save(desk, Slot("expert", "1", Language.CHINESE, 1), "事后")
    assert [answer.saw_future for answer in revisions(desk)] == [False, True, True]


def test_an_answer_is_stale_only_while_its_action_is_not_the_scenarios(desk):
    answers.save(desk, SECOND, "a free road")
    for action, is_stale in ((Action.ACCELERATE_SLIGHTLY, True), (Action.MAINTAIN, False)):
        with desk.database.writing() as session:
            session.get(ScenarioAction, ("1", 2)).action = action
        assert card(desk, SECOND)["state"] == ("stale" if is_stale else "saved")
        assert projects.status(desk)["answers"] == 5 + (not is_stale)


def test_a_withheld_scenario_has_only_question_one_and_says_why(desk):
    assert [question.number for question in asking.list_questions(desk, "2", EN)] == [1]
    assert sheets.sheet(desk, "expert", "2", EN)["is_withheld"]
    with pytest.raises(LongtailError, match="withheld"):
        answers.save(desk, Slot("expert", "2", EN, 2), "because")


def test_the_next_task_is_neither_withheld_nor_answered(desk):
    todo = tasks.Tasks(desk, "expert", Work.ENGLISH)
    assert [todo.next_after(after) for after in (None, "1", "4")] == ["1", "4", "1"]
    assert tasks.Tasks(desk, "expert", Work.SPANISH).next_after("1") == "3"
    for number in range(1, 6):
        answers.save(desk, Slot("expert", "1", EN, number), "words")
    assert (todo.next_after("4"), todo.progress()) == (None, (2, 3))


@pytest.mark.parametrize(
    ("slot", "text", "cause"),
    [
        (FIRST, " \n", "needs some text"),
        (FIRST, "x" * 20_001, "20,000 characters"),
        (FIRST, "a\x00b", "not text"),
        (Slot("expert", "01", EN, 1), "words", "no scenario '01'"),
        (Slot("expert", "1", EN, 6), "words", "no question 6"),
        (Slot("expert", "1", EN, 2, Action.STRAIGHT), "words", "cannot ask about straight"),
        (Slot(" ", "1", EN, 1), "words", "A name needs"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_wrong_answer_is_refused_with_its_cause(desk, slot, text, cause):
    with pytest.raises(LongtailError, match=cause):
        answers.save(desk, slot, text)
    assert revisions(desk) == []
