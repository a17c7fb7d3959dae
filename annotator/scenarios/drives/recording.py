"""A drive's route and cameras on one clock: seconds from the main camera's first frame."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from annotator.driving.cameras import main_camera
from annotator.driving.kinematics import HORIZON_S, PAST, STEP_S, TRACK_TIMES_S, Floats
from annotator.driving.routes import Route
from annotator.scenarios.drives.footage import Footage
from store.tables import Drive, Reel
from store.vocabulary import Camera

Span = tuple[float, float]

FRAME_GAP_S = 0.6  # a longer wait for the next frame is a gap
_SLACK_S = 1e-6
_NAMED_RANGES = 2


@dataclass(frozen=True)
class Recording:
    route: Route
    footages: dict[Camera, Footage]
    times_s: dict[Camera, Floats]  # of each frame, from its camera's first
    offsets_s: dict[Camera, float]  # of each camera's first frame after the first pose

    @classmethod
    def of(cls, drive: Drive, reels: Mapping[Camera, Reel]) -> "Recording":
        return cls(
            Route(np.frombuffer(drive.route, "<f8").reshape(-1, 2)),
            {camera: Footage.unpack(reel.footage) for camera, reel in reels.items()},
            {camera: np.frombuffer(reel.times, "<f8") for camera, reel in reels.items()},
            {camera: reel.offset_s for camera, reel in reels.items()},
        )

    def shifted(self, offsets_s: Mapping[Camera, float]) -> "Recording":
        return replace(
            self, offsets_s={camera: offsets_s.get(camera, s) for camera, s in self.offsets_s.items()}
        )

    @property
    def main(self) -> Camera:
        return main_camera(self.footages)

    @property
    def pose_lead_s(self) -> float:
        """What to add to our clock for the route's."""
        return self.offsets_s[self.main]

    def duration_s(self, camera: Camera) -> float:
        """With the time that its last frame is shown."""
        times_s = self.times_s[camera]
        return float(times_s[-1] + np.median(np.diff(times_s)))

    def nearest_frames(self, camera: Camera, at_s: float, steps_s: Floats = TRACK_TIMES_S) -> list[int]:
        times_s, wanted_s = self.times_s[camera], at_s + steps_s + self.pose_lead_s - self.offsets_s[camera]
        after = np.searchsorted(times_s, wanted_s).clip(1, len(times_s) - 1)
        return list((after - (wanted_s - times_s[after - 1] <= times_s[after] - wanted_s)).tolist())

    def frame_spans_s(self, camera: Camera) -> list[Span]:
        times_s = self.times_s[camera] + self.offsets_s[camera] - self.pose_lead_s
        last = np.flatnonzero(np.diff(times_s) > FRAME_GAP_S)
        return list(zip(times_s[[0, *last + 1]].tolist(), times_s[[*last, -1]].tolist(), strict=True))

    def pose_spans_s(self) -> list[Span]:
        """The first and the last pose count even if they stand alone, so that what lies between is a gap."""
        spans, end_s = self.route.spans_s, self.route.duration_s
        spans = (
            [(0.0, 0.0)] * (spans[0][0] > 0) + spans + [(end_s, end_s)] * (spans[-1][1] < end_s - _SLACK_S)
        )
        return [(start - self.pose_lead_s, end - self.pose_lead_s) for start, end in spans]

    def allowed_s(self) -> list[Span]:
        """The ranges of t0 around which poses and every camera have nine seconds."""
        allowed = [(-math.inf, math.inf)]
        for spans in self._spans_by_source().values():
            own = [
                span
                for span in ((start - PAST.start_s, end - HORIZON_S) for start, end in spans)
                if _holds(span)
            ]
            allowed = [
                both for a in allowed for b in own if _holds(both := (max(a[0], b[0]), min(a[1], b[1])))
            ]
        return allowed

    def tidy_allowed_s(self) -> list[Span]:
        """In whole tenths of a second, for people."""
        tenths = (
            (math.ceil(10 * (a - _SLACK_S)), math.floor(10 * (b + _SLACK_S))) for a, b in self.allowed_s()
        )
        return [(first / 10, last / 10) for first, last in tenths if first <= last]

    def refusal(self, at_s: float) -> str | None:
        """Why there can be no cut at this time, and what would work."""
        start_s, end_s = at_s + PAST.start_s + _SLACK_S, at_s + HORIZON_S - _SLACK_S
        for source, spans in self._spans_by_source().items():
            if any(first <= start_s and end_s <= last for first, last in spans):
                continue
            gaps = [(first, last) for first, last in gaps_between(spans) if first < end_s and start_s < last]
            if gaps:
                cause = f"{source} have a gap from {gaps[0][0]:.1f} to {gaps[0][1]:.1f} s"
            elif start_s < spans[0][0]:
                cause = f"it needs 4 s of past, and {source} begin at {spans[0][0]:.1f} s"
            else:
                cause = f"it needs 5 s of future, and {source} end at {spans[-1][1]:.1f} s"
            return f"No cut at {at_s:g} s: {cause}. {self.advice(at_s)}"
        return None

    def advice(self, at_s: float = 0) -> str:
        nearest = sorted(self.tidy_allowed_s(), key=lambda span: max(span[0] - at_s, at_s - span[1]))
        if nearest:
            ranges = ", or ".join(f"from {a:g} to {b:g} s" for a, b in sorted(nearest[:_NAMED_RANGES]))
            return f"t0 can lie {ranges}{', among others' if nearest[_NAMED_RANGES:] else ''}."
        lengths = {f"the {camera} camera's footage is": self.duration_s(camera) for camera in self.footages}
        what, seconds = min(
            (lengths | {"the pose log is": self.route.duration_s}).items(), key=lambda item: item[1]
        )
        if seconds <= HORIZON_S - PAST.start_s + STEP_S:
            return f"No time works: {what} {seconds:.2f} s long, and a scenario spans 9 s."
        return "No time works: the poses and cameras never share 9 s without a gap. Check the offsets."

    def _spans_by_source(self) -> dict[str, list[Span]]:
        frames = {f"the {camera} camera's frames": self.frame_spans_s(camera) for camera in self.footages}
        return frames | {"the poses": self.pose_spans_s()}


def _holds(span: Span) -> bool:
    return span[0] <= span[1] + _SLACK_S


def gaps_between(spans: list[Span]) -> list[Span]:
    return [(before[1], after[0]) for before, after in pairwise(spans)]
