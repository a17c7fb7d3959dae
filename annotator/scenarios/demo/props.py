"""What stands beside and on the demo's roads, each at the origin. Traffic comes from -x."""

import numpy as np

from annotator.scenarios.demo.meshes import (
    Colour,
    Kind,
    Layer,
    Mesh,
    box,
    end_disc,
    end_panel,
    glow,
    join,
    quads,
    rounds,
    solid,
)
from annotator.scenarios.demo.weather import Weather

WHITE, STEEL, DARK = (238, 238, 234), (132, 138, 144), (34, 36, 40)
ORANGE, RED, BLUE = (250, 104, 24), (214, 36, 36), (22, 84, 176)
_BARK, _LAMPLIGHT = (88, 68, 52), (255, 214, 140)
_WALLS = [
    (226, 208, 176),
    (196, 128, 100),
    (232, 226, 214),
    (168, 182, 192),
    (222, 186, 128),
    (176, 160, 150),
]


def post(height_m: float, colour: Colour = STEEL, radius_m: float = 0.06) -> Mesh:
    return box((-radius_m, radius_m), (-radius_m, radius_m), (0, height_m), colour, range_m=170)


def leafy_tree(weather: Weather, random: np.random.Generator) -> Mesh:
    size_m = random.uniform(1.5, 2.3)
    offsets = random.uniform(-0.62, 0.62, (7, 3))
    offsets[:, 2] = np.linspace(-0.35, 0.7, 7)
    shades = np.outer(np.linspace(0.72, 1.3, 7), weather.foliage) * random.uniform(0.9, 1.15, 3)
    radii_m = size_m * np.linspace(0.8, 0.52, 7)
    return solid(
        rounds(Kind.POOL, (0, 0, 0), size_m * 1.3, (10, 16, 12), 0.45, layer=Layer.SHADE, range_m=70),
        post(3.4, _BARK, 0.16),
        rounds(Kind.BALL, (offsets + np.array([0, 0, 1])) * size_m + (0, 0, 2.6), radii_m, shades),
    )


def fir(weather: Weather, random: np.random.Generator) -> Mesh:
    height_m = random.uniform(7, 13)
    red, green, blue = np.multiply(weather.foliage, random.uniform(0.7, 1))
    parts = [post(2, _BARK, 0.18)]
    for base, width in ((0.13, 0.19), (0.36, 0.15), (0.6, 0.1)):
        for start, colour in ((0, (red, green, blue)), (0.5, weather.land))[: 2 if weather.snowflakes else 1]:
            half = (-width * height_m * (1 - start), width * height_m * (1 - start))
            heights = ((base + 0.4 * start) * height_m, (base + 0.4) * height_m)
            parts.append(box(half, half, heights, colour, top_x=(0, 0), top_y=(0, 0)))
    return solid(*parts).placed((0, 0), random.uniform(0, 2))


def house(half_m: float, weather: Weather, random: np.random.Generator) -> Mesh:
    storeys, wall = random.integers(3, 6), _WALLS[random.integers(len(_WALLS))]
    half, height_m = (-half_m, half_m), 3.1 * storeys + 0.6
    roof = box(half, half, (height_m, height_m + 3), (128, 72, 60), top_y=(0, 0))
    parts = [box(half, half, (0, height_m), wall), roof]
    shopfront = (wall[0] * 0.6, wall[1] * 0.6, wall[2] * 0.6)
    for quarter in range(4):
        facade = [end_panel(half_m, half, (0, 3.1), shopfront)]
        for y in np.linspace(1.7 - half_m, half_m - 1.7, 4):
            for storey in range(storeys):
                is_lit = weather.lights_on and random.random() < (0.42 if weather.is_night else 0.15)
                width_m, low_m = (0.65, 3.1 * storey + 1) if storey else (1.1, 0.5)
                span, heights = (y - width_m, y + width_m), (low_m, 3.1 * storey + 2.6)
                glass = _LAMPLIGHT if is_lit else (74, 96, 122)
                facade.append(end_panel(half_m, span, heights, glass, shines=is_lit, range_m=150))
                sill = (span[0] - 0.12, span[1] + 0.12)
                facade.append(end_panel(half_m, sill, (low_m - 0.13, low_m), WHITE, range_m=55))
        parts.append(join(facade).placed((0, 0), quarter * np.pi / 2))
    return solid(*parts)


