"""Concept look-up: whole words, synonyms, longest match first."""

from collections.abc import Iterable, Mapping
from itertools import compress, count
from typing import NamedTuple, Self

from grantline.triage.text import Text, fold, phrase_key


class Concept(NamedTuple):
    name: str
    synonyms: tuple[str, ...] = ()


def is_searchable(key: str) -> bool:
    """A lone letter or number would match nearly every article."""
    return len(key) > 1 and not key.isdigit()


class Dictionary:
    def __init__(self, phrases: Mapping[str, str]) -> None:
        """`phrases` maps the key of each name and synonym to its concept's name."""
        self.phrases = phrases
        self._first_words: set[str] = set()
        # For the first two words of a phrase, the most words that any such phrase has.
        self._reach: dict[str, int] = {}
        for phrase, name in phrases.items():
            if not isinstance(name, str):
                raise ValueError(f"the phrase {phrase!r} names no concept")
            words = phrase.split(" ")
            self._first_words.add(fold(phrase) if phrase.isupper() else words[0])
            if len(words) > 1 and len(words) > self._reach.get(pair := f"{words[0]} {words[1]}", 0):
                self._reach[pair] = len(words)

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
        found = [phrases[key] for key in text.heading_keys if key in phrases]
        free = 0
        for start in compress(count(), map(self._first_words.__contains__, words[:-1])):
            if start < free:
                continue
            for end in range(start + self._reach.get(text.pairs[start], 0), start + 1, -1):
                if name := phrases.get(" ".join(words[start:end])):
                    free = end
                    break
            else:
                name = phrases.get(text.tokens[start]) or phrases.get(words[start])
            if name:
                found.append(name)
        return found
