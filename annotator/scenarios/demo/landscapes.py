"""The demo's three settings. In each, the rightmost lane is at d = 0."""

from collections.abc import Iterator

import numpy as np

from annotator.scenarios.demo import props
from annotator.scenarios.demo.meshes import Layer, Mesh, Span, join, patch
from annotator.scenarios.demo.roads import Road
from annotator.scenarios.demo.weather import Weather

LANE_M = 3.6
STOP_LINE_M = 12.5  # before the middle of a junction
_EDGE_M = LANE_M / 2
_COUNTRY_M = (-380.0, 480.0)
_PAINT, _GRAVEL, _PAVEMENT, _KERB = (232, 232, 226), (150, 144, 124), (168, 165, 160), (204, 202, 196)


def motorway(road: Road, weather: Weather, random: np.random.Generator) -> Mesh:
    """Three lanes each way; the oncoming ones start at d = 4 lanes."""
    parts = [road.strip(_COUNTRY_M, (-5.4, 7 * LANE_M + 1.8), _GRAVEL, Layer.PAVEMENT)]
    for first_lane, shoulders in ((0, (-2.6, 0.6)), (4, (-0.6, 2.6))):
        right_m, left_m = first_lane * LANE_M - _EDGE_M, (first_lane + 3) * LANE_M - _EDGE_M
        parts += _lanes(road, _COUNTRY_M, first_lane, 3, shoulders, weather)
        parts += [road.line(_COUNTRY_M, d_m, _PAINT) for d_m in (right_m, left_m)]
        parts += [road.line(_COUNTRY_M, right_m + lane * LANE_M, _PAINT, (6, 18)) for lane in (1, 2)]
    for d_m in (-5.0, 3 * LANE_M):
        parts.append(road.wall(_COUNTRY_M, d_m, (0.42, 0.75), (186, 192, 198)))
        parts += [road.put(props.post(0.44), s_m, d_m) for s_m in np.arange(-200, 300, 4.0)]
    parts.append(road.put(props.gantry(16.4), 75, -5.6))
    return join([*parts, *_countryside(road, (-9, 7 * LANE_M + 6), weather, random)])


def country_road(road: Road, weather: Weather, random: np.random.Generator) -> Mesh:
    parts = _lanes(road, _COUNTRY_M, 0, 2, (-0.4, 0.4), weather)
    if not weather.snowflakes:
        parts.append(road.strip(_COUNTRY_M, (-3, LANE_M + 3), _GRAVEL, Layer.PAVEMENT))
        parts += [road.line(_COUNTRY_M, d_m, _PAINT) for d_m in (-_EDGE_M, LANE_M + _EDGE_M)]
    parts.append(road.line(_COUNTRY_M, _EDGE_M, _PAINT, (4, 12)))
    parts += [
        road.put(props.marker_post(), s_m, d_m)
        for s_m in range(-200, 300, 20)
        for d_m in (-3.1, LANE_M + 3.1)
    ]
    return join([*parts, *_countryside(road, (-6.5, LANE_M + 6.5), weather, random)])


def junction(x_m: float, is_red: bool, weather: Weather, random: np.random.Generator) -> Mesh:
    """Two town streets that cross at x_m. The light is that of traffic along x."""
    arms = (
        _street_to_junction(is_red == (quarter % 2 == 0), weather, random).placed((0, 0), quarter * np.pi / 2)
        for quarter in range(4)
    )
    return join(arms).placed((x_m, _EDGE_M))


def _street_to_junction(is_red: bool, weather: Weather, random: np.random.Generator) -> Mesh:
    """Comes from -x, with its centre line on y = 0, and ends at the origin."""
    road, kerb_m = Road(), LANE_M + 2.3  # with room to park
    whole, before = (-260.0, 0.0), (-260.0, -STOP_LINE_M)
    parts = [
        road.strip(whole, (-24, 24), _PAVEMENT, Layer.PAVEMENT),
        join(_lanes(road, whole, 0, 2, (-2.3, 2.3), weather)).placed((0, -_EDGE_M)),
        road.line(before, 0, _PAINT, (3, 8)),
        patch((-STOP_LINE_M, 0.5 - STOP_LINE_M), (-LANE_M, 0), _PAINT, Layer.PAINT),
        *(patch((-10.8, -7.6), (y, y + 0.55), _PAINT, Layer.PAINT) for y in np.arange(-5.2, 5, 1.1)),
        road.put(props.traffic_light(is_red, weather), -7.2, -kerb_m - 0.4),
    ]
    lamp = props.street_lamp(weather)
    for side in (-1, 1):
        parts.append(road.line(before, side * LANE_M, _PAINT))
        parts.append(road.strip((-260, -kerb_m), (side * kerb_m, side * (kerb_m + 0.3)), _KERB, Layer.PAINT))
        # The house on the corner belongs to the street on whose right it stands.
        for s_m in np.arange(-17.0 if side < 0 else -29.0, -190, -12):
            parts.append(road.put(props.house(6, weather, random), s_m, side * 17))
        for s_m in range(-22 - 7 * side, -170, -28):
            parts.append(road.put(lamp, s_m, side * (kerb_m + 0.6), 90 + 90 * side))
            parts.append(road.put(props.leafy_tree(weather, random), s_m - 16, side * (kerb_m + 1.8)))
    return join(parts)


def _lanes(road: Road, s: Span, first: int, count: int, shoulders_m: Span, weather: Weather) -> list[Mesh]:
    edges_m = (first * LANE_M - _EDGE_M + shoulders_m[0], (first + count) * LANE_M - _EDGE_M + shoulders_m[1])
    tracks_m = [lane * LANE_M + wheel_m for lane in range(first, first + count) for wheel_m in (-0.8, 0.8)]
    return [
        road.strip(s, edges_m, weather.asphalt, Layer.ASPHALT),
        *(road.strip(s, (d - 0.3, d + 0.3), weather.tracks, Layer.WEAR, range_m=110) for d in tracks_m),
    ]


def _countryside(road: Road, verges_m: Span, weather: Weather, random: np.random.Generator) -> Iterator[Mesh]:
    for verge_m in verges_m:
        outwards = np.sign(verge_m)
        for s_m in np.arange(*_COUNTRY_M, 60):
            if not weather.snowflakes:
                red, green, blue = np.multiply(
                    weather.land, (random.uniform(0.85, 1.7), random.uniform(0.95, 1.2), 1)
                )
                field_m = (verge_m + 4 * outwards, verge_m + 110 * outwards)
                yield road.strip((s_m, s_m + 58), field_m, (red, green, blue), Layer.LAND)
            for _ in range(14 if weather.snowflakes else random.integers(2, 9)):
                tree = props.fir if weather.snowflakes or random.random() < 0.3 else props.leafy_tree
                d_m = verge_m + outwards * random.exponential(9)
                yield road.put(tree(weather, random), s_m + random.uniform(0, 60), d_m)