def street_lamp(weather: Weather) -> Mesh:
    """Its arm reaches towards +y."""
    parts = [post(7, radius_m=0.07), box((-0.07, 0.07), (0, 2.2), (6.88, 7), STEEL, range_m=170)]
    if weather.is_night:
        parts += [
            rounds(Kind.POOL, (0, 3, 0), 7.5, _LAMPLIGHT, 0.34, layer=Layer.SHADE, shines=True),
            rounds(Kind.GLOW, (0, 2, 6.8), 1.7, _LAMPLIGHT, 0.8, shines=True),
            rounds(Kind.BALL, (0, 2, 6.8), 0.2, (255, 248, 226), shines=True),
        ]
    return solid(*parts)


def traffic_light(is_red: bool, weather: Weather) -> Mesh:
    """One signal on the pole, and one on an arm over the lane at +y."""
    parts = [post(6, radius_m=0.09), box((-0.07, 0.07), (0, 3.6), (5.85, 6), STEEL)]
    colour, lit_row = ((255, 44, 36), 2) if is_red else ((40, 240, 130), 0)
    for y, z in ((0, 2.3), (3.3, 4.8)):
        parts.append(box((-0.25, 0.1), (y - 0.27, y + 0.27), (z, z + 1.35), DARK))
        for row in range(3):
            lens = (-0.25, y, z + 0.25 + 0.42 * row, 0.18)
            if row == lit_row:
                lamp = end_disc(*lens, colour, shines=True)
                parts += [lamp, glow(lamp[np.array([2])], 1.0 if weather.lights_on else 0.45)]
            else:
                parts.append(end_disc(*lens, (62, 64, 68), range_m=60))
    if weather.raindrops:  # its reflection in the wet road
        parts.append(rounds(Kind.POOL, (-4, 3.3, 0), 2.4, colour, 0.4, layer=Layer.SHADE, shines=True))
    return solid(*parts)


def cone() -> Mesh:
    parts = [box((-0.24, 0.24), (-0.24, 0.24), (0, 0.05), DARK, range_m=80)]
    levels = [(0.05, 0.18), (0.3, 0.13), (0.5, 0.09), (0.8, 0.03)]
    for colour, (low, base), (high, top) in zip((ORANGE, WHITE, ORANGE), levels, levels[1:], strict=False):
        parts.append(
            box((-base, base), (-base, base), (low, high), colour, top_x=(-top, top), top_y=(-top, top))
        )
    return solid(*parts)


def marker_post() -> Mesh:
    return solid(post(1, WHITE), box((-0.062, 0.062), (-0.062, 0.062), (0.65, 0.85), DARK, range_m=90))


def keep_left_board() -> Mesh:
    """The trailer that closes a lane."""
    stripes = (
        end_panel(-0.15, (y, y + 0.3), (0.5, 3.6), RED if index % 2 == 0 else WHITE)
        for index, y in enumerate(np.arange(-1.05, 1, 0.3))
    )
    arrow = [
        [[-0.15, 0.1, 2.22], [-0.15, -0.5, 2.22], [-0.15, -0.5, 2.48], [-0.15, 0.1, 2.48]],
        [[-0.15, 0.58, 2.35], [-0.15, 0.05, 1.95], [-0.15, 0.05, 2.75], [-0.15, 0.58, 2.35]],
    ]
    beacons = join(end_disc(-0.15, y, 3.8, 0.17, (255, 190, 30), shines=True) for y in (-0.8, 0.8))
    return solid(
        box((-0.15, 2), (-0.9, 0.9), (0, 0.7), DARK),
        box((-0.15, 0), (-1.05, 1.05), (0.5, 3.6), STEEL),
        *stripes,
        end_panel(-0.15, (-0.85, 0.85), (1.4, 3.3), WHITE),
        end_disc(-0.15, 0, 2.35, 0.78, BLUE),
        quads(arrow, WHITE),
        beacons,
    )


def gantry(width_m: float) -> Mesh:
    """Spans the road from y = 0 to width_m, with two blue signs."""
    parts = [post(7.4, radius_m=0.18).placed((0, y)) for y in (0, width_m)]
    parts.append(box((-0.2, 0.2), (0, width_m), (6.9, 7.4), STEEL))
    for y in (width_m * 0.32, width_m * 0.7):
        parts += [
            box((-0.3, -0.2), (y - 2.2, y + 2.2), (5.7, 8.5), STEEL),
            end_panel(-0.3, (y - 2.2, y + 2.2), (5.7, 8.5), WHITE),
            end_panel(-0.3, (y - 2.1, y + 2.1), (5.8, 8.4), BLUE),
            end_panel(-0.3, (y - 0.13, y + 0.13), (6.2, 7.4), WHITE),
            quads([[-0.3, y + 0.55, 7.3], [-0.3, y - 0.55, 7.3], [-0.3, y, 8.1], [-0.3, y, 8.1]], WHITE),
        ]
    return solid(*parts)
