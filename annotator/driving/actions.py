"""Classifies what a car does with its speed and its steering."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator.driving.kinematics import FIRST_3S, KMH_PER_MPS, LAST_2S, STEP_S, Floats, Track, Window
from store.vocabulary import Action

Degrees = NDArray[np.int64]  # from -2 to 2

# From the most negative to the most positive.
SPEED_ACTIONS = (
    Action.DECELERATE_STRONGLY,
    Action.DECELERATE_SLIGHTLY,
    Action.MAINTAIN,
    Action.ACCELERATE_SLIGHTLY,
    Action.ACCELERATE_STRONGLY,
)
STEERING_ACTIONS = (
    Action.SHARP_RIGHT,
    Action.SLIGHT_RIGHT,
    Action.STRAIGHT,
    Action.SLIGHT_LEFT,
    Action.SHARP_LEFT,
)
ACTIONS_OF_QUESTION = {2: SPEED_ACTIONS, 3: STEERING_ACTIONS, 4: SPEED_ACTIONS, 5: STEERING_ACTIONS}


@dataclass(frozen=True)
class Thresholds:
    """Where each class begins. docs/questions.md gives the reasons for the defaults."""

    slight_acceleration_mps2: float = 0.3
    strong_acceleration_mps2: float = 1.55
    doubled_above_kmh: float = 60.0
    slight_lateral_mps2: float = 0.2
    sharp_lateral_mps2: float = 1.5
    slight_yaw_rate_dps: float = 3.0
    sharp_yaw_rate_dps: float = 8.0
    standing_within_m: float = 2.0

    def __post_init__(self) -> None:
        if not (
            0 < self.slight_acceleration_mps2 < self.strong_acceleration_mps2
            and 0 < self.slight_lateral_mps2 < self.sharp_lateral_mps2
            and 0 < self.slight_yaw_rate_dps < self.sharp_yaw_rate_dps
        ):
            raise ValueError("each slight threshold must lie between 0 and its strong or sharp one")


def classify(track: Track, thresholds: Thresholds) -> dict[int, Action]:
    """The actions of questions 2 to 5, by number."""
    return {number: actions[0] for number, actions in classify_all(track, thresholds).items()}


def classify_all(tracks: Track, thresholds: Thresholds) -> dict[int, list[Action]]:
    """By question number, the action of each track."""
    degrees = {
        2: _speed_degree(tracks, FIRST_3S, thresholds),
        3: _steering_degree(tracks, FIRST_3S, thresholds),
        4: _speed_degree(tracks, LAST_2S, thresholds),
        5: _steering_degree(tracks, LAST_2S, thresholds),
    }
    return {
        number: [ACTIONS_OF_QUESTION[number][2 + degree] for degree in np.ravel(found).tolist()]
        for number, found in degrees.items()
    }


def _speed_degree(track: Track, window: Window, thresholds: Thresholds) -> Degrees:
    first, last, duration_s = _measured(track, window)
    acceleration_mps2 = (track.speed_mps[..., last] - track.speed_mps[..., first]) / duration_s
    scale = np.where(track.speed_mps[..., first] * KMH_PER_MPS > thresholds.doubled_above_kmh, 2, 1)
    return _degree(
        acceleration_mps2 / scale, thresholds.slight_acceleration_mps2, thresholds.strong_acceleration_mps2
    )


def _steering_degree(track: Track, window: Window, thresholds: Thresholds) -> Degrees:
    """From the change of heading, since the lateral offset depends on how the frame is turned."""
    first, last, duration_s = _measured(track, window)
    mean_speed_mps = track.speed_mps[..., first : last + 1].mean(axis=-1)
    yaw_rate_rps = (track.heading_rad[..., last] - track.heading_rad[..., first]) / duration_s
    in_town = _degree(np.degrees(yaw_rate_rps), thresholds.slight_yaw_rate_dps, thresholds.sharp_yaw_rate_dps)
    on_motorway = _degree(
        yaw_rate_rps * mean_speed_mps, thresholds.slight_lateral_mps2, thresholds.sharp_lateral_mps2
    )
    stronger = np.where(abs(in_town) >= abs(on_motorway), in_town, on_motorway)
    return np.where(mean_speed_mps * duration_s < thresholds.standing_within_m, 0, stronger)


def _measured(track: Track, window: Window) -> tuple[int, int, float]:
    """First index, last index and the seconds between, short of a track's end, where jitter is amplified."""
    first, last = window.indices
    last = min(last, track.speed_mps.shape[-1] - 3)
    return first, last, (last - first) * STEP_S


def _degree(value: Floats, slight: float, strong: float) -> Degrees:
    return np.asarray(np.sign(value) * np.digitize(abs(value), [slight, strong]), np.int64)
