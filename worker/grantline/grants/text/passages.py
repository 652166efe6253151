"""Picks out the sentences that could credit a grant, so that no other costs more than a scan."""

import re
from collections.abc import Iterable
from typing import Final

from grantline.article import Block, Zone
from grantline.errors import Reason, Refusal
from grantline.grants.text.cues import ACKNOWLEDGMENTS_SCANNER, FUNDING_ZONES, SCANNER
from grantline.grants.text.sentences import split_sentences
from grantline.grants.text.spelling import has_digit
from grantline.grants.text.words import Sentence

MAX_FUNDING_CHARACTERS: Final = 1_000_000

# It starts at a digit, which lets the search skip all other characters.
_NUMBER_LIKE: Final = re.compile(
    r"""\d(?:
        \d{4} | \d\d[-/_][\dA-Z] | [-/_]\d+[-/_]
        | \d\d(?<=[A-Z]\d{3}) | \d\d(?<=[A-Z][-/_ ]\d{3})  # three digits after a capital
        | \d{3}(?<![\d.]\d{4})(?<!19\d\d|20\d\d)           # four that are no decimals and no year
    )""",
    re.VERBOSE,
)
_CREDITS: Final = re.compile(
    r"(?:(?:unded|inanced|upported|ponsored)(?: \w+){0,2} by|(?:unding|upport)[^.]{0,40} provided by"
    r"|(?:grants?|ship|award|funding|funds|upport) from) (?:the |an? |[A-Z]|grant)|(?:unded|inanced|ponsored) this "
)
_OWN_WORK: Final = re.compile(
    r"\b(?:[Tt]his|[Tt]he(?: present| current)?|[Oo]ur) (?:\w+ )?"
    r"(?:research|study|work|article|paper|project|trial|review|manuscript|analysis|report)\b"
)
_DISCLOSES: Final = (
    "outside the submitted",
    "outside of the submitted",
    "following competing",
    "following conflict",
    "reports grants",
    "reports receiving grants",
    "personal fees",
)
_HAS_A_WORD: Final = re.compile(r"[a-z]{3}")
_NO_ROLE: Final = re.compile(
    r" no (?:role|specific|external|fund|involvement|influence)| not (?:receive|involved|necessarily)"
)


class Passage:
    """A passage is a sentence that could speak of funding."""

    def __init__(self, text: str, block: Block, previous: str, may_hold_number: bool, may_credit: bool) -> None:
        self.text, self.block, self.zone = text, block, _zone(text, block)
        self.previous = previous  # the sentence before, in the same zone
        self.may_hold_number = may_hold_number
        self.may_credit = may_credit  # a funder, with or without a number
        self._sentence: Sentence | None = None

    @property
    def sentence(self) -> Sentence:
        if self._sentence is None:
            self._sentence = Sentence(self.text, self.zone)
        return self._sentence


def select_passages(blocks: Iterable[Block]) -> list[Passage]:
    # Publishers often print one statement twice, in the metadata and in the notes.
    once: dict[tuple[str, Zone], Passage] = {}
    for passage in _passages(list(dict.fromkeys(blocks))):
        once.setdefault((passage.text, Zone.FUNDING if passage.zone in FUNDING_ZONES else passage.zone), passage)
    passages = list(once.values())
    if sum(len(passage.text) for passage in passages) > MAX_FUNDING_CHARACTERS:
        raise Refusal(
            Reason.OVER_LIMIT, f"more than {MAX_FUNDING_CHARACTERS:,} characters of the text speak of funding"
        )
    return passages


def _passages(blocks: list[Block]) -> list[Passage]:
    others = [block for block in blocks if block.zone not in FUNDING_ZONES and block.zone is not Zone.REFERENCES]
    is_cued = iter(SCANNER.match_each([block.text for block in others]))
    passages = []
    previous, previous_zone = "", None
    for block in blocks:
        if block.zone in FUNDING_ZONES:
            previous = previous if block.zone is previous_zone else ""
            texts = split_sentences(block.text)
            cued = [True] * len(texts) if block.zone is Zone.FUNDING else ACKNOWLEDGMENTS_SCANNER.match_each(texts)
            for index, text in enumerate(texts):
                numbered = has_digit(text)
                credits = cued[index] and (not _NO_ROLE.search(text) or _names_a_giver(text))
                if numbered or credits:
                    passages.append(Passage(text, block, previous, numbered, credits))
                # Each item of a list of bare numbers looks back to the name above the list.
                previous = text if _HAS_A_WORD.search(text) else previous
            previous_zone = block.zone
        elif block.zone is not Zone.REFERENCES and next(is_cued):
            passages += _cued_passages(block)
    return passages


def _cued_passages(block: Block) -> list[Passage]:
    passages = []
    texts = split_sentences(block.text)
    cued = SCANNER.match_each(texts) if len(texts) > 1 else [True]
    for index, text in enumerate(texts):
        near_a_cue = cued[index] or (index > 0 and cued[index - 1])
        numbered = near_a_cue and has_digit(text) and _NUMBER_LIKE.search(text) is not None
        credits = (
            cued[index] and _names_a_giver(text) and (block.zone is not Zone.DISCLOSURE or speaks_of_own_work(text))
        )
        if numbered or credits:
            passages.append(Passage(text, block, texts[index - 1] if index else "", numbered, credits))
    return passages


def speaks_of_own_work(sentence: str) -> bool:
    return _OWN_WORK.search(sentence) is not None and "outside" not in sentence


def _names_a_giver(sentence: str) -> bool:
    return (" by " in sentence or " from " in sentence or "ed this " in sentence) and _CREDITS.search(
        sentence
    ) is not None


def _zone(sentence: str, block: Block) -> Zone:
    """A disclosure does not always stand under a heading of its own."""
    return Zone.DISCLOSURE if any(phrase in sentence for phrase in _DISCLOSES) else block.zone
