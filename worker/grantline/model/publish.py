"""Puts a model file in place so that a watching worker never sees half of it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from grantline.errors import ModelError


def write_atomically(packed: bytes, destination: Path) -> None:
    with staged(destination) as file:
        file.write(packed)


@contextmanager
def staged(destination: Path) -> Iterator[IO[bytes]]:
    """A file that takes the destination's place once it is written without an error."""
    try:
        # Beside the destination, because a rename is atomic only within one file system.
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".publish-") as folder:
            draft = Path(folder, destination.name)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(destination)
    except OSError as error:
        raise ModelError(f"cannot write to {destination}: {error.strerror}") from error
