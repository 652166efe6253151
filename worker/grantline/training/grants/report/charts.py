"""A line chart as inline SVG, so that the report is one file."""

import io
from collections.abc import Mapping, Sequence

from matplotlib.figure import Figure

Point = tuple[float, float]


def chart(title: str, axes: tuple[str, str], lines: Mapping[str, Sequence[Point]], *, diagonal: bool = False) -> str:
    figure = Figure(figsize=(5, 4.5), layout="constrained")
    plot = figure.add_subplot(title=title, xlabel=axes[0], ylabel=axes[1], xlim=(0, 1))
    plot.grid(alpha=0.3)
    if diagonal:
        plot.plot((0, 1), (0, 1), "--", color="grey")
    for name, points in lines.items():
        plot.plot([x for x, _ in points], [y for _, y in points], "o-" if diagonal else "-", label=name)
    plot.legend()
    drawn = io.StringIO()
    figure.savefig(drawn, format="svg", metadata={"Title": title, "Date": None})
    return "<svg" + drawn.getvalue().partition("<svg")[2]
