from annotator.work import answers, retranscription
from annotator.work.asking import Slot
from store.vocabulary import Doubt, Language
from tests.support.samples import import_rows, row, silence, speak, wav
from tests.support.takes import card_of, spoken, stored_takes

SLOTS = [Slot("expert", "0000001", Language.ENGLISH, number) for number in range(1, 6)]


def test_a_better_model_replaces_only_what_no_person_has_touched(either_project, transcriber):
    project, sound = either_project, wav(speak("I can see a green light."))
    import_rows(project, row())
    for slot in SLOTS[:3]:
        spoken(project, slot, "the night is keen", Doubt.UNSURE, sound)
    answers.save(project, SLOTS[1], "corrected")
    answers.confirm(project, "expert", card_of(project, SLOTS[2])["answer"]["id"])
    answers.save(project, SLOTS[3], "typed before a silent redo")
    spoken(project, SLOTS[3], "", sound=sound)
    spoken(project, SLOTS[4], "heard before", sound=wav(silence(1)))

    def run():
        found = retranscription.candidates(project, [], None)
        return retranscription.run(project, transcriber, found, lambda done, total: None)

    assert run() == {"changed": 1, "without_text": 1}
    first, *others = (card_of(project, slot)["answer"]["text"] for slot in SLOTS)
    assert "green" in first
    assert others == ["corrected", "the night is keen", "typed before a silent redo", "heard before"]
    assert stored_takes(project)[0].earlier_transcripts == [
        {"transcript": "the night is keen", "model": "earlier/model"}
    ]
    assert run() == {"done_before": 1, "without_text": 1}
