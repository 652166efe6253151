"""An article as triage reads it: folded words, in order, and its assigned MeSH headings."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from itertools import pairwise

# A sentence's end is a token too, so that no phrase is matched across it.
BREAK = "."
_TOKEN = re.compile(r"[^\W_]+|\.(?=\s+[A-Z])")
_LONGEST_ACRONYM = 4
_LONGEST_WORD = 60

# They may sway a score, but tell a curator nothing.
_FUNCTION_WORDS = """a an and are as at be been but by for from had has have in is it its not of on or our that the
their these this to was we were which with"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(unicodedata.normalize("NFKC", text))


@functools.lru_cache(maxsize=1 << 16)
def fold(token: str) -> str:
    """Lower case, with no accents and no plural ending."""
    word = token.casefold()
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "shes")) else word[:-1]


def _words(tokens: list[str]) -> list[str]:
    # Cut short, so that the cache cannot fill up with sequence data.
    return [fold(token[:_LONGEST_WORD]) for token in tokens]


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
    __slots__ = ("heading_keys", "headings", "pairs", "title_length", "tokens", "words")

    def __init__(self, title: str, abstract: str = "", mesh: Iterable[str] = (), full_text: str = "") -> None:
        in_title = _tokens(title)
        self.title_length = len(in_title)
        self.tokens = [*in_title, BREAK, *_tokens(abstract), BREAK, *_tokens(full_text), BREAK]
        self.words = _words(self.tokens)
        self.pairs = [f"{first} {second}" for first, second in pairwise(self.words)]
        self.headings = list(dict.fromkeys(filter(None, map(descriptor, mesh))))
        self.heading_keys = [phrase_key(heading) for heading in self.headings]
