"""The clock that the worker is given: the `time` module, or in tests one that need not wait."""

from typing import Protocol


class Clock(Protocol):
    """Tells the time, and sleeps."""

    def monotonic(self) -> float: ...
    def time(self) -> float: ...
    def sleep(self, seconds: float, /) -> None: ...
