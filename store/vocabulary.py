"""The fixed words of the dataset. Needs only the standard library, so every layer may use it."""

from enum import StrEnum

QUESTION_NUMBERS = (1, 2, 3, 4, 5)


class Language(StrEnum):
    ENGLISH = "en"
    SPANISH = "es"
    CHINESE = "zh"


class Split(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


class Camera(StrEnum):
    FRONT = "front"
    FRONT_LEFT = "front_left"
    FRONT_RIGHT = "front_right"
    REAR = "rear"
    REAR_LEFT = "rear_left"
    REAR_RIGHT = "rear_right"


class ScenarioType(StrEnum):
    SELECTED = "0 specifically selected"
    HEAVY_RAIN = "1 heavy rain"
    CONSTRUCTION = "2 construction zone"
    LANE_CHANGE = "3 overtake or lane change"
    INTERSECTION = "4 intersection"
    NIGHT = "5 nighttime"
    SNOW = "6 snow & wintry mix"


class ScenarioState(StrEnum):
    NEEDS_ANSWERS = "needs_answers"  # has no complete trace, or fewer than the project wants
    NEEDS_REFERENCES = "needs_references"
    DONE = "done"
    WITHHELD = "withheld"  # has no future to work on
    EXCLUDED = "excluded"


class Category(StrEnum):
    EXPERT_LIKE = "expert_like"
    WRONG_SPEED = "wrong_speed"
    NEGLECT_INSTRUCTION = "neglect_instruction"
    OFF_ROAD = "off_road"
    CRASH = "crash"


class Action(StrEnum):
    DECELERATE_STRONGLY = "decelerate_strongly"
    DECELERATE_SLIGHTLY = "decelerate_slightly"
    MAINTAIN = "maintain"
    ACCELERATE_SLIGHTLY = "accelerate_slightly"
    ACCELERATE_STRONGLY = "accelerate_strongly"
    SHARP_RIGHT = "sharp_right"
    SLIGHT_RIGHT = "slight_right"
    STRAIGHT = "straight"
    SLIGHT_LEFT = "slight_left"
    SHARP_LEFT = "sharp_left"


class AnswerOrigin(StrEnum):
    SPOKEN = "spoken"
    TYPED = "typed"
    IMPORTED = "imported"


class ReferenceOrigin(StrEnum):
    DRAWN = "drawn"
    PROPOSED = "proposed"  # and accepted unchanged
    FILE = "file"
    IMPORTED = "imported"
    DELETION = "deletion"  # has no waypoints, and is never current


class TakeState(StrEnum):
    RECORDING = "recording"
    WAITING = "waiting"
    TRANSCRIBED = "transcribed"
    NOTHING_HEARD = "nothing_heard"
    FAILED = "failed"
    DISCARDED = "discarded"  # by its speaker; the audio stays


class Doubt(StrEnum):
    """Why a transcript needs a person's confirmation, the gravest first."""

    OTHER_LANGUAGE = "other_language"
    UNSURE = "unsure"
    NO_REASON = "no_reason"  # it only repeats the action


class SkipReason(StrEnum):
    BAD_PICTURES = "bad_pictures"
    WRONG_INSTRUCTION = "wrong_instruction"
    CANNOT_TELL = "cannot_tell"
    OTHER = "other"


class ChangeState(StrEnum):
    WAITING = "waiting"
    APPLIED = "applied"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"


class Verdict(StrEnum):
    ACCEPTED = "accepted"
    SENT_BACK = "sent_back"


class Role(StrEnum):
    EXPERT = "expert"
    ANNOTATOR = "annotator"
    REVIEWER = "reviewer"
    ADMIN = "admin"


class TokenKind(StrEnum):
    LINK = "link"
    SESSION = "session"


class Work(StrEnum):
    """What a scenario can need of a person: a trace in some language, references, or a review."""

    ENGLISH = "en"
    SPANISH = "es"
    CHINESE = "zh"
    REFERENCES = "references"
    REVIEW = "review"

    @property
    def language(self) -> Language | None:
        return Language(self) if self.value in set(Language) else None

    @property
    def role(self) -> Role:
        return {Work.REFERENCES: Role.ANNOTATOR, Work.REVIEW: Role.REVIEWER}.get(self, Role.EXPERT)


class ClaimKind(StrEnum):
    LEASE = "lease"  # it is open at the person's desk, or comes next there
    RETURN = "return"  # a reviewer has sent the person's work back
    ASSIGNMENT = "assignment"


class WorkerState(StrEnum):
    STARTING = "starting"
    DOWNLOADING = "downloading"
    READY = "ready"
    NO_MODEL = "no_model"
