"""A name as an article gives it, with the words beside it that say whose it is.

In "the Guangxi Department of Science (GDS), China", the mention may be "Department of Science" alone. That is the
query's core, and "Guangxi", "GDS" and "China" are its margin.
"""

import re
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.funders.registry.entry import key_of
from grantline.grants.funders.registry.index import NameIndex
from grantline.grants.funders.registry.roots import root_of
from grantline.grants.text.lexicon import CONNECTIVES, Role
from grantline.grants.text.words import Sentence, Span, Word, words_of

_RARE: Final = 6.5  # the weight of a root that 150 names have
_LEFT_WORDS: Final = 4
_RIGHT_WORDS: Final = 16
_ADDRESS_WORDS: Final = 7
_SEAM: Final = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{3})|(?<=[A-Za-z]{3})(?=\d)")
_JOINERS: Final = frozenset({"-", "/", "'", "s"})
_ENDS_A_MARGIN: Final = frozenset({"and", "&", "to", "0"})
_IN_AN_ADDRESS: Final = CONNECTIVES | {",", "(", ")", "'", "."}
_GOVERNMENT: Final = frozenset({"government", "govt"})
_NOT_A_QUALIFIER: Final = frozenset({Role.SUPPORT, Role.GRANT, Role.LABEL})
_PARTS_A_NAME: Final = frozenset({"(", ")", ",", ";", ":", "/"})
_BEFORE_AN_OWNER: Final = frozenset({"of", "de", "at", "from", "by", "through", "under", "-", *_PARTS_A_NAME})


@mypyc_attr(acyclic=True)
class Term:
    """A term is one word of a query that counts: no small word, punctuation or country."""

    def __init__(self, word: Word, index: NameIndex, in_core: bool, part: int, opens: bool) -> None:
        self.is_acronym = not word.text[1:].islower() and word.text[0].isupper() and len(word.text) > 1
        self.stem = word.stem if self.is_acronym else index.respelt(word.stem)
        self.root = root_of(self.stem)
        self.weight = index.weight(self.root)
        self.is_head = word.is_head
        self.in_core = in_core
        self.part = part  # parts are set off by punctuation
        self.opens = opens  # a name within the name could start here


@mypyc_attr(acyclic=True)
class Part:
    """A part is some of a query's terms, which a name may be compared with."""

    def __init__(self, terms: list[Term]) -> None:
        self.terms = terms
        self.weights = {term.root: term.weight for term in terms}
        self.weight = 0.0
        for weight in self.weights.values():
            self.weight += weight


class Query:
    """A query holds the terms and the countries of a name and its margin."""

    def __init__(self, words: list[Word], core: Span, index: NameIndex) -> None:
        first, stop = core
        self.words: list[Word] = []
        self.key = key_of(words[first:stop])
        self.countries = {word.country for word in words if word.country is not None}
        self.terms: list[Term] = []
        part, opens = 0, True
        for position, word in enumerate(words):
            for piece in _pieces(word, index):
                self.words.append(piece)
                if piece.stem and not piece.country:
                    self.terms.append(Term(piece, index, first <= position < stop, part, opens or position == first))
                    opens = False
            part += word.folded in _PARTS_A_NAME
            opens = opens or word.folded in _BEFORE_AN_OWNER
        self.stems = {term.stem for term in self.terms}
        self.whole = Part(self.terms)
        self.order = {root: place for place, root in enumerate(self.whole.weights)}
        # Most names have no margin or no punctuation. Equal parts are one object, and are compared with a name once.
        core_terms = [term for term in self.terms if term.in_core]
        self.core = self.whole if len(core_terms) == len(self.terms) else Part(core_terms)
        self.parts: list[Part] = []
        for each in range(part + 1):
            if terms := [term for term in self.terms if term.part == each]:
                self.parts.append(self.core if terms == core_terms else Part(terms))
        self.is_distinctive = any(term.weight >= _RARE for term in self.core.terms)


def widened(sentence: Sentence, first: int, stop: int) -> Span:
    """The span with its margin."""
    words, start = sentence.words, first
    while start > max(0, first - _LEFT_WORDS) and (_qualifies(words[start - 1]) or words[start - 1].folded in _JOINERS):
        start -= 1
    limit = min(len(words), stop + _RIGHT_WORDS)
    end = _end_of_phrase(words, stop, limit)
    if sentence.term(end) == "(":
        inside = _end_of_phrase(words, end + 1, limit)
        if inside > end + 1 and sentence.term(inside) in (")", ",", ";"):
            end = _end_of_phrase(words, inside + 1, limit) if sentence.term(inside) == ")" else inside
    if sentence.term(end) == "," and end + 1 < limit and words[end + 1].folded in _GOVERNMENT:
        end = _end_of_phrase(words, end + 1, limit)
    return start, _end_of_address(words, end)


def _pieces(word: Word, index: NameIndex) -> list[Word]:
    """An unknown word may be two that were run together: "KULeuven", "OTKA115854"."""
    if not word.stem or index.has(word.stem):
        return [word]
    pieces = words_of(_SEAM.sub(" ", word.text))
    return pieces if all(piece.folded == "0" or index.has(piece.stem) for piece in pieces[:2]) else [word]


def _qualifies(word: Word) -> bool:
    return word.capitalized and word.folded != "0" and word.role not in _NOT_A_QUALIFIER


def _end_of_phrase(words: list[Word], start: int, limit: int) -> int:
    """After the last of the capitalized words that only small words part from `start`."""
    end = start
    for position in range(start, limit):
        word = words[position]
        if word.folded in _ENDS_A_MARGIN:
            break
        if _qualifies(word):
            end = position + 1
        elif word.folded not in CONNECTIVES and word.folded not in _JOINERS:
            break
    return end


def _end_of_address(words: list[Word], start: int) -> int:
    """After ", Colombo, Sri Lanka". The "Swiss" of ", Swiss Cancer League" belongs to the next funder."""
    for position in range(start, min(len(words), start + _ADDRESS_WORDS)):
        word = words[position]
        if word.country:
            following = words[position + 1 : position + 2]
            if not any(each.capitalized and each.role is not Role.LABEL for each in following):
                return position + 1
        elif word.is_head:
            break
        if word.folded in _ENDS_A_MARGIN or not (word.capitalized or word.folded in _IN_AN_ADDRESS):
            break
    return start
