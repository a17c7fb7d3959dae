from datetime import timedelta

import pytest
from sqlmodel import select

from annotator.work import actions, answers, catalogue, curating, progress, references, reviews, takes, tasks
from annotator.work.asking import Slot
from store import traces
from store.tables import Answer, now
from store.vocabulary import Action, Category, Doubt, Language, Work
from tests.support.samples import MISSING, TRACE, drive, import_rows, row
from tests.support.takes import spoken
from tests.support.team import EN, answer_all, entry_id


@pytest.fixture
def worked(either_project):
    project = either_project
    import_rows(project, row("1", 1, spanish=TRACE), row("2", 1, scenario_type="1 heavy rain"), row("3", 1))
    import_rows(project, row("4", 1), row("withheld", 1, expert_like=MISSING), row("gone", 1), split="val")
    for scenario_id in ("1", "4", "gone"):
        answer_all(project, "expert", scenario_id)
    curating.edit(project, "admin", ["gone"], curating.Changes(exclusion="blurred"))
    curating.edit(project, "admin", ["4"], curating.Changes(instruction="turn left"))
    reviews.decide(project, "reviewer", [entry_id(project, Slot("expert", "1", EN, 1))], accept=True)
    for number, doubt in ((1, None), (2, None), (4, Doubt.UNSURE)):
        spoken(project, Slot("speaker", "2", Language.CHINESE, number), "绿灯", doubt)
    answers.save(project, Slot("speaker", "2", Language.CHINESE, 1), "红灯")
    takes.add_whole(project, Slot("speaker", "3", EN, 1), b"audio")
    actions.change(project, Slot("speaker", "3", EN, 3, Action.SHARP_LEFT))
    references.save(project, "annotator", "3", Category.CRASH, drive(12)[1])
    tasks.assign(project, "speaker", Work.ENGLISH, ["2", "3"])
    return project


def listed(project, figure):
    where = {f"{name}s": [value] for name, value in figure.where.items() if name != "only"}
    return catalogue.ids(project, catalogue.Filter(**where, only=figure.where["only"]))


def test_the_figures_count_the_work_and_lead_to_its_scenarios(worked):
    found = progress.of_project(worked)
    coverage = {
        row.scenarios.label: [done.amount for done, _ in row.done_and_lacking]
        for row in found.by_split + found.by_type
    }
    assert coverage == {
        "All": [1, 1, 0, 0],
        "train": [1, 1, 0, 0],
        "val": [0] * 4,
        "heavy rain": [0] * 4,
        "intersection": [1, 1, 0, 0],
    }
    assert [(figure.amount, listed(worked, figure)) for figure in found.backlog] == [
        (1, ["3"]),
        (1, ["2"]),
        (0, []),
        (8, ["1", "2", "3"]),
        (0, []),
        (5, ["4"]),
        (0, []),
    ]
    assert [(one.amount, one.out_of, listed(worked, one)) for one in found.corrections] == [(1, 3, ["2"])]
    assert [one.amount for one in found.overrides] == [0, 1, 0, 0]
    of_scenarios = [
        *(
            one
            for row in found.by_split + found.by_type
            for pair in row.done_and_lacking
            for one in (row.scenarios, *pair)
        ),
        *found.actions,
        *found.categories,
        *found.overrides,
        *(pace.assigned for pace in found.paces),
    ]
    assert [len(listed(worked, figure)) for figure in of_scenarios] == [
        figure.amount for figure in of_scenarios
    ]


def test_the_pace_leaves_pauses_out(either_project):
    import_rows(either_project, row("1", 1), row("2", 1))
    for scenario_id in "12":
        answer_all(either_project, "expert", scenario_id)
    with either_project.database.writing() as session:
        started = now()
        for answer in session.exec(select(Answer)):
            answer.created_at = started + timedelta(hours=int(answer.scenario_id), seconds=30 * answer.number)
    assert progress.of_project(either_project).paces[0].per_hour == pytest.approx(120)


def test_the_kept_counts_equal_a_count_from_scratch(worked):
    with worked.database.writing() as session:
        kept = traces.of_all(session)
        traces.recount(session.connection(), catalogue.ids(worked, catalogue.Filter()))
        assert sorted(traces.of_all(session)) == sorted(kept)
