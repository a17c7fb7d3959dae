from dataclasses import replace

from annotator.work import actions, answers, findings, references, reviews
from annotator.work.asking import Slot
from store.vocabulary import Action, Category, Doubt, Language
from tests.support.samples import MISSING, TRACE, drive, import_rows, real_records, real_row, row
from tests.support.takes import spoken

COMPLETE = {"english": TRACE, "wrong_speed": drive(10, 1)[1], "off_road": drive(10, 0, -5)[1]}
SLOT = Slot("expert", "1", Language.ENGLISH, 2)


def found(project):
    return [(finding.kind, finding.message) for finding in findings.check(project)]


def test_complete_and_withheld_scenarios_have_nothing_to_report(either_project):
    import_rows(either_project, row("1", **COMPLETE), row("2", expert_like=MISSING))
    assert found(either_project) == []


def test_answers_are_missed_in_the_languages_that_the_project_uses(either_project):
    import_rows(either_project, row("1"))
    assert found(either_project) == [
        ("missing_answers", "Lacks answers in en (0 of 5), es (0 of 5), zh (0 of 5)."),
        ("missing_references", "Has 1 of 3 references: expert_like."),
    ]
    answers.save(either_project, replace(SLOT, language=Language.SPANISH), "vía libre")
    assert found(either_project)[0] == ("missing_answers", "Lacks answers in es (1 of 5).")


def test_stale_answers_and_doubtful_transcripts_are_listed(either_project):
    import_rows(either_project, row("1", **COMPLETE | {"english": None}))
    answers.save(either_project, SLOT, "a free road")
    actions.change(either_project, replace(SLOT, action=Action.ACCELERATE_SLIGHTLY))
    spoken(either_project, replace(SLOT, number=1), "a keen night", Doubt.UNSURE)
    (_, stale, doubtful) = found(either_project)
    assert stale == (
        "stale_answer",
        "Answer 2 in en, by expert, answers a question that the scenario no longer asks.",
    )
    assert doubtful[0] == "doubtful_transcript"


def test_an_imported_action_is_disputed_until_a_person_has_chosen_one(either_project):
    import_rows(
        either_project,
        row("1", **COMPLETE | {"english": TRACE | {"acceleration_first_3s": "decelerate strongly"}}),
    )
    message = (
        "Question 2 was imported with the action decelerate_strongly, but the trajectory shows maintain."
    )
    assert found(either_project) == [("disputed_action", message)]
    actions.change(either_project, replace(SLOT, action=Action.DECELERATE_SLIGHTLY))
    reviews.decide(
        either_project, "reviewer", [reviews.waiting(either_project)["actions"][0]["id"]], accept=True
    )
    assert "disputed_action" not in dict(found(either_project))


def test_a_reference_that_no_car_could_drive_is_listed(either_project):
    import_rows(either_project, row("1", **COMPLETE))
    references.save(either_project, "annotator", "1", Category.CRASH, drive(2)[1])
    ((kind, message),) = found(either_project)
    assert kind == "infeasible_reference"
    assert message.startswith("crash: No car can do this: it brakes")
    assert "Inconsistent with the past" in message


def test_the_four_real_off_road_references_that_end_at_the_experts_are_found(project):
    import_rows(project, *map(real_row, real_records()))
    confusable = [
        f for f in findings.check(project) if f.message.startswith("off_road ends so near expert_like")
    ]
    assert [finding.scenario_id for finding in confusable] == ["0000901", "0000903", "0000909", "0000914"]
    assert {finding.kind for finding in confusable} == {"confusable_references"}
