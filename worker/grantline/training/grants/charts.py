"""A line chart over the unit square, as inline SVG, so that the report is one file and needs no plotting library."""

from collections.abc import Mapping, Sequence
from html import escape
from math import floor

_SIZE, _MARGIN = 320, 48
_COLOURS = ("#1f6feb", "#d9640b")

Point = tuple[float, float]


def chart(title: str, axes: tuple[str, str], lines: Mapping[str, Sequence[Point]], *, diagonal: bool = False) -> str:
    """Without the diagonal, the vertical axis starts at the tenth below the lowest point."""
    lowest = min((y for points in lines.values() for _, y in points), default=0.0)
    bottom = 0.0 if diagonal else min(floor(lowest * 10) / 10, 0.9)
    end = _MARGIN + _SIZE

    def place(x: float, y: float) -> Point:
        return round(_MARGIN + x * _SIZE, 1), round(end - (y - bottom) / (1 - bottom) * _SIZE, 1)

    parts = [_text(end / 2 + _MARGIN / 2, 18, title), _text(end / 2 + _MARGIN / 2, end + 38, axes[0])]
    parts.append(f'<g transform="rotate(-90)">{_text(-end / 2 - _MARGIN / 2, 10, axes[1])}</g>')
    for share in (step / 5 for step in range(6)):
        value = bottom + share * (1 - bottom)
        x, y = place(share, value)
        parts.append(f'<path d="M{x} {_MARGIN}V{end}M{_MARGIN} {y}H{end}" stroke="#8884"/>')
        parts += [_text(x, end + 18, f"{share:g}"), _text(_MARGIN - 18, y + 4, f"{value:.2f}")]
    if diagonal:
        parts.append(f'<path d="M{_MARGIN} {end}L{end} {_MARGIN}" stroke="#888" stroke-dasharray="4"/>')
    for index, (name, points) in enumerate(lines.items()):
        colour, placed = _COLOURS[index], [place(*point) for point in points]
        path = " ".join(f"{x},{y}" for x, y in placed)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += [f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in placed if diagonal]
        parts.append(_text(_MARGIN + _SIZE * (0.25 + index / 2), _MARGIN - 10, name, colour))
    side = end + _MARGIN
    return f'<svg width="{side}" height="{side}" role="img" aria-label="{escape(title)}">{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str, colour: str = "currentColor") -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" font-size="12" text-anchor="middle">{escape(text)}</text>'
