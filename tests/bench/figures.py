"""Costs, and the tables that show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(eq=False)
class Cost:
    """CPU seconds for some articles, and those of the yardstick for the same articles at the same time."""

    articles: int = 0
    seconds: float = 0.0
    yardstick_seconds: float = 0.0

    def add(self, articles: int, seconds: float, yardstick_seconds: float) -> None:
        self.articles += articles
        self.seconds += seconds
        self.yardstick_seconds += yardstick_seconds

    @property
    def milliseconds(self) -> float:
        return quotient(1000 * self.seconds, self.articles)

    @property
    def ratio(self) -> float:
        return quotient(self.seconds, self.yardstick_seconds)

    def cells(self) -> tuple[str, str, str]:
        """Under COST_HEADINGS."""
        rate = quotient(self.articles, self.seconds)
        return f"{self.milliseconds:.2f}", f"{rate:,.0f}", f"{self.ratio:.2f}" if self.yardstick_seconds > 0 else "-"


COST_HEADINGS = ("CPU ms an article", "articles a CPU second", "× yardstick")


class Target(NamedTuple):
    measure: str
    value: float
    unit: str
    at_least: float | None = None
    at_most: float | None = None

    def cells(self) -> tuple[str, str, str, str]:
        """Under TARGET_HEADINGS."""
        bounds = [f"{sign} {bound:g}" for sign, bound in (("≥", self.at_least), ("≤", self.at_most)) if bound]
        met = (self.at_least or 0) <= self.value <= (self.at_most or self.value)
        value = f"{self.value:.0f}" if self.value >= 100 else f"{self.value:.2f}"
        return self.measure, f"{value} {self.unit}", " and ".join(bounds), "met" if met else "MISSED"


TARGET_HEADINGS = ("measure", "measured", "target", "")


def quotient(dividend: float, divisor: float) -> float:
    """A handful of tiny articles can cost less than the clock shows."""
    return dividend / divisor if divisor > 0 else float("nan")


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Markdown that also reads well on a terminal."""
    lines = [headings, *rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, line, widths))} |\n" for line in lines)
