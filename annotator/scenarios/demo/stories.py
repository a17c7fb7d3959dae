"""The demo's scenarios: one of each type."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from annotator.driving.kinematics import Floats
from annotator.scenarios.demo import landscapes, props, weather
from annotator.scenarios.demo.landscapes import LANE_M, STOP_LINE_M
from annotator.scenarios.demo.meshes import Mesh, join
from annotator.scenarios.demo.roads import Road
from annotator.scenarios.demo.vehicles import BLACK, BLUE, GREEN, RED, SILVER, WHITE, YELLOW, car, truck, van
from store.vocabulary import ScenarioType, Split

_TIMES_S = np.linspace(-4, 5, 901)


@dataclass(frozen=True)
class Motion:
    road: Road
    s_m: float  # at t0
    lane: float
    speed_mps: float | Sequence[tuple[float, float]]  # or (time, speed) pairs; negative for oncoming traffic
    lane_change_s: tuple[float, float] | None = None  # when it moves one lane to the left

    def poses(self, times_s: Floats) -> tuple[Floats, Floats]:
        """Positions (n, 2) and headings (n,)."""
        profile = self.speed_mps if isinstance(self.speed_mps, Sequence) else [(0, self.speed_mps)]
        at_s, speeds_then_mps = np.transpose(profile)
        speeds_mps = np.interp(_TIMES_S, at_s, speeds_then_mps)
        driven_m = speeds_mps.cumsum() * (_TIMES_S[1] - _TIMES_S[0])
        s_m = self.s_m + driven_m - np.interp(0, _TIMES_S, driven_m)
        done = np.interp(_TIMES_S, self.lane_change_s, (0, 1)) if self.lane_change_s else 0 * _TIMES_S
        d_m = LANE_M * (self.lane + (1 - np.cos(np.pi * done)) / 2)
        heading_rad = self.road.heading_rad(s_m) + np.arctan2(np.gradient(d_m, _TIMES_S), speeds_mps)
        at = np.searchsorted(_TIMES_S, times_s - 1e-6)
        return self.road.point_m(s_m, d_m)[at], heading_rad[at]


@dataclass(frozen=True)
class Story:
    instruction: str
    type: ScenarioType
    weather: weather.Weather
    scenery: Mesh
    ego: Motion
    traffic: list[tuple[Mesh, Motion]]
    split: Split = Split.TRAIN


def overtaking(random: np.random.Generator) -> Story:
    sky, road = weather.SUNNY, Road([(-400, 12), (-60, 0), (130, 0), (450, 22)])
    traffic = [
        (truck(BLUE, sky), Motion(road, 27, 0, 22)),
        (car(RED, sky), Motion(road, 16, 2, 32)),
        (car(SILVER, sky), Motion(road, -24, 0, 24)),
        (van(YELLOW, sky), Motion(road, 85, 1, 29)),
        (car(BLACK, sky), Motion(road, -42, 2, 33)),
        (truck(RED, sky), Motion(road, 110, 6, -22)),
        *(
            (car(colour, sky), Motion(road, s_m, 5, -30))
            for colour, s_m in ((WHITE, -60), (GREEN, 50), (BLUE, 220))
        ),
    ]
    ego = Motion(road, 0, 0, [(0, 24), (5, 28)], lane_change_s=(0.4, 5))
    scenery = landscapes.motorway(road, sky, random)
    return Story("overtake truck driving on the right", ScenarioType.LANE_CHANGE, sky, scenery, ego, traffic)


def right_turn(random: np.random.Generator) -> Story:
    sky, street = weather.SUNNY, Road()
    scenery = join([landscapes.junction(19, False, sky, random), _parked(19)])
    traffic = [
        (van(WHITE, sky), Motion(street, 30, 1, -8)),
        (car(RED, sky), Motion(street, 17, 0, 9)),
        (car(BLUE, sky), Motion(street, -15, 0, [(-4, 9), (2, 4)])),
    ]
    ego = Motion(_turn(19 - LANE_M / 2, 8, -90), 0, 0, [(-4, 9), (0, 6.5), (2, 4.5), (3, 4.5), (5, 6.5)])
    return Story("turn right", ScenarioType.INTERSECTION, sky, scenery, ego, traffic)


def red_light(random: np.random.Generator) -> Story:
    sky, street, x_m = weather.RAIN, Road(), 25 + STOP_LINE_M + 3
    scenery = join([landscapes.junction(x_m, True, sky, random), _parked(x_m)])
    crossing = Road([(0, 90)], origin_m=(x_m + LANE_M / 2, 0))
    traffic = [
        (car(SILVER, sky), Motion(street, -18, 0, [(0.4, 11), (5, 0)])),
        (car(RED, sky), Motion(street, 12, 1, -9)),
        (van(YELLOW, sky), Motion(crossing, -12, 0, 9)),
        (car(BLUE, sky), Motion(crossing, 34, 1, -9)),
    ]
    ego = Motion(street, 0, 0, [(0, 11), (3, 3.5), (5, 0)])
    return Story("drive straight on", ScenarioType.HEAVY_RAIN, sky, scenery, ego, traffic)


def roadworks(random: np.random.Generator) -> Story:
    sky, road = weather.EVENING, Road([(0, 0), (400, 14)])
    cones = (road.put(props.cone(), s_m, np.interp(s_m, (18, 66), (-2.2, 1.5))) for s_m in range(-30, 240, 4))
    works = [road.put(props.keep_left_board(), 58, -0.9), road.put(truck(props.ORANGE, sky), 98, -0.8)]
    scenery = join([landscapes.motorway(road, sky, random), *cones, *works])
    traffic = [
        (van(WHITE, sky), Motion(road, 22, 1, 17)),
        (car(GREEN, sky), Motion(road, -8, 2, 20)),
        (car(RED, sky), Motion(road, -38, 1, 16)),
        (car(SILVER, sky), Motion(road, 90, 5, -28)),
    ]
    ego = Motion(road, 0, 0, [(-4, 20), (0, 18), (3, 15)], lane_change_s=(0, 3.8))
    return Story("use middle lane", ScenarioType.CONSTRUCTION, sky, scenery, ego, traffic)


def left_turn_at_night(random: np.random.Generator) -> Story:
    sky, street = weather.NIGHT, Road()
    scenery = join([landscapes.junction(17, False, sky, random), _parked(17)])
    traffic = [(car(WHITE, sky), Motion(street, 13, 1, -9)), (car(SILVER, sky), Motion(street, -14, 0, 5))]
    ego = Motion(_turn(17 + LANE_M / 2, 10, 90), 0, 0, [(-4, 8), (0, 4.5), (1, 4.5), (5, 8)])
    return Story("turn left", ScenarioType.NIGHT, sky, scenery, ego, traffic)


def snowy_bend(random: np.random.Generator) -> Story:
    sky, road = weather.SNOW, Road([(-90, 14), (-20, 0), (5, 0), (150, -48)])
    traffic = [
        (car(RED, sky), Motion(road, 19, 0, [(0, 13), (3, 10.5)])),
        (truck(props.ORANGE, sky), Motion(road, 60, 1, -11)),
        (car(BLUE, sky), Motion(road, -26, 0, 12)),
    ]
    ego = Motion(road, 0, 0, [(0, 13), (3, 10.5)])
    scenery = landscapes.country_road(road, sky, random)
    return Story("drive straight on", ScenarioType.SNOW, sky, scenery, ego, traffic, Split.VAL)


def broken_down_van(random: np.random.Generator) -> Story:
    sky, road = weather.EVENING, Road([(40, 0), (300, 40)])
    cones = (road.put(props.cone(), s_m, d_m) for s_m, d_m in ((20, -1.3), (23, -0.5), (26, 0.4)))
    scenery = join(
        [landscapes.country_road(road, sky, random), road.put(van(WHITE, sky), 32, -0.7, -4), *cones]
    )
    traffic = [
        (car(BLUE, sky), Motion(road, 2, 1, -16)),
        (car(RED, sky), Motion(road, -16, 0, [(-4, 12), (0, 5)])),
    ]
    ego = Motion(road, 0, 0, [(-4, 13), (0, 5), (5, 10)], lane_change_s=(0.6, 4.4))
    return Story("overtake van in front", ScenarioType.SELECTED, sky, scenery, ego, traffic, Split.VAL)


STORIES: dict[str, Callable[[np.random.Generator], Story]] = {
    f"demo-{number}": story
    for number, story in enumerate(
        (overtaking, right_turn, red_light, roadworks, left_turn_at_night, snowy_bend, broken_down_van),
        start=1,
    )
}


def _turn(into_x_m: float, radius_m: float, degrees: float) -> Road:
    """Along the x axis, then a quarter circle into the lane at into_x_m."""
    start_m = into_x_m - radius_m
    return Road([(start_m, 0), (start_m + radius_m * np.pi / 2, degrees)])


def _parked(junction_x_m: float) -> Mesh:
    unlit = weather.SUNNY
    places = [(-24, -1), (-31, -1), (-52, -1), (-38, 1), (-60, 1), (-75, -1), (22, -1), (29, 1), (44, -1)]
    colours = (SILVER, GREEN, WHITE, BLACK, RED, BLUE)
    return join(
        car(colours[index % 6], unlit).placed(
            (junction_x_m + x_m, LANE_M / 2 + 4.8 * side), np.pi * (side > 0)
        )
        for index, (x_m, side) in enumerate(places)
    )
