"""Starts for the usual references. They know the driven path but not the road, so a person judges them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from annotator.driving import plans, soundness, speeds
from annotator.driving.kinematics import MOVING_MPS, T0_INDEX, Floats, Track, distance_along_m
from annotator.driving.paths import MIN_LENGTH_M, Path, fit_control_points
from annotator.driving.plans import Plan, Preset, Speed
from store.vocabulary import Category

_SIDES = {"left": 1, "right": -1}
_WRONG_SPEED_SHARE = 0.2
_LANE_M = 3.5
_OFF_ROAD_M = 7.0  # past the next lane, and clear of the expert's match zone
_SHORTEST_SWERVE_M = 18.0
_TURNING_RAD = np.radians(30)
_TURN_BELOW_MPS = 15.0
_TURN_RADIUS_M, _TURN_MPS = 10.0, 6.0
_BRAKING_MPS2, _PULLING_AWAY_MPS2 = 3.0, 1.5
_SLOWING_MPS = 1.5
_END_CHORD_S = 0.4
_SHARES = np.linspace(0, 1, 26)[1:]


@dataclass(frozen=True)
class Proposal:
    name: str  # stored with a reference that starts from it
    kind: str  # one key goes through those of a kind
    title: str
    category: Category
    plan: Plan


@dataclass(frozen=True)
class _Drive:
    """What the expert did; where that is withheld, going straight on."""

    start_mps: float
    heading_rad: float
    end_rad: float
    end_curvature_per_m: float
    control_points_m: Floats
    curve_mps: Floats
    speed: Speed

    @classmethod
    def of(cls, track: Track) -> "_Drive":
        start_mps, heading_rad = float(track.speed_mps[T0_INDEX]), float(track.facing_rad[T0_INDEX])
        if track.has_future:
            points_m = fit_control_points(track.xy_m[T0_INDEX + 1 :], heading_rad)
            curve_mps, preset = plans.speed_along(track, start_mps), Preset.DRIVEN
        else:
            curve_mps, preset = speeds.keeping(start_mps), Preset.KEEP
            points_m = _turned(np.array([[max(speeds.distances_m(curve_mps)[-1], 5), 0]]), heading_rad)
        return cls(start_mps, heading_rad, *_ending(track), points_m, curve_mps, Speed(preset=preset))

    @property
    def length_m(self) -> float:
        return float(speeds.distances_m(self.curve_mps)[-1])

    @property
    def path(self) -> Path:
        return Path.through(self.control_points_m, self.heading_rad)

    def plan(self, line_m: Floats, speed: Speed | None = None) -> Plan:
        points_m = fit_control_points(line_m, self.heading_rad)
        return Plan(control_points=points_m.round(3).tolist(), speed=speed or self.speed)

    def at_speed(self, curve_mps: Floats, speed: Speed | None = None) -> Plan:
        """The same path. Where that is too short, its last bend eases out."""
        points_m = self.control_points_m
        extra_m = speeds.distances_m(curve_mps)[-1] - self.path.along_m[-1]
        if extra_m > MIN_LENGTH_M:
            onward_rad = self.end_rad + np.clip(self.end_curvature_per_m * extra_m / 3, -0.15, 0.15)
            points_m = np.vstack([points_m, points_m[-1] + _turned(np.array([[extra_m, 0]]), onward_rad)])
        return Plan(control_points=points_m.round(3).tolist(), speed=speed or Speed.given(curve_mps))

    def shifted(self, left_m: Floats) -> Plan:
        """Sideways by so much at each of _SHARES. A car that hardly moves has to drive on for that."""
        along_m, path = _SHARES * max(self.length_m, _SHORTEST_SWERVE_M), self.path
        heading_rad = _headings_rad(path, along_m)
        line_m = path.at(along_m) + left_m[:, None] * np.column_stack(
            [-np.sin(heading_rad), np.cos(heading_rad)]
        )
        return self.plan(line_m, Speed(preset=Preset.REACH) if self.length_m < _SHORTEST_SWERVE_M else None)


def propose(track: Track) -> list[Proposal]:
    """The wrong speeds, which are defined; and of the others, those that are possible and stand apart."""
    drive = _Drive.of(track)
    driven = {Category.EXPERT_LIKE: track.xy_m[T0_INDEX + 1 :]} if track.has_future else {}

    def is_sound(proposal: Proposal) -> bool:
        waypoints_m = plans.drive(proposal.plan, track).waypoints_m
        is_possible = soundness.physics(waypoints_m, track)[0].tone is not soundness.Tone.FAULT
        return is_possible and not soundness.confusions(waypoints_m, driven, drive.start_mps)

    others = [*_lanes(drive), *_turns(drive), *_drifts(drive), *_not_braking(drive)]
    return [*_wrong_speeds(drive), *filter(is_sound, others)]


def _wrong_speeds(drive: _Drive) -> Iterator[Proposal]:
    if drive.length_m < MIN_LENGTH_M:
        return
    for name, sign in (("faster", 1), ("slower", -1)):
        curve_mps = speeds.covering(drive.curve_mps, drive.length_m * (1 + sign * _WRONG_SPEED_SHARE))
        title = f"{100 * _WRONG_SPEED_SHARE:.0f} % {name}"
        yield Proposal(name, "speed", title, Category.WRONG_SPEED, drive.at_speed(curve_mps))


def _lanes(drive: _Drive) -> Iterator[Proposal]:
    eased = 3 * _SHARES**2 - 2 * _SHARES**3
    for side, sign in _SIDES.items():
        plan = drive.shifted(sign * _LANE_M * eased)
        yield Proposal(f"lane_{side}", "lane", f"One lane further {side}", Category.NEGLECT_INSTRUCTION, plan)


def _turns(drive: _Drive) -> Iterator[Proposal]:
    def proposal(name: str, title: str, plan: Plan) -> Proposal:
        return Proposal(name, "turn", title, Category.NEGLECT_INSTRUCTION, plan)

    ahead_m = _turned(drive.control_points_m, -drive.heading_rad)
    if abs(ahead_m[-1, 1]) > _LANE_M / 2:
        straight_m = _turned(np.outer(_SHARES, [drive.length_m, 0]), drive.heading_rad)
        yield proposal("straight_on", "Straight on", drive.plan(straight_m))
    if abs(drive.end_rad - drive.heading_rad) > _TURNING_RAD:
        mirrored_m = _turned(ahead_m * [1, -1], drive.heading_rad)
        plan = Plan(control_points=mirrored_m.round(3).tolist(), speed=drive.speed)
        yield proposal("other_turn", "The other turn", plan)
    elif drive.start_mps < _TURN_BELOW_MPS:
        for side, sign in _SIDES.items():
            yield proposal(f"turn_{side}", f"Turning {side}", _turning(drive, sign))


def _turning(drive: _Drive, sign: int) -> Plan:
    """A quarter circle, from where the car is slow enough for it."""
    is_fast = drive.start_mps > _TURN_MPS
    curve_mps = speeds.approaching(
        drive.start_mps, _TURN_MPS, _BRAKING_MPS2 if is_fast else _PULLING_AWAY_MPS2
    )
    lead_m = max((drive.start_mps**2 - _TURN_MPS**2) / (2 * _BRAKING_MPS2), 3)
    along_m = np.linspace(0, speeds.distances_m(curve_mps)[-1], 200)
    heading_rad = drive.heading_rad + sign * ((along_m - lead_m) / _TURN_RADIUS_M).clip(0, np.pi / 2)
    line_m = (np.column_stack([np.cos(heading_rad), np.sin(heading_rad)]) * along_m[1]).cumsum(axis=0)
    return drive.plan(line_m[7::8], Speed.given(curve_mps))


def _drifts(drive: _Drive) -> Iterator[Proposal]:
    for side, sign in reversed(_SIDES.items()):
        plan = drive.shifted(sign * _OFF_ROAD_M * _SHARES**2)
        yield Proposal(f"drift_{side}", "drift", f"Drifting off to the {side}", Category.OFF_ROAD, plan)


def _not_braking(drive: _Drive) -> Iterator[Proposal]:
    if drive.start_mps - drive.curve_mps.min() > _SLOWING_MPS:
        plan = drive.at_speed(speeds.keeping(drive.start_mps), Speed(preset=Preset.KEEP))
        yield Proposal("not_braking", "brake", "Not braking", Category.CRASH, plan)
    elif drive.curve_mps[speeds.TIMES_S <= 1].max() < MOVING_MPS:
        plan = drive.at_speed(speeds.approaching(drive.start_mps, _TURN_MPS, 2 * _PULLING_AWAY_MPS2))
        yield Proposal("not_waiting", "brake", "Not waiting", Category.CRASH, plan)


def _ending(track: Track) -> tuple[float, float]:
    """The last heading and curvature, from two short chords: smoothing would prolong a turn."""
    along_m, chord_m = distance_along_m(track.xy_m), max(_END_CHORD_S * track.speed_mps[-1], 1.5)
    if not track.has_future or along_m[-1] - along_m[T0_INDEX] < 2 * chord_m:
        return float(track.facing_rad[-1]), 0.0
    before, last = np.diff(
        np.interp(along_m[-1] - chord_m * np.arange(3)[::-1], along_m, track.xy_m @ [1, 1j])
    )
    turn_rad = float(np.angle(last * before.conjugate()))
    return float(np.angle(last)) + turn_rad / 2, turn_rad / chord_m


def _headings_rad(path: Path, along_m: Floats) -> Floats:
    x_m, y_m = (path.at(along_m + 0.01) - path.at(along_m)).T
    return np.asarray(np.arctan2(y_m, x_m))


def _turned(points_m: Floats, angle_rad: float) -> Floats:
    cos, sin = np.cos(angle_rad), np.sin(angle_rad)
    return np.asarray(points_m @ [[cos, sin], [-sin, cos]])
