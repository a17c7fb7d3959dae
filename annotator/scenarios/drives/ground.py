"""Lays positions flat: (n, 2) metres, right-handed seen from above, NaN where there is no fix."""

from pathlib import Path

import numpy as np
import pymap3d

from annotator.driving.kinematics import Floats
from store.errors import LongtailError

_MAP_GRID_M = 1e5  # coordinates this large are a map's, whose origin no drive comes near
_STEEPEST = 0.2


def from_degrees(path: Path, latitudes: Floats, longitudes: Floats) -> Floats:
    """Each step is measured in its own east and north, so the scale is true however far the drive goes."""
    has_fix = np.isfinite(latitudes + longitudes) & ((latitudes != 0) | (longitudes != 0))
    is_on_earth = (abs(latitudes) <= 90) & (abs(longitudes) <= 360)
    if (has_fix & ~is_on_earth).sum() > has_fix.sum() / 10:
        row = (has_fix & ~is_on_earth).argmax()
        cause = (
            "they look swapped; exchange them with --columns latitude=NAME,longitude=NAME"
            if abs(latitudes[row]) <= 180 and abs(longitudes[row]) <= 90
            else "give decimal degrees, or name columns of metres with --columns x=NAME,y=NAME"
        )
        raise LongtailError(
            f"{path.name}: latitude {latitudes[row]:g} and longitude {longitudes[row]:g} "
            f"are not on Earth; {cause}."
        )
    has_fix &= is_on_earth
    xy_m = np.full((len(latitudes), 2), np.nan)
    if has_fix.any():
        places = np.array([latitudes[has_fix], longitudes[has_fix]])
        there, back = (
            np.column_stack(pymap3d.geodetic2enu(*end, 0, *start, 0)[:2])
            for start, end in ((places[:, :-1], places[:, 1:]), (places[:, 1:], places[:, :-1]))
        )
        # Measured from both ends, the steps to a far outlier and back cancel out.
        xy_m[has_fix] = np.vstack([np.zeros(2), (there - back).cumsum(axis=0) / 2])
    return xy_m


def from_grid(xy_m: Floats) -> Floats:
    """On a map's grid, 0,0 says that there is no fix."""
    is_zero = (xy_m == 0).all(axis=1, keepdims=True)
    sizes_m = np.linalg.norm(xy_m, axis=1)
    is_map = sizes_m[sizes_m > 0].min(initial=np.inf) > _MAP_GRID_M and (sizes_m > 0).any()
    return np.where(is_zero & is_map, np.nan, xy_m)


def from_camera_axes(xyz_m: Floats) -> Floats:
    """x right, y down, z forward. The ground is fitted, because a camera is seldom mounted level."""
    known_m = _without_strays(xyz_m)
    # A straight drive leaves the sideways slope open, which `rcond` then takes as none.
    slope_x, slope_z = np.linalg.lstsq(known_m[:, [0, 2]], known_m[:, 1], rcond=0.05)[0]
    up = np.array([slope_x, -1, slope_z])
    forward = np.array([0, slope_z, 1])
    axes = np.array([forward, np.cross(up, forward)])
    return np.asarray(xyz_m @ (axes / np.linalg.norm(axes, axis=1, keepdims=True)).T)


def from_any_axes(xyz_m: Floats, quaternions: Floats) -> tuple[Floats, str]:
    """Also says which axes it found. The vertical one is that along which a car moves least."""
    x_m, y_m, z_m = np.linalg.norm(_without_strays(xyz_m), axis=0)
    if z_m <= max(y_m, _STEEPEST * x_m):
        return from_grid(xyz_m[:, :2]), "z up"
    # A camera that travels against its own z axis is OpenGL's, whose y points up.
    x, y, z, w = quaternions[1:].T
    z_axes = np.column_stack([2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)])
    steps_m = np.diff(xyz_m, axis=0)
    if np.nansum(steps_m * z_axes) < -0.8 * np.nansum(np.linalg.norm(steps_m, axis=1)):
        return from_camera_axes(xyz_m * [1, -1, -1]), "y up"
    return from_camera_axes(xyz_m), "camera axes"


def _without_strays(xyz_m: Floats) -> Floats:
    """The known positions about their middle, less any that lie far from all the rest."""
    known_m = xyz_m[np.isfinite(xyz_m).all(axis=1)]
    if len(known_m) < 3:
        return np.zeros((1, 3))
    known_m = np.median([known_m[:-2], known_m[1:-1], known_m[2:]], axis=0)
    return np.asarray(known_m - known_m.mean(axis=0))
