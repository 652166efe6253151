"""Puts a model file in place so that a watching worker never sees half of it."""

import os
import tempfile
from pathlib import Path

from grantline.errors import ModelError


def write_atomically(packed: bytes, destination: Path) -> None:
    try:
        # Beside the destination, because a rename is atomic only within one file system.
        with tempfile.TemporaryDirectory(dir=destination.parent, prefix=".publish-") as folder:
            staged = Path(folder, destination.name)
            with staged.open("wb") as file:
                file.write(packed)
                file.flush()
                os.fsync(file.fileno())
            staged.replace(destination)
    except OSError as error:
        raise ModelError(f"cannot write the model to {destination}: {error.strerror}") from error
