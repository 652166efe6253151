"""Picks out the sentences that could credit a grant, so that no other costs more than a scan."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grantline.article import Block, Zone
from grantline.errors import Reason, Refusal
from grantline.grants.cues import FUNDING_ZONES
from grantline.grants.sentences import split_sentences
from grantline.readers.scan import Scanner

MAX_FUNDING_CHARACTERS = 1_000_000
# Linking weighs each number against the names around it, so an endless sentence is cut to keep the cost linear.
MAX_SENTENCE_CHARACTERS = 2_000

_DIGIT = re.compile(r"\d")
_NUMBER_LIKE = re.compile(r"\d{5}|[A-Z][-/_ ]?\d{3}|\d{3}[-/_][\dA-Z]|\d[-/_]\d+[-/_]|(?<![\d.])(?!19|20)\d{4}")
_CREDITS = re.compile(
    r"(?:[Ff]unded|[Ff]inanced|[Ss]upported|[Ss]ponsored)(?: \w+){0,2} by\s+(?:the |an? |[A-Z]|grant)"
)
_NO_ROLE = re.compile(
    r" no (?:role|specific|external|fund|involvement|influence)| not (?:receive|involved|necessarily)"
)


class Passage(NamedTuple):
    text: str
    zone: Zone
    previous: str  # the sentence before, in the same zone
    may_hold_number: bool
    may_credit: bool  # a funder, with or without a number


def select_passages(blocks: Iterable[Block], scanner: Scanner) -> list[Passage]:
    passages = list(_passages(blocks, scanner))
    if sum(len(passage.text) for passage in passages) > MAX_FUNDING_CHARACTERS:
        raise Refusal(
            Reason.OVER_LIMIT, f"more than {MAX_FUNDING_CHARACTERS:,} characters of the text speak of funding"
        )
    return passages


def sentences_of(block: Block) -> Iterator[str]:
    for sentence in split_sentences(block.text):
        start = 0
        while len(sentence) - start > MAX_SENTENCE_CHARACTERS:
            middle, limit = start + MAX_SENTENCE_CHARACTERS // 2, start + MAX_SENTENCE_CHARACTERS
            cuts = (sentence.rfind(mark, middle, limit) + len(mark) for mark in ("; ", "), ", ", ", " "))
            cut = next((cut for cut in cuts if cut > middle), limit)
            yield sentence[start:cut].rstrip()
            start = cut
        yield sentence[start:]


def _passages(blocks: Iterable[Block], scanner: Scanner) -> Iterator[Passage]:
    previous, previous_zone = "", None
    # Publishers often print one statement twice, in the metadata and in the notes.
    for block in dict.fromkeys(blocks):
        if block.zone in FUNDING_ZONES:
            previous = previous if block.zone is previous_zone else ""
            for text in sentences_of(block):
                has_digit = _DIGIT.search(text) is not None
                credits = (block.zone is Zone.FUNDING or scanner.matches(text)) and not _NO_ROLE.search(text)
                if has_digit or credits:
                    yield Passage(text, block.zone, previous, has_digit, credits)
                previous = text
            previous_zone = block.zone
        elif block.zone is not Zone.REFERENCES and scanner.matches(block.text):
            yield from _cued_passages(block, scanner)


def _cued_passages(block: Block, scanner: Scanner) -> Iterator[Passage]:
    previous = ""
    for text in sentences_of(block):
        numbered = _NUMBER_LIKE.search(text) is not None and scanner.matches(f"{previous} {text}")
        credits = block.zone is not Zone.DISCLOSURE and _CREDITS.search(text) is not None
        if numbered or credits:
            yield Passage(text, block.zone, previous, numbered, credits)
        previous = text
