import dataclasses
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from annotator.project import Project
from annotator.work import accounts, answers, references, reviews, skips, takes, tasks
from annotator.work.asking import Slot
from annotator.work.tasks import Tasks
from store import claims
from store.errors import Forbidden, LongtailError
from store.tables import Claim
from store.vocabulary import Category, Doubt, Language, Role, SkipReason, Work
from tests.support.samples import TRACE, drive, import_rows, row
from tests.support.takes import spoken
from tests.support.team import EN, add_team, answer_all, entry_id


@pytest.fixture
def desk(either_project):
    import_rows(either_project, *(row(id_, 1) for id_ in "1234"))
    return either_project


def next_for(project, name, after=None, work=Work.ENGLISH):
    return Tasks(project, name, work).next_after(after)


def let_leases_lapse(project):
    with project.database.writing() as session:
        for claim in session.exec(select(Claim).where(Claim.kind == "lease")):
            claim.expires_at -= claims.LEASE


def wanting(project, **languages):
    return dataclasses.replace(project, settings=project.settings.model_copy(update={"languages": languages}))


@pytest.mark.parametrize("work", [Work.ENGLISH, Work.REFERENCES])
def test_people_who_ask_at_the_same_moment_on_two_servers_get_different_tasks(desk, work):
    servers, gate = [desk, Project.open(desk.folder)], threading.Barrier(6)

    def ask(index):
        gate.wait()
        return next_for(servers[index % 2], f"person {index}", work=work)

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(ask, range(6)), key=str) == ["1", "2", "3", "4", None, None]
    servers[1].database.close()


def test_a_lease_holds_one_language_until_it_lapses(desk):
    assert [next_for(desk, name) for name in ("first", "second", "first")] == ["1", "2", "1"]
    assert next_for(desk, "third", work=Work.SPANISH) == "1"
    assert not Tasks(desk, "third", Work.ENGLISH).stay("1")
    let_leases_lapse(desk)
    assert next_for(desk, "third") == "1"
    assert tasks.agenda(desk, "first", "1", EN)["is_taken"]


def test_the_scenario_fetched_ahead_stays_the_next_and_one_passed_by_is_free_again(desk):
    assert next_for(desk, "other", "1") == "2"
    assert next_for(desk, "expert", "4") == "3"
    Tasks(desk, "other", Work.SPANISH).stay("1")
    assert next_for(desk, "expert", "4") == "3"
    assert next_for(desk, "third") == "1"


def test_a_scenario_whose_takes_wait_is_not_given_away(desk):
    takes.add_whole(desk, Slot("expert", next_for(desk, "expert"), EN, 1), b"audio")
    next_for(desk, "expert", "3")
    let_leases_lapse(desk)
    assert next_for(desk, "other") == "2"


def test_a_scenario_is_given_to_as_many_as_the_traces_wanted(desk):
    import_rows(desk, row("0", 1, english=TRACE))
    project = wanting(desk, en=2)
    assert [next_for(project, name) for name in "abcd"] == ["0", "1", "1", "2"]
    answer_all(project, "b", "1")
    let_leases_lapse(project)
    assert [next_for(project, name, "0") for name in "bef"] == ["2", "1", "2"]
    assert Tasks(project, "b", Work.ENGLISH).progress() == (0, 5)
    assert next_for(project, "a", work=Work.CHINESE) is None


def test_an_assignment_comes_first_and_keeps_its_place_until_taken_back_or_skipped(desk):
    add_team(desk)
    answer_all(desk, "expert", "4")
    assert tasks.assign(desk, "expert", Work.ENGLISH, ["2", "3", "4"]) == 2
    assert [next_for(desk, "expert"), next_for(desk, "other"), next_for(desk, "other", "1")] == [
        "2",
        "1",
        None,
    ]
    skips.skip(desk, Slot("expert", "2", EN, 1), SkipReason.CANNOT_TELL, whole_scenario=True)
    let_leases_lapse(desk)
    assert [next_for(desk, "other", "1"), next_for(desk, "other", "2")] == ["2", "1"]
    assert tasks.unassign(desk, "expert", Work.ENGLISH, "1234") == 1
    assert next_for(desk, "third", "2") == "3"


def test_an_assignment_needs_the_role_and_ends_with_it(desk):
    add_team(desk)
    with pytest.raises(Forbidden, match="role annotator"):
        tasks.assign(desk, "expert", Work.REFERENCES, ["1"])
    with pytest.raises(LongtailError, match="no scenario '9'"):
        tasks.assign(desk, "expert", Work.ENGLISH, ["1", "9"])
    tasks.assign(desk, "expert", Work.ENGLISH, ["1"])
    accounts.edit(desk, "expert", None, [Language.CHINESE])
    assert next_for(desk, "other") == "1"


def test_what_is_sent_back_is_its_authors_next_task_and_nobody_elses(desk):
    add_team(desk)
    answer_all(desk, "expert", "3")
    slot = Slot("expert", "3", EN, 2)
    reviews.decide(desk, "reviewer", [entry_id(desk, slot)], accept=False, note="Why?")
    assert next_for(desk, "other", "2") == "4"
    agenda = tasks.agenda(desk, "expert", "1", EN)
    assert (agenda["next_id"], [end["number"] for end in agenda["to_check"]]) == ("3", [2])
    answers.save(desk, slot, "words 2")
    assert tasks.agenda(desk, "expert", "1", EN) == {"next_id": None, "is_taken": False, "to_check": []}


def test_reviewers_get_the_doubtful_first_in_their_languages_and_never_their_own(desk):
    add_team(desk)
    accounts.add(desk, "both", [Role.EXPERT, Role.REVIEWER], [Language.SPANISH])
    answer_all(desk, "both", "1", Language.SPANISH)
    references.save(desk, "annotator", "2", Category.CRASH, drive(12)[1])
    spoken(desk, Slot("expert", "3", EN, 1), "mumble", Doubt.UNSURE)
    assert next_for(desk, "reviewer", work=Work.REVIEW) == "3"
    assert [next_for(desk, "both", after, Work.REVIEW) for after in (None, "2")] == ["2", None]
    assert next_for(desk, "reviewer", "3", Work.REVIEW) == "1"
