"""Turns one row of a KITScenes file into an incoming scenario."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictStr, ValidationError, create_model

from annotator.driving.kinematics import FUTURE_POINTS, PAST_POINTS, as_points
from annotator.scenarios import previews
from annotator.scenarios.incoming import Extras, File, Incoming, Text
from annotator.scenarios.kitscenes.origins import Origin
from exporters import kitscenes
from exporters.rows import Reason, Trace
from store.errors import LongtailError, first_cause
from store.tables import Points
from store.vocabulary import Camera, Category, ScenarioType, Split

MAX_FRAMES = 64  # of one camera; 21 is usual
_RAW_SIZE_PX = (3200, 2200)


class _Scalars(BaseModel):
    scenario_id: Annotated[StrictStr, Field(max_length=200, pattern=r"^[^\x00-\x1f]+$")]
    driving_instruction: Annotated[Text, Field(min_length=1)]
    scenario_type: Text | None
    scenario_types: list[Text] | None = None
    trajectory: dict[str, Any]
    reasoning: dict[str, dict[str, Text | None] | None] | None


_FRAME_FIELDS: dict[str, Any] = dict.fromkeys(
    kitscenes.FRAME_COLUMNS.values(), Annotated[list[File], Field(max_length=MAX_FRAMES)] | None
)
_Row = create_model("_Row", __base__=_Scalars, **_FRAME_FIELDS)


def parse(values: dict[str, Any], split: Split | None, origin: Origin, extras: Extras) -> Incoming:
    try:
        row = _Row.model_validate(values)
    except ValidationError as error:
        raise LongtailError(first_cause(error)) from error

    past, futures = trajectories(row.trajectory)
    driven = futures.pop(Category.EXPERT_LIKE, None)
    reasoning = row.reasoning or {}
    traces = {
        language: _trace(reasoning.get(field) or {}) for language, field in kitscenes.LANGUAGE_FIELDS.items()
    }
    if extras.traces:  # they tell which of these have an author, and hold an imported one that gave way
        traces = {language: {} for language in traces}
        for one in (one for one in extras.traces if one.author is None):
            traces[one.language][one.number] = Reason(one.action_phrase, one.text)
    frames = {
        camera: [image.bytes for image in getattr(row, column) or []]
        for camera, column in kitscenes.FRAME_COLUMNS.items()
    }
    _refuse_raw(frames[Camera.FRONT], origin)
    return Incoming(
        id=row.scenario_id,
        split=split,
        instruction=row.driving_instruction,
        types=_types([row.scenario_type, *(row.scenario_types or [])]),
        past=past,
        future=driven,
        rig=origin.rig,
        source=origin.source,
        past_frames=frames,
        references=futures,
        traces={language: trace for language, trace in traces.items() if trace},
        extras=extras,
    )


def trajectories(trajectory: dict[str, Any]) -> tuple[Points, dict[Category, Points]]:
    """The past, and the futures that are there."""
    past = _trajectory(trajectory, "past", PAST_POINTS)
    if past is None:
        raise LongtailError("trajectory.past is missing")
    futures = {category: _trajectory(trajectory, category, FUTURE_POINTS) for category in Category}
    return past, {category: points for category, points in futures.items() if points}


def _trajectory(trajectory: dict[str, Any], name: str, count: int) -> Points | None:
    points = trajectory.get(name)
    # Only this exact value means missing: on a motorway, a real past goes below x = -100.
    if points in (None, [], kitscenes.MISSING):
        return None
    if isinstance(points, list):
        if count == FUTURE_POINTS and len(points) == PAST_POINTS + FUTURE_POINTS:
            points = points[PAST_POINTS:]  # some references repeat the past
        points = [one[:2] if isinstance(one, list) and len(one) == 3 else one for one in points]  # and have z
    try:
        return list(as_points(points, count).tolist())
    except ValueError as error:
        raise LongtailError(f"trajectory.{name} {error}") from error


def _trace(fields: dict[str, str | None]) -> Trace:
    reasons = {
        number: Reason(fields.get(kitscenes.ACTION_FIELDS.get(number, "")) or "", fields.get(field) or "")
        for number, field in kitscenes.TEXT_FIELDS.items()
    }
    return {number: reason for number, reason in reasons.items() if any(reason)}


def _types(names: list[str | None]) -> list[ScenarioType]:
    plain = dict.fromkeys(" ".join(name.lower().split()) for name in names if name)
    if unknown := set(plain) - set(ScenarioType):
        raise LongtailError(f"scenario_type {min(unknown)!r} is none of: {', '.join(ScenarioType)}")
    return [ScenarioType(name) for name in plain] or [ScenarioType.SELECTED]


def _refuse_raw(front_frames: list[bytes], origin: Origin) -> None:
    """Catches a *_raw file that was renamed."""
    try:
        size_px = previews.open_image(front_frames[-1]).size if front_frames else None
    except LongtailError:
        return  # the intake names the damaged frame
    rig_size_px = origin.rig["cameras"].get(Camera.FRONT, {}).get("image_size")
    if size_px == _RAW_SIZE_PX and rig_size_px != list(_RAW_SIZE_PX):
        raise LongtailError(
            "has the uncorrected 3200×2200 frames of a *_raw split, which the rig does not fit"
        )
