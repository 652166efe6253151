"""Quotes the place in the text that a finding rests on."""

from typing import Final

from grantline.grants.text.words import Sentence
from grantline.records import Evidence

# Every grant of a sentence quotes it, so a long list would make a record grow with its square.
_LONGEST_WHOLE_SENTENCE: Final = 1_000
_BEFORE: Final = 160
_AFTER: Final = 60


def evidence_of(sentence: Sentence, start: int, end: int) -> Evidence:
    """The whole sentence, or of a very long one the words around the finding, with "…" for the rest."""
    text = sentence.text
    if len(text) > _LONGEST_WHOLE_SENTENCE:
        first, stop = sentence.word_range(start - _BEFORE, end + _AFTER)
        left = max(sentence.starts[first], start - 2 * _BEFORE)
        right = min(sentence.ends[stop - 1], end + 2 * _AFTER)
        opening = "… " if left > 0 else ""
        text = opening + text[left:right] + (" …" if right < len(text) else "")
        start, end = start - left + len(opening), end - left + len(opening)
    return Evidence(sentence=text, start=start, end=end, zone=sentence.zone.value)
