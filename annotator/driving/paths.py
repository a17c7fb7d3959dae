"""Where the car goes, apart from how fast: a smooth curve through control points."""

from dataclasses import dataclass

import numpy as np
import scipy  # its parts load on first use, so the app's launch does not wait for them

from annotator.driving.kinematics import Floats, distance_along_m, from_origin

MIN_LENGTH_M = 1.0  # what is shorter is a standing car's jitter
_MIN_GAP_M = 0.1
_SAMPLES = 1000
_FIT_WITHIN_M = 0.1
_MAX_FITTED_POINTS = 12


@dataclass(frozen=True)
class Path:
    """Leaves the car at its heading, and goes straight on after the last control point."""

    spline: "scipy.interpolate.CubicSpline"  # over the length of the chords between the points
    chords_m: Floats  # samples of that,
    along_m: Floats  # and how far along the curve each lies
    stations_m: Floats  # how far along the curve each control point lies

    @classmethod
    def through(cls, control_points_m: Floats, heading_rad: float) -> "Path":
        leaving = np.array([np.cos(heading_rad), np.sin(heading_rad)])
        knots, knot_of_point = [np.zeros(2)], []
        for point in control_points_m:
            if np.linalg.norm(point - knots[-1]) >= _MIN_GAP_M:  # a double click makes no knot
                knots.append(point)
            knot_of_point.append(len(knots) - 1)
        knots_m = np.array(knots if len(knots) > 1 else [*knots, leaving])
        at_knots_m = distance_along_m(knots_m)
        spline = scipy.interpolate.CubicSpline(at_knots_m, knots_m, bc_type=((1, leaving), "natural"))
        chords_m = np.linspace(0, at_knots_m[-1], _SAMPLES)
        along_m = distance_along_m(spline(chords_m))
        return cls(spline, chords_m, along_m, np.interp(at_knots_m[knot_of_point], chords_m, along_m))

    def at(self, distances_m: Floats) -> Floats:
        """(n, 2) places, at (n,) distances along it."""
        onward = self.spline(self.chords_m[-1], 1)
        beyond_m = np.maximum(distances_m - self.along_m[-1], 0)
        on_curve_m = self.spline(np.interp(distances_m, self.along_m, self.chords_m))
        return np.asarray(on_curve_m + np.outer(beyond_m, onward / np.linalg.norm(onward)))


def fit_control_points(waypoints_m: Floats, heading_rad: float) -> Floats:
    """As few of the waypoints as give their path again, so that it can be edited."""
    line_m = from_origin(waypoints_m)
    along_m = distance_along_m(line_m)
    if np.linalg.norm(line_m, axis=1).max() < MIN_LENGTH_M:
        return np.array([[5 * np.cos(heading_rad), 5 * np.sin(heading_rad)]])
    for count in range(1, _MAX_FITTED_POINTS + 1):
        wanted_m = np.linspace(0, along_m[-1], count + 1)[1:-1]
        chosen = np.unique([*np.abs(along_m[1:-1] - wanted_m[:, None]).argmin(axis=1) + 1, len(line_m) - 1])
        path = Path.through(line_m[chosen], heading_rad)
        fitted_m = path.at(np.interp(along_m, [0, *along_m[chosen]], [0, *path.stations_m]))
        if np.linalg.norm(fitted_m - line_m, axis=1).max() <= _FIT_WITHIN_M:
            break
    return np.asarray(line_m[chosen])
