"""Cars, vans and trucks, each standing at the origin and facing +x."""

import numpy as np

from annotator.scenarios.demo.meshes import (
    Colour,
    Layer,
    Mesh,
    box,
    end_disc,
    end_panel,
    glow,
    join,
    patch,
    quads,
    side_panel,
    solid,
)
from annotator.scenarios.demo.weather import Weather

WHITE, SILVER, RED, BLUE = (236, 238, 240), (168, 174, 182), (190, 44, 44), (40, 86, 164)
BLACK, GREEN, YELLOW = (44, 46, 52), (52, 112, 96), (240, 190, 44)
_GLASS, _RUBBER, _TRIM = (44, 58, 74), (22, 22, 24), (38, 40, 44)
_DETAIL_M = 110


def car(colour: Colour, weather: Weather) -> Mesh:
    pillars = [
        quads([[x - 0.06, y * 0.84, 0.95], [x + 0.06, y * 0.84, 0.95], [top + 0.06, y * 0.68, 1.44],
               [top - 0.06, y * 0.68, 1.44]][:: -y], colour, range_m=_DETAIL_M)
        for x, top in ((-1.7, -1.2), (-0.3, -0.3), (0.95, 0.3))
        for y in (-1, 1)
    ]  # fmt: skip
    return solid(
        _underside(2.2, 0.9, (-1.35, 1.35), 0.33),
        box((-2.2, 2.2), (-0.9, 0.9), (0.24, 0.68), colour),
        box((-2.2, 2.2), (-0.9, 0.9), (0.68, 0.95), colour, top_x=(-2.12, 1.85), top_y=(-0.85, 0.85)),
        box(
            (-1.75, 1),
            (-0.84, 0.84),
            (0.95, 1.44),
            _GLASS,
            top_x=(-1.25, 0.35),
            top_y=(-0.68, 0.68),
            top_colour=colour,
        ),
        *pillars,
        _wheels(0.9, (-1.35, 1.35), 0.33),
        _ends(2.2, 0.9, 0.76, weather),
    )


def van(colour: Colour, weather: Weather) -> Mesh:
    return solid(
        _underside(2.6, 1, (-1.6, 1.7), 0.36),
        box((-2.6, 2.6), (-1, 1), (0.3, 1.2), colour),
        box((-2.6, 2.1), (-1, 1), (1.2, 2.3), colour, top_x=(-2.6, 1.4), top_y=(-0.92, 0.92)),
        quads([[2.07, -0.88, 1.26], [2.07, 0.88, 1.26], [1.56, 0.82, 2.05], [1.56, -0.82, 2.05]], _GLASS),
        *(end_panel(-2.6, (0.08 * y, 0.8 * y), (1.4, 2), _GLASS) for y in (-1, 1)),
        *(side_panel((0.5, 1.45), 0.97 * y, (1.35, 2), _GLASS) for y in (-1, 1)),
        end_panel(-2.6, (-0.015, 0.015), (0.5, 2.25), _TRIM, range_m=40),
        _wheels(1, (-1.6, 1.7), 0.36),
        _ends(2.6, 1, 0.95, weather),
    )


def truck(colour: Colour, weather: Weather) -> Mesh:
    axles = (-4.6, -3.4, 2.6, 5.2)
    return solid(
        _underside(6.2, 1.25, axles, 0.52),
        box((-6.2, 6.2), (-1.2, 1.2), (0.5, 1.1), _TRIM),
        box((-6.2, 6.2), (-1.25, 1.25), (1.1, 3.9), WHITE),
        end_panel(6.2, (-1.25, 1.25), (0.6, 3.9), colour),
        end_panel(6.2, (-1.1, 1.1), (2, 3), _GLASS),
        end_panel(6.2, (-0.7, 0.7), (0.9, 1.7), _TRIM),
        end_panel(-6.2, (-1.25, 1.25), (1.5, 1.9), colour),
        *(
            end_panel(-6.2, (y - 0.02, y + 0.02), (1.15, 3.85), SILVER, range_m=_DETAIL_M)
            for y in (-0.6, 0, 0.6)
        ),
        *(
            panel
            for y in (-1.25, 1.25)
            for panel in (
                side_panel((-6.2, 3.8), y, (1.5, 1.9), colour),
                side_panel((3.8, 4.1), y, (1.1, 3.9), _TRIM),
                side_panel((4.1, 6.2), y, (0.7, 3.9), colour),
                side_panel((5, 6), y, (2.1, 2.9), _GLASS),
            )
        ),
        _wheels(1.25, axles, 0.52),
        _ends(6.2, 1.25, 0.9, weather),
    )


def _underside(half_length_m: float, half_width_m: float, axles_m: tuple[float, ...], wheel_m: float) -> Mesh:
    length, width = half_length_m + 0.15, half_width_m + 0.12
    tyres = (
        box(
            (x - wheel_m / 2, x + wheel_m / 2), (y - 0.13, y + 0.13), (0, wheel_m), _RUBBER, range_m=_DETAIL_M
        )
        for x in (axles_m[0], axles_m[-1])
        for y in (0.14 - half_width_m, half_width_m - 0.14)
    )
    return join([patch((-length, length), (-width, width), (44, 45, 50), Layer.SHADE), *tyres])


def _wheels(half_width_m: float, axles_m: tuple[float, ...], radius_m: float) -> Mesh:
    return join(
        end_disc(y, -x, radius_m, scale * radius_m, colour, range_m=70)
        for x in axles_m
        for y in (-half_width_m, half_width_m)
        for scale, colour in ((1.0, _RUBBER), (0.58, SILVER))
    ).placed((0, 0), np.pi / 2)


def _ends(half_length_m: float, half_width_m: float, lamp_z_m: float, weather: Weather) -> Mesh:
    """Bumpers, plates and lamps."""
    parts = []
    for x, lamp in ((-half_length_m, (255, 48, 40)), (half_length_m, (255, 248, 220))):
        parts += [
            end_panel(x, (-half_width_m, half_width_m), (lamp_z_m - 0.52, lamp_z_m - 0.36), _TRIM),
            end_panel(x, (-0.26, 0.26), (lamp_z_m - 0.27, lamp_z_m - 0.15), WHITE, range_m=_DETAIL_M),
        ]
        for y in (0.22 - half_width_m, half_width_m - 0.22):
            panel = end_panel(
                x, (y - 0.19, y + 0.19), (lamp_z_m - 0.07, lamp_z_m + 0.07), lamp, shines=weather.lights_on
            )
            parts += [panel, glow(panel, 0.6)] if weather.lights_on else [panel]
    return join(parts)
