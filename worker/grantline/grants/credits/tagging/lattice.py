"""Every span that the tagger could call a funder's name."""

from typing import Final

from mypy_extensions import mypyc_attr

from grantline.grants.credits.context import CreditContext
from grantline.grants.credits.tagging.features import SpanFeatures, build_features
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.spans import MAX_NAME_WORDS
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Span, Word

_MOST_IN_LOWER_CASE: Final = 3  # words in a row
_IN_NO_NAME: Final = frozenset(
    {"(", ")", ";", ":", '"', "“", "”", "url", "by", "from", "through", "as", "this", "that", "we", "which", "who"}
    | {"is", "are", "was", "were", "has", "have", "supported", "funded"}
    | {"thank", "thanks", "acknowledge", "acknowledges"}
)


@mypyc_attr(acyclic=True)
class Edge:
    """An edge is a span, counted from its lattice's first word, with the features that it has as a whole."""

    def __init__(self, first: int, stop: int, parts: list[Features]) -> None:
        self.first, self.stop, self.parts = first, stop, parts


@mypyc_attr(acyclic=True)
class Lattice:
    """A lattice covers a run of words that no name reaches out of. Its edges are in the order of their first words."""

    def __init__(self, run: Span, words: list[Word], features: SpanFeatures, known: KnowledgeBase) -> None:
        self.first_word, end = run
        # For each word, its features in each part that it could play.
        self.opening: list[list[Features]] = []
        self.inside: list[list[Features]] = []
        self.closing: list[list[Features]] = []
        self.edges: list[Edge] = []
        setting = features.setting(self.first_word)
        for index in range(self.first_word, end):
            opens = _may_open(words[index]) and not features.is_amid_a_name(index)
            closes = bool(words[index].stem) and not features.is_amid_a_name(index + 1)
            if (
                opens
                and index > self.first_word
                and not words[index - 1].capitalized
                and words[index - 1].folded != "-"
            ):
                setting = features.setting(index)
            self.opening.append([setting, features.opening(index)] if opens else [])
            self.inside.append([features.inside(index, known)])
            self.closing.append([features.closing(index)] if closes else [])
        for position, parts in enumerate(self.opening):
            if parts:
                self._add_edges(self.first_word + position, end, words, features, known)

    def _add_edges(self, first: int, end: int, words: list[Word], features: SpanFeatures, known: KnowledgeBase) -> None:
        hashed_name, heads, commas, ands = 0, 0, 0, 0
        for stop in range(first + 1, min(end, first + MAX_NAME_WORDS) + 1):
            word = words[stop - 1]
            heads, commas, ands = heads + word.is_head, commas + (word.mark == ","), ands + (word.mark == "a")
            hashed_name += word.stem_hash
            if self.closing[stop - 1 - self.first_word]:
                parts = build_features(stop - first, heads, commas, ands)
                if named := features.name(first, stop, known.find(hashed_name)):
                    parts.append(named)
                self.edges.append(Edge(first - self.first_word, stop - self.first_word, parts))


def lattices(context: CreditContext, known: KnowledgeBase) -> list[Lattice]:
    words, features = context.sentence.words, SpanFeatures(context)
    runs = [run for run in _runs(context) if any(_could_name(word) for word in words[run[0] : run[1]])]
    return [Lattice(run, words, features, known) for run in runs]


def _runs(context: CreditContext) -> list[Span]:
    """Each starts at a capital, and holds no part of a number or of a number's funder."""
    runs: list[Span] = []
    is_open, in_lower_case = False, 0
    for index, word in enumerate(context.sentence.words):
        if context.sketch[index] in "NL" or (word.folded in _IN_NO_NAME and not word.text.isupper()):  # the WHO
            is_open = False
        elif _may_open(word):
            runs.append((runs.pop()[0] if is_open else index, index + 1))
            is_open, in_lower_case = True, 0
        elif is_open and word.stem:
            in_lower_case += 1
            is_open = in_lower_case <= _MOST_IN_LOWER_CASE
            if is_open:
                runs[-1] = (runs[-1][0], index + 1)
    return runs


def _could_name(word: Word) -> bool:
    """Not so initials, or the "Funding" and "Grant No" that many statements have."""
    return (
        len(word.text) > 1
        and "." not in word.text
        and word.mark not in "sg"
        and word.role is not Role.LABEL
        and _may_open(word)
    )


def _may_open(word: Word) -> bool:
    """As "3M" and "eLife" do, too. "United" counts for nothing in a name's key, and yet it opens many."""
    return (bool(word.stem) or word.text == "United") and (word.capitalized or word.text != word.text.lower())
