"""Splits a set of articles into a part to tune on and a part to measure on."""

import hashlib
import lzma
from collections.abc import Iterator
from pathlib import Path

import orjson

PARTS = ("tuning", "held-out")


def articles(path: Path, part: str) -> Iterator[tuple[str, str]]:
    """The id and the content of each article in one half, chosen by the hash of its id, or in "all"."""
    with lzma.open(path) as lines:
        for row in map(orjson.loads, lines):
            if part in ("all", PARTS[hashlib.sha256(row["article_id"].encode()).digest()[0] % 2]):
                yield row["article_id"], row["content"]
