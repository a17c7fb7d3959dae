import pytest

from annotator.driving import questions, stems
from annotator.driving.actions import SPEED_ACTIONS
from store.vocabulary import Action, Language


@pytest.mark.parametrize(
    ("language", "action", "spoken", "reason"),
    [
        (
            "en",
            "maintain",
            "I'm going to maintain the current speed because it is free.",
            "because it is free.",
        ),
        ("en", "maintain", "I am going to maintain my current speed, the road is free.", "the road is free."),
        ("en", "maintain", "Maintain current speed. I see no traffic.", "I see no traffic."),
        ("en", "slight_right", "In the next 3 seconds, I’ll steer slightly right to merge.", "to merge."),
        (
            "en",
            "straight",
            "Because the road is straight, so I'm going to steer straight.",
            "because the road is straight.",
        ),
        ("en", "straight", "To stay in my lane.", "to stay in my lane."),
        ("es", "sharp_left", "Voy a girar a la izquierda porque hay un cruce.", "porque hay un cruce."),
        (
            "es",
            "maintain",
            "La vía está libre, así que voy a mantener la velocidad actual.",
            "La vía está libre.",
        ),
        ("zh", "maintain", "我要保持当前的车速，因为前方没有车。", "因为前方没有车。"),
        ("zh", "decelerate_strongly", "因为前面是红灯，所以我要大幅减速。", "因为前面是红灯。"),
        ("zh", "slight_right", "我会稍微向右转向以便变道。", "以便变道。"),
    ],
)
def test_a_repeat_of_the_stem_is_dropped(language, action, spoken, reason):
    assert stems.reason(spoken, Action(action), Language(language)) == reason


@pytest.mark.parametrize(
    ("action", "spoken"),
    [
        ("accelerate_slightly", "I'm going to accelerate strongly to overtake."),
        ("sharp_left", "I'm going to steer to the left lane after the truck."),
        ("sharp_left", "I'm going to steer slightly to the left to pass."),
        ("straight", "The cones tell me that I have to steer straight."),
        ("straight", "Torino is ahead."),
    ],
)
def test_other_words_are_kept_as_they_were_said(action, spoken):
    assert stems.reason(spoken, Action(action), Language.ENGLISH) == spoken


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("action", Action)
def test_every_lead_alone_leaves_no_reason(language, action):
    lead = questions.question(2 if action in SPEED_ACTIONS else 3, "", action, language).lead.strip("(（） )")
    assert stems.reason(f"{lead}.", action, language) == ""
