"""Concept look-up: whole words, synonyms, longest match first."""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from typing import NamedTuple, Self

from grantline.triage.text import Text, TokenCache, fold, phrase_key


class Concept(NamedTuple):
    """An entry of an ontology or a term list."""

    name: str
    synonyms: tuple[str, ...] = ()


def is_searchable(key: str) -> bool:
    """A lone letter or number would match nearly every article."""
    return len(key) > 1 and not key.isdigit()


class Dictionary:
    """Finds the concepts of one ontology in a text."""

    def __init__(self, phrases: Mapping[str, str]) -> None:
        """`phrases` maps the key of each name and synonym to its concept's name."""
        self.phrases = phrases
        self._alone = TokenCache(self._concept_of)
        self._first_pairs: set[str] = set()
        # For the first three words of a phrase, the most words that any such phrase has.
        self._reach: dict[str, int] = {}
        for phrase, name in phrases.items():
            if not isinstance(name, str):
                raise ValueError(f"the phrase {phrase!r} names no concept")
            words = phrase.split(" ")
            if len(words) > 1:
                self._first_pairs.add(" ".join(words[:2]))
            if len(words) > 2 and len(words) > self._reach.get(opening := " ".join(words[:3]), 0):
                self._reach[opening] = len(words)

    @classmethod
    def of(cls, concepts: Iterable[Concept]) -> Self:
        """Where concepts share a phrase, a name wins over a synonym, and then the first wins."""
        names: dict[str, str] = {}
        synonyms: dict[str, str] = {}
        for concept in concepts:
            names.setdefault(phrase_key(concept.name), concept.name)
            for synonym in concept.synonyms:
                synonyms.setdefault(phrase_key(synonym), concept.name)
        return cls({key: name for key, name in (synonyms | names).items() if is_searchable(key)})

    def find(self, text: Text) -> list[str]:
        """A concept's name for each assigned heading and for each mention in the text."""
        phrases, words = self.phrases, text.words
        # Each word on its own first. The few longer matches then replace what they cover.
        found = list(map(self._alone.__getitem__, text.tokens))
        free = 0
        for start in compress(count(), map(self._first_pairs.__contains__, text.pairs)):
            if start < free:
                continue
            reach = self._reach.get(" ".join(words[start : start + 3]), 2)
            for end in range(min(start + reach, len(words)), start + 1, -1):
                if name := phrases.get(" ".join(words[start:end])):
                    found[start:end] = [name] + [None] * (end - start - 1)
                    free = end
                    break
        return [*filter(None, map(phrases.get, text.heading_keys)), *filter(None, found)]

    def _concept_of(self, token: str) -> str | None:
        return self.phrases.get(token) or self.phrases.get(fold(token))
