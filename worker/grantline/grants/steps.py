"""Work that pauses between its stages, so that several articles can go through each stage together.

All the stages' code and tables do not fit in the processor's cache, but those of one stage do.
"""

from collections.abc import Generator
from typing import TypeVar

T = TypeVar("T")

# It yields after each stage, and returns its result.
Steps = Generator[None, None, T]


def completed(steps: Steps[T]) -> T:
    return completed_together([steps])[0]


def completed_together(works: list[Steps[T]]) -> list[T]:
    """Takes a step of each in turn. The results are in the order given."""
    results: dict[int, T] = {}
    while len(results) < len(works):
        for place, steps in enumerate(works):
            try:
                if place not in results:
                    next(steps)
            except StopIteration as stop:
                results[place] = stop.value
    return [results[place] for place in range(len(works))]
