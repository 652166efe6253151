"""Waits that end."""

import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE_SECONDS = 240

T = TypeVar("T")


class Failure(Exception):
    """Something that should have happened did not."""


def wait_for(condition: Callable[[], T | None], what: str, pause: float = 0.1) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise Failure(f"waited {PATIENCE_SECONDS} s for {what}")
        time.sleep(pause)
    return value
