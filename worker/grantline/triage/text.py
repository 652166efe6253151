"""An article as triage reads it: folded words, in order, and its assigned MeSH headings."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import TypeVar

# A sentence's end is a token too, so that no phrase is matched across it.
BREAK = "."
_TOKEN = re.compile(r"[^\W_]+|\.(?=\s+[A-Z])")
_LONGEST_ACRONYM = 4
_LONGEST_WORD = 60
_CACHED_TOKENS = 50_000

T = TypeVar("T")


class TokenCache(dict[str, T]):
    """Remembers what a function makes of each token. A hit is a plain look-up, which `lru_cache` is not."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, token: str) -> T:
        if len(self) >= _CACHED_TOKENS:
            self.clear()
        value = self._function(token)
        if len(token) <= _LONGEST_WORD:  # not sequence data
            self[token] = value
        return value


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


def fold(token: str) -> str:
    """Lower case, with no accents and no plural ending."""
    word = token[:_LONGEST_WORD].casefold()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "shes")) else word[:-1]


_FOLDED = TokenCache(fold)


def _words(tokens: list[str]) -> list[str]:
    return list(map(_FOLDED.__getitem__, tokens))


def phrase_key(phrase: str) -> str:
    """The form in which a dictionary holds a phrase. An acronym keeps its capitals, so "WAS" is not "was"."""
    tokens = _tokens(phrase)
    if len(tokens) == 1 and tokens[0].isupper() and tokens[0].isalpha() and len(tokens[0]) <= _LONGEST_ACRONYM:
        return tokens[0]
    return " ".join(_words(tokens))


def descriptor(heading: str) -> str:
    """MEDLINE's "*Liver/drug effects" is the descriptor "Liver"."""
    return heading.partition("/")[0].strip(" *")


class Text:
    """An article's words, split once for all dictionaries and features."""

    __slots__ = ("heading_keys", "headings", "pairs", "title_length", "tokens", "words")

    def __init__(self, title: str, abstract: str = "", mesh: Iterable[str] = (), full_text: str = "") -> None:
        in_title = _tokens(title)
        self.title_length = len(in_title)
        self.tokens = [*in_title, BREAK, *_tokens(abstract), BREAK, *_tokens(full_text), BREAK]
        self.words = _words(self.tokens)
        self.pairs = list(map(" ".join, pairwise(self.words)))
        self.headings = list(dict.fromkeys(filter(None, map(descriptor, mesh))))
        self.heading_keys = [phrase_key(heading) for heading in self.headings]
