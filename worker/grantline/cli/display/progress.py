"""Progress bars and notices, both on stderr."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TYPE_CHECKING, TypeVar

from grantline.sources.streams import printable

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")

_QUIET_SECONDS = 0.5
_REFRESH_SECONDS = 0.1


def notice(message: str) -> None:
    """One line for the user, above any bar. Control characters from an article do not reach the terminal."""
    print(printable(message), file=sys.stderr, flush=True)


def progress(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Yields the items. A bar shows if stderr is a terminal and the work is not over at once."""
    if not sys.stderr.isatty():
        yield from items
        return
    bar = _bar()
    task = bar.add_task(description, total=len(items) if total is None and isinstance(items, Sized) else total)
    due = time.monotonic() + _QUIET_SECONDS
    try:
        for done, item in enumerate(items, 1):
            yield item
            if time.monotonic() >= due:
                bar.start()
                bar.update(task, completed=done, refresh=True)
                due = time.monotonic() + _REFRESH_SECONDS
    finally:
        bar.stop()


def _bar() -> "Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        auto_refresh=False,  # It would start a thread, and callers may fork.
        transient=True,
        redirect_stdout=False,
    )
