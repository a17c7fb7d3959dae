"""What an annotator edits, a path and a speed, and the 25 waypoints that follow from them."""

from enum import StrEnum
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import BaseModel, Field

from annotator.driving import speeds
from annotator.driving.kinematics import (
    FUTURE_POINTS,
    MAX_DISTANCE_M,
    PAST_POINTS,
    T0_INDEX,
    Floats,
    Track,
    distance_along_m,
    from_origin,
)
from annotator.driving.paths import Path, fit_control_points

MAX_CONTROL_POINTS = 100
_HANDLES = len(speeds.HANDLE_TIMES_S)

Metres = Annotated[float, Field(ge=-MAX_DISTANCE_M, le=MAX_DISTANCE_M)]
MetresPerSecond = Annotated[float, Field(ge=-20_000, le=20_000)]


class Preset(StrEnum):
    DRIVEN = "driven"
    KEEP = "keep"
    REACH = "reach"
    STOP = "stop"
    HIT = "hit"
    GIVEN = "given"  # by a proposal, or by a reference that was not drawn here


class Speed(BaseModel):
    preset: Preset = Preset.REACH
    point: Annotated[int, Field(ge=0)] | None = None  # the one to reach, stop at or hit; else the last
    given_mps: Annotated[list[MetresPerSecond], Field(min_length=26, max_length=26)] | None = None
    changes_mps: Annotated[list[MetresPerSecond], Field(min_length=_HANDLES, max_length=_HANDLES)] = [
        0.0
    ] * _HANDLES

    @classmethod
    def given(cls, curve_mps: Floats) -> "Speed":
        return cls(preset=Preset.GIVEN, given_mps=curve_mps[:: speeds.PER_STEP].round(4).tolist())


class Plan(BaseModel):
    control_points: Annotated[list[tuple[Metres, Metres]], Field(max_length=MAX_CONTROL_POINTS)]
    speed: Speed = Speed()


class Motion(NamedTuple):
    path: Path
    preset_mps: Floats  # before the speed's changes
    curve_mps: Floats
    waypoints_m: Floats


def drive(plan: Plan, track: Track) -> Motion:
    """From the car's heading and speed at t0."""
    path = Path.through(np.array(plan.control_points), float(track.facing_rad[T0_INDEX]))
    preset_mps = _preset_mps(plan.speed, path, track)
    curve_mps = speeds.changed(preset_mps, np.array(plan.speed.changes_mps))
    waypoints_m = path.at(speeds.distances_m(curve_mps)[:: speeds.PER_STEP][1:])
    # To a hundredth of a millimetre: rounding to centimetres alone would add 2 m/s³ of jerk.
    return Motion(path, preset_mps, curve_mps, waypoints_m.round(5))


def fit(waypoints_m: Floats, track: Track) -> Plan:
    """A plan that comes close to waypoints which were not drawn here."""
    control_points_m = fit_control_points(waypoints_m, float(track.facing_rad[T0_INDEX]))
    curve_mps = speed_along(Track.through(track.xy_m[:PAST_POINTS], waypoints_m), track.speed_mps[T0_INDEX])
    return Plan(control_points=control_points_m.tolist(), speed=Speed.given(curve_mps))


def speed_along(track: Track, start_mps: float) -> Floats:
    """The smoothed speed of a track's future, over its true length."""
    length_m = distance_along_m(from_origin(track.xy_m[-FUTURE_POINTS:]))[-1]
    return speeds.covering(speeds.following(start_mps, track.speed_mps[T0_INDEX:]), length_m)


def _preset_mps(speed: Speed, path: Path, track: Track) -> Floats:
    start_mps, stations_m = float(track.speed_mps[T0_INDEX]), path.stations_m
    distance_m = stations_m[-1 if speed.point is None else min(speed.point, len(stations_m) - 1)]
    match speed.preset:
        case Preset.DRIVEN if track.has_future:
            return speed_along(track, start_mps)
        case Preset.GIVEN if speed.given_mps:
            return speeds.following(start_mps, np.array(speed.given_mps))
        case Preset.REACH:
            return speeds.reaching(start_mps, distance_m)
        case Preset.STOP:
            return speeds.stopping(start_mps, distance_m)
        case Preset.HIT:
            return speeds.hitting(start_mps, distance_m)
        case _:
            return speeds.keeping(start_mps)
