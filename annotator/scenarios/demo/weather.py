"""The light and the air of a demo scenario."""

from dataclasses import dataclass

import numpy as np

from annotator.driving.kinematics import Floats
from annotator.scenarios.demo.meshes import Colour, Kind, Layer, Mesh, join, quads, rounds

_AIR_M = np.array([36.0, 36.0, 9.0])  # the box around the car in which drops and flakes are drawn
_FAR_M = 9000


@dataclass(frozen=True)
class Weather:
    zenith: Colour = (74, 132, 212)
    haze: Colour = (203, 221, 236)
    cloud: Colour = (255, 255, 255)
    visibility_m: float = 620
    light: Colour = (1, 1, 1)
    land: Colour = (104, 142, 72)
    foliage: Colour = (66, 116, 58)
    asphalt: Colour = (88, 90, 96)
    tracks: Colour = (82, 84, 90)
    lights_on: bool = False
    is_night: bool = False
    raindrops: int = 0
    snowflakes: int = 0

    def sky(self, random: np.random.Generator) -> Mesh:
        """Clouds, and two ranges of hills."""
        angles, distances_m = random.uniform(0, 2 * np.pi, 16), random.uniform(1500, 4200, 16)
        centres_m = np.column_stack(
            [distances_m * np.cos(angles), distances_m * np.sin(angles), np.full(16, 750)]
        )
        far = {"layer": Layer.SKY, "shines": True, "range_m": _FAR_M}
        parts = [rounds(Kind.POOL, centres_m, random.uniform(400, 900, 16), self.cloud, 0.9, **far)]
        angles = np.linspace(2 * np.pi, 0, 97)
        for distance_m, height_m, haziness in ((1400, 60, 0.72), (1100, 26, 0.5)):
            waves = sum(np.sin(k * angles + random.uniform(0, 7)) / k**0.7 for k in (3, 5, 8, 13))
            foot_m = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * distance_m
            crest_m = foot_m + np.outer(height_m * (1 + 0.7 * waves), (0, 0, 1))
            lit = np.multiply(self.foliage, self.light)
            colour = lit + (np.array(self.haze) - lit) * haziness ** (self.visibility_m / 620)
            hills = np.stack([foot_m[:-1], foot_m[1:], crest_m[1:], crest_m[:-1]], axis=1)
            parts.append(quads(hills, colour, Layer.SKY, shines=True, range_m=_FAR_M))
        return join(parts)

    def precipitation(self, car_xy_m: Floats, time_s: float) -> Mesh:
        count = self.raindrops + self.snowflakes
        starts_m = np.random.default_rng(0).uniform(0, 1, (count, 3)) * _AIR_M
        corner_m = np.append(car_xy_m - _AIR_M[:2] / 2, 0)
        fallen_m = np.multiply((0.4, 0.3, -9.0 if self.raindrops else -1.2), time_s)
        centres_m = (starts_m + fallen_m - corner_m) % _AIR_M + corner_m
        away_m = centres_m[:, :2] - car_xy_m
        centres_m = centres_m[np.linalg.norm(away_m, axis=1) > 2]  # nearer ones would fill the view
        if self.snowflakes:
            return rounds(Kind.BALL, centres_m, 0.02, (255, 255, 255), shines=True)
        across_m = np.cross(centres_m - np.append(car_xy_m, 0), (0, 0, 0.0003))
        top_m = centres_m + np.array([0.04, 0.06, 0.45])
        streaks = np.stack([centres_m, centres_m + across_m, top_m + across_m, top_m], axis=1)
        return quads(streaks, (188, 196, 206), shines=True)


SUNNY = Weather()
EVENING = Weather(
    zenith=(86, 128, 196),
    haze=(246, 220, 190),
    cloud=(255, 232, 214),
    light=(1.04, 0.97, 0.88),
    land=(134, 146, 74),
)
RAIN = Weather(
    zenith=(92, 100, 112),
    haze=(150, 158, 166),
    cloud=(96, 103, 115),
    visibility_m=120,
    light=(0.68, 0.71, 0.76),
    asphalt=(70, 74, 82),
    tracks=(82, 87, 97),
    lights_on=True,
    raindrops=3500,
)
SNOW = Weather(
    zenith=(160, 170, 186),
    haze=(214, 219, 227),
    cloud=(190, 197, 208),
    visibility_m=150,
    light=(0.95, 0.97, 1),
    land=(246, 247, 250),
    foliage=(52, 84, 72),
    asphalt=(186, 189, 196),
    tracks=(108, 111, 120),
    lights_on=True,
    snowflakes=5000,
)
NIGHT = Weather(
    zenith=(5, 8, 22),
    haze=(26, 32, 58),
    cloud=(24, 28, 48),
    visibility_m=260,
    light=(0.27, 0.28, 0.38),
    lights_on=True,
    is_night=True,
)
