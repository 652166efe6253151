"""Finds a document's labels in its sentences, and so says which candidates are right."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from grantline.evaluation.labels import Label, Truth
from grantline.grants.numbers.candidates import Candidate
from grantline.grants.numbers.own_formats import NO_FORMATS, OwnFormats
from grantline.grants.numbers.tags import is_bare_number
from grantline.grants.text.passages import Passage
from grantline.grants.text.spelling import letters_and_digits

_DECIMAL = re.compile(r"\d+\.\d\d?")


class Aligned(NamedTuple):
    """An aligned passage knows which of its candidates are right."""

    passage: Passage
    relevant: bool | None  # whether the sentence holds a grant number; None when the labels cannot tell
    right: dict[Candidate, Label]
    wrong: set[Candidate]  # a candidate in neither teaches nothing


def align(passage: Passage, truth: Truth, formats: OwnFormats = NO_FORMATS) -> Aligned:
    text, candidates = passage.text, formats.candidates(passage)
    labelled = [(span, label) for label in truth.grants for span in occurrences((label.number, *label.also), text)]
    labelled = [(span, label) for span, label in labelled if not any(_within(span, other) for other, _ in labelled)]
    unsure = list(occurrences(truth.ignore, text))
    right: dict[Candidate, Label] = {}
    for (start, end), label in labelled:
        exact = [span for span in candidates if _is_at(span, start, end, text)]
        # Some labels take in a neighbouring word. Those say where a number is, but not where it ends.
        if exact and (is_bare_number(passage.sentence, exact[0]) or exact[0][:2] in formats.spans(passage.sentence)):
            right[exact[0]] = label
        else:
            unsure.append((start, end))
    wrong = {
        candidate
        for candidate in candidates
        if candidate not in right
        and (
            any(map(candidate.overlaps, right))
            or not (truth.partial or any(candidate.start < end and start < candidate.end for start, end in unsure))
        )
    }
    undecided = unsure or (truth.partial and candidates)
    return Aligned(passage, True if labelled else None if undecided else False, right, wrong)


def occurrences(numbers: tuple[str, ...], text: str) -> Iterator[tuple[int, int]]:
    """Where any of the numbers stands, with whatever punctuation. But the 40.7 of a table is not grant 407."""
    bare = letters_and_digits(text) if numbers else ""
    for number in numbers:
        wanted = letters_and_digits(number)
        for found in _pattern(wanted).finditer(text) if wanted and wanted in bare else ():
            if not (number.isdigit() and _DECIMAL.fullmatch(found[0])):
                yield found.span()


@lru_cache(maxsize=256)
def _pattern(number: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\d)" + r"[\W_]{0,3}".join(map(re.escape, number)) + r"(?!\d)", re.IGNORECASE)


def _within(span: tuple[int, int], other: tuple[int, int]) -> bool:
    return span != other and other[0] <= span[0] and span[1] <= other[1]


def _is_at(candidate: Candidate, start: int, end: int, text: str) -> bool:
    """But for a bracket at either end, which `occurrences` does not see."""
    spare = text[candidate.start : start] + text[end : candidate.end]
    return candidate.start <= start and end <= candidate.end and not letters_and_digits(spare)
