from dataclasses import replace

import pytest

from annotator.work import actions, answers, asking, projects, reviews, takes, tasks
from annotator.work.asking import Slot
from store.errors import LongtailError
from store.vocabulary import Action, Language, Work
from tests.support.samples import TRACE, import_rows, released_texts, row
from tests.support.takes import card_of

EN, ES = Language.ENGLISH, Language.SPANISH
ASKED = Slot("expert", "1", EN, 2)
FASTER = replace(ASKED, action=Action.ACCELERATE_SLIGHTLY)
COLLEAGUE = Slot("colleague", "1", ES, 2)


@pytest.fixture
def desk(either_project):
    import_rows(either_project, row("1"))
    return either_project


def action(project, language=ES):
    return asking.list_questions(project, "1", language)[1].action


def released(project):
    return {language: text for (language, number), text in released_texts(project).items() if number == 2}


def decide(project, *, accept):
    (change,) = reviews.waiting(project)["actions"]
    reviews.decide(project, "reviewer", [change["id"]], accept=accept)


def test_a_change_holds_in_every_language_and_undoing_it_restores_ones_answer(desk):
    answers.save(desk, ASKED, "a free road")
    actions.change(desk, FASTER)
    assert {action(desk, language) for language in Language} == {"accelerate_slightly"}
    assert (card_of(desk, ASKED)["state"], released(desk)) == ("stale", {})
    actions.change(desk, replace(ASKED, action=Action.MAINTAIN))
    assert released(desk) == {EN: "a free road"}


def test_neither_new_thresholds_nor_an_import_undo_a_change(desk, monkeypatch):
    actions.change(desk, FASTER)
    monkeypatch.setenv("LONGTAIL_THRESHOLDS__SLIGHT_ACCELERATION_MPS2", "0.5")
    reopened = projects.open_project(desk.folder)
    import_rows(reopened, row("1", english=TRACE))
    assert action(reopened) == "accelerate_slightly"
    reopened.database.close()


@pytest.mark.parametrize(
    "others_work",
    [
        lambda project: answers.save(project, COLLEAGUE, "vía libre"),
        lambda project: takes.add_whole(project, COLLEAGUE, b"audio"),
        lambda project: import_rows(project, row("1", english=TRACE)),
    ],
    ids=["answer", "take", "imported"],
)
def test_a_change_that_would_stale_others_waits_once(desk, others_work):
    others_work(desk)
    for _ in range(2):
        actions.change(desk, FASTER)
    assert (action(desk), len(reviews.waiting(desk)["actions"])) == ("maintain", 1)
    actions.change(desk, replace(ASKED, action=Action.MAINTAIN))
    assert reviews.waiting(desk)["actions"] == []


@pytest.mark.parametrize(
    ("accept", "states", "texts"),
    [(True, ("saved", "stale"), {EN: "to overtake"}), (False, ("stale", "saved"), {ES: "vía libre"})],
)
def test_its_author_answers_meanwhile_and_the_reviewer_decides(desk, accept, states, texts):
    answers.save(desk, COLLEAGUE, "vía libre")
    actions.change(desk, FASTER)
    assert card_of(desk, ASKED)["subject"] == "accelerate slightly"
    answers.save(desk, FASTER, "to overtake")
    assert (card_of(desk, ASKED)["state"], released(desk)) == ("held", {ES: "vía libre"})
    decide(desk, accept=accept)
    assert (card_of(desk, ASKED)["state"], card_of(desk, COLLEAGUE)["state"]) == states
    assert released(desk) == texts


def test_a_scenario_that_only_waits_for_a_reviewer_is_not_offered_again(desk):
    answers.save(desk, COLLEAGUE, "vía libre")
    actions.change(desk, FASTER)
    for slot in [FASTER, *(replace(ASKED, number=number) for number in (1, 3, 4, 5))]:
        answers.save(desk, slot, "words")
    assert tasks.Tasks(desk, "expert", Work.ENGLISH).next_after(None) is None
    decide(desk, accept=False)
    assert tasks.Tasks(desk, "expert", Work.ENGLISH).next_after(None) == "1"


@pytest.mark.parametrize(("number", "wanted"), [(1, Action.MAINTAIN), (2, Action.STRAIGHT), (2, None)])
def test_an_action_that_does_not_fit_the_question_is_refused(desk, number, wanted):
    with pytest.raises(LongtailError, match=r"cannot ask about|Choose an action"):
        actions.change(desk, replace(ASKED, number=number, action=wanted))
