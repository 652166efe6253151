"""Reads a labelled set: article events, each with its `categories`."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from grantline.errors import Reason, Refusal, UsageError
from grantline.events import parse_event
from grantline.readers import read_article
from grantline.sources import read_rows
from grantline.sources.content_root import read_content
from grantline.triage.fields import Fields, fields_of

Labels = NDArray[np.bool_]


class Example(NamedTuple):
    """An article, and the categories that curators chose it for."""

    fields: Fields
    categories: frozenset[str]
    article_id: str = ""
    judged: frozenset[str] | None = None  # the categories that they had to choose from, if not all

    def is_judged_for(self, category: str) -> bool:
        return self.judged is None or category in self.judged


def read_examples(path: Path, with_full_text: bool, *, labelled: bool = True) -> Iterator[Example]:
    """Stops at the first bad row, because a set with rows left out would give other figures unnoticed."""
    origin = None
    for origin, row in read_rows(path):
        try:
            if isinstance(row, Refusal):
                raise row
            yield _example(row, path.parent, with_full_text, labelled)
        except Refusal as refusal:
            raise UsageError(f"{origin}: {refusal.detail}") from refusal
    if origin is None:
        raise UsageError(f"{path} holds no article")


def _example(row: bytes, folder: Path, with_full_text: bool, labelled: bool) -> Example:
    event = parse_event(row)
    try:
        categories = orjson.loads(row).get("categories", None if labelled else [])
    except orjson.JSONDecodeError as error:
        raise Refusal(Reason.INVALID_EVENT, f"not valid JSON: {error}") from error
    if not isinstance(categories, list) or not all(isinstance(name, str) and name.strip() for name in categories):
        raise Refusal(Reason.INVALID_EVENT, '"categories" must be a list of names, and [] for an article in none')
    content = read_content(folder, event.content_path) if event.content_path else event.content
    article = None if content is None else read_article(content, event.format)
    chosen = frozenset(name.strip() for name in categories)
    return Example(fields_of(event, article, with_full_text), chosen, event.article_id)


def labels_of(examples: Iterable[Example], category: str) -> Labels:
    return np.array([category in example.categories for example in examples], dtype=bool)


def categories_in(examples: Iterable[Example]) -> set[str]:
    return {name for example in examples for name in example.categories}


def fingerprint(examples: Sequence[Example]) -> str:
    """Identifies a set by what was learned from it, wherever the file was."""
    return hashlib.sha256(orjson.dumps([[*each.fields, sorted(each.categories)] for each in examples])).hexdigest()
