"""Which Kafka a data folder runs on. Kafka cannot open what a later release formatted, so a folder keeps its own."""

import re
from pathlib import Path

from grantline.errors import UsageError
from grantline.local.jars import KAFKA_VERSION

MARK = "kafka-version"


def is_version(text: str) -> bool:
    """A version becomes part of a path and of Maven's command line."""
    return re.fullmatch(r"[0-9]+\.[0-9]+\.[0-9]+(-\w+)?", text) is not None


def version_of(data: Path, if_new: str = KAFKA_VERSION) -> str:
    mark = data / MARK
    try:
        if not mark.exists():
            return if_new
        version = mark.read_text(errors="replace").strip()
    except OSError as error:
        raise UsageError(f"cannot read {mark}: {error.strerror}") from error
    if not is_version(version):
        raise UsageError(f"{mark} must name the Kafka that made this folder, such as {KAFKA_VERSION}")
    return version


def remember(data: Path, version: str) -> None:
    if not (data / MARK).exists():
        staged = data / f".{MARK}"
        staged.write_text(f"{version}\n")
        staged.replace(data / MARK)
