"""The card's bar charts, as SVG that reads on a light and a dark page."""

from collections.abc import Mapping
from html import escape

_WIDTH_PX, _LABEL_PX, _BAR_PX, _ROW_PX = 560, 190, 300, 26
_INK, _BAR = "#77828e", "#14948d"


def bars(title: str, counts: Mapping[str, int]) -> str:
    most, rows = max([1, *counts.values()]), []
    for index, (label, count) in enumerate(counts.items(), start=1):
        top_px, length_px = index * _ROW_PX + 6, round(_BAR_PX * count / most)
        rows.append(
            f'<text x="{_LABEL_PX - 10}" y="{top_px + 13}" text-anchor="end">{escape(label)}</text>'
            f'<rect x="{_LABEL_PX}" y="{top_px}" width="{length_px}" height="17" rx="3" fill="{_BAR}"/>'
            f'<text x="{_LABEL_PX + length_px + 8}" y="{top_px + 13}">{count:,}</text>\n'
        )
    height_px = (len(counts) + 1) * _ROW_PX + 6
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH_PX}" height="{height_px}" '
        f'font-family="sans-serif" font-size="13" fill="{_INK}">\n'
        f'<text x="{_LABEL_PX}" y="18" font-weight="bold">{escape(title)}</text>\n{"".join(rows)}</svg>\n'
    )
