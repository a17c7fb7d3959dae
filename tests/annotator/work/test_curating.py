from collections import Counter

import pytest
from sqlmodel import select

from annotator import api
from annotator.work import answers, asking, catalogue, curating, cutting, dealing, editions, findings, tasks
from annotator.work.asking import Slot
from annotator.work.catalogue import Filter
from annotator.work.curating import Changes
from store.errors import LongtailError
from store.tables import ScenarioEdit
from store.vocabulary import Action, Language, ScenarioState, ScenarioType, Split, Work
from tests.support.driven import add_drive
from tests.support.samples import MISSING, TRACE, drive, import_rows, row, rows_of, summary_of
from tests.support.takes import card_of

EN, ES, ZH = Language


@pytest.fixture
def desk(either_project):
    done = {
        "english": TRACE,
        "wrong_speed": drive(12)[1],
        "crash": drive(14)[1],
        "scenario_type": "5 nighttime",
    }
    import_rows(
        either_project,
        row("1", **done),
        row("2", expert_like=drive(10, 0, 15)[1]),
        row("3", expert_like=MISSING),
    )
    return either_project


def edit(project, *ids, **changes):
    return curating.edit(project, "maintainer", ids, Changes(**changes))


def listed(project, **wanted):
    return catalogue.ids(project, Filter(**wanted))


def splits(project):
    return {
        entry.scenario_id: entry.split
        for entry in catalogue.entries(project, catalogue.ids(project, Filter()))
    }


def question_1(project, language):
    return asking.list_questions(project, "2", language)[0].subject


def test_the_list_is_filtered_by_split_type_action_state_and_text(desk):
    edit(desk, "2", "3", split=Split.VAL)
    assert listed(desk, splits=[Split.VAL]) == ["2", "3"]
    assert listed(desk, types=[ScenarioType.NIGHT]) == listed(desk, states=[ScenarioState.DONE]) == ["1"]
    assert (
        listed(desk, actions=[Action.SHARP_LEFT])
        == listed(desk, states=[ScenarioState.NEEDS_ANSWERS])
        == ["2"]
    )
    assert listed(desk, splits=[Split.VAL], states=[ScenarioState.WITHHELD], text="Straight ON") == ["3"]


def test_a_new_instruction_makes_answers_stale_until_it_is_undone(desk):
    assert edit(desk, "1", instruction=" turn  left ").newly_stale == 5
    assert rows_of(desk)[0].traces == {}
    assert edit(desk, "1", instruction="drive straight on").newly_stale == -5
    with desk.database.reading() as session:
        first = session.exec(select(ScenarioEdit).order_by(ScenarioEdit.id)).first()
    assert (first.before, first.after) == ({"instruction": "drive straight on"}, {"instruction": "turn left"})


def test_an_answer_to_the_instruction_that_a_page_still_showed_is_stale_until_given_again(desk):
    edit(desk, "2", instruction="turn left")
    slot = Slot("expert", "2", EN, 2)
    answers.save(desk, Slot("expert", "2", EN, 2, instruction="drive straight on"), "a free road")
    assert card_of(desk, slot)["state"] == "stale"
    answers.save(desk, slot, "a free road")
    assert card_of(desk, slot)["state"] == "saved"


def test_translations_are_asked_and_go_with_their_instruction(desk):
    edit(desk, "2", instruction="park", translations={ES: "aparca"})
    answers.save(desk, Slot("expert", "2", ES, 1), "veo un hueco")
    assert edit(desk, "2", translations={ZH: "停车"}).newly_stale == 0
    assert [question_1(desk, language) for language in Language] == ["park", "aparca", "停车"]
    edit(desk, "2", instruction="turn left")
    assert question_1(desk, ES) == "gira a la izquierda"


def test_an_excluded_scenario_is_not_offered_released_scored_or_checked(desk):
    edit(desk, "1", "2", exclusion="a face is visible")
    assert (
        tasks.Tasks(desk, "annotator", Work.REFERENCES).next_after(None),
        list(tasks.titles(desk)),
        findings.check(desk),
    ) == (
        None,
        ["3"],
        [],
    )
    summary = summary_of(desk)
    assert ([row.scenario_id for row in rows_of(desk)], summary.left_out) == (
        ["3"],
        {editions.EXCLUDED: 2},
    )
    assert summary.splits[Split.TRAIN].references == 0
    edit(desk, "1", exclusion="")
    assert rows_of(desk)[0].traces[EN][1].text == TRACE["situational_awareness"]
    assert api.score(desk.folder, [{"scenario_id": "1", "future_trajectory": drive()[1]}])["count"] == 1


@pytest.mark.parametrize(
    ("ids", "changes", "cause"),
    [
        (["1", "9"], {"split": Split.VAL}, "no scenario '9'"),
        (["1"], {"split": Split.VAL, "types": ["tunnel"]}, "not one of: 0 specifically selected"),
        (["1"], {"split": Split.VAL, "instruction": " "}, "1 to 500 printable"),
    ],
)
def test_a_faulty_edit_changes_nothing(desk, ids, changes, cause):
    with pytest.raises(LongtailError, match=cause):
        edit(desk, *ids, **changes)
    assert set(splits(desk).values()) == {Split.TRAIN}


def test_importing_again_keeps_an_edited_split(desk):
    edit(desk, "3", split=Split.VAL, types=["4", "Heavy_Rain"])
    assert import_rows(desk, row("3")).problems == []
    (entry,) = catalogue.entries(desk, catalogue.ids(desk, Filter(splits=[Split.VAL])))
    assert entry.types == ["4 intersection", "1 heavy rain"]


def test_scenarios_that_are_each_of_another_type_do_not_all_go_to_train():
    groups = [{name: [name]} for name in ScenarioType]
    dealt = dealing.deal(groups, {Split.TRAIN: 50, Split.VAL: 10, Split.TEST: 40}, [Split.TEST])
    assert Counter(dealt.values())[Split.TEST] == pytest.approx(0.4 * len(groups), abs=1)


def test_automatic_splits_keep_each_types_share_and_are_repeatable(project):
    counts = dict(zip(ScenarioType, (20, 10, 10, 30, 7), strict=False))
    import_rows(
        project,
        *(row(f"{name[0]}-{n}", 1, scenario_type=name) for name in counts for n in range(counts[name])),
    )
    curating.split_automatically(project, "maintainer", listed(project))
    first = splits(project)
    dealt = Counter((scenario_id[0], split) for scenario_id, split in first.items())
    for name, count in counts.items():
        assert [dealt[name[0], split] for split in Split] == pytest.approx(
            [0.5 * count, 0.1 * count, 0.4 * count], abs=0.9
        )
    curating.split_automatically(project, "maintainer", listed(project)[::-1])
    assert splits(project) == first


def test_overlapping_cuts_move_together_by_hand_and_automatically(either_project):
    add_drive(either_project)
    *chain, apart = (
        cutting.cut(either_project, "drive", at_s, "turn left").scenario_id for at_s in (5, 13, 21, 35)
    )
    assert edit(either_project, chain[0], split=Split.VAL).moved_along == chain[1:]
    assert splits(either_project) == dict.fromkeys(chain, Split.VAL) | {apart: Split.TRAIN}
    curating.split_automatically(
        either_project, "maintainer", [chain[1], apart], {Split.TRAIN: 1, Split.TEST: 9}
    )
    assert splits(either_project) == dict.fromkeys(chain, Split.TRAIN) | {apart: Split.TEST}
