"""A sentence as words. All that depends on a word alone is worked out once and remembered."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from grantline.article import Zone
from grantline.grants.funders.countries import COUNTRY_OF_WORD
from grantline.grants.lexicon import CONNECTIVES, Role, role_of
from grantline.grants.spelling import DASHES

# Chinese and Japanese put no space between a word and a number, so their runs are tokens of their own.
UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
SUPERSCRIPTS = "¹²³⁰⁴-⁹"  # footnote marks
ADDRESS = r"(?:https?://|www\.)[^\s,;()\[\]]*"
_TOKEN = re.compile(rf"({ADDRESS}|(?:[A-Z]\.){{2,}}(?:[A-Z]\b)?|[^\W_{UNSPACED}{SUPERSCRIPTS}]+|[{UNSPACED}]+|\S)")
_PUNCTUATION = {"[": "(", "{": "(", "]": ")", "}": ")", "’": "'", "、": ",", "|": ":", **dict.fromkeys(DASHES, "-")}
# Spellings that authors swap freely in a funder's name.
_NAME_STEMS = {
    "nature": "natural",
    "programme": "program",
    "centre": "center",
    "organisation": "organization",
    "provincial": "province",
    "scientific": "science",
    "technological": "technology",
    "municipal": "municipality",
    "defence": "defense",
}
# "_" marks what a sketch leaves out.
_MARKS = {
    **{mark: mark for mark in "(),;"},
    **dict.fromkeys((Role.LABEL, Role.COUNTRY, "the", "a", "an", "s"), "_"),
    **dict.fromkeys(("by", "from"), "b"),
    **dict.fromkeys(("under", "through", "within", "via", "with", "in"), "u"),
    **{"and": "a", "&": "a", "to": "t", "of": "o", Role.GRANT: "g", Role.PROJECT: "p", Role.SUPPORT: "s"},
}
LOOSE_STEMS = frozenset(_NAME_STEMS.values())
_NOT_IN_NAME_KEYS = CONNECTIVES | {"people", "republic", "united", "pr", "inc", "ltd"}


@dataclass(slots=True)  # Its fields are read thousands of times an article, and slots faster than a tuple's.
class Word:
    text: str
    folded: str  # lower case, no accents; every token with a digit is "0"
    role: Role
    term: str  # its role if it has one, else the folded word
    stem: str  # as it stands in a name's key; empty when it does not count
    stem_hash: int
    capitalized: bool
    country: str | None
    mark: str  # its letter in a sketch of the sentence


# Summed over a name's words, this finds the name whatever their order. It is 0 for "", and lasts for one process.
stem_hash = hash
_WEB_ADDRESS = Word("url", "url", Role.NONE, "url", "url", 1, False, None, "_")


@lru_cache(maxsize=1 << 15)
def word(text: str) -> Word:
    if len(text) > 4 and text.startswith(("http:", "https:", "www.")):
        return _WEB_ADDRESS
    spelt = (text if text.isascii() else _without_accents(text)).lower()
    spelt = unicodedata.normalize("NFC", spelt.replace(".", "") or spelt)
    spelt = _PUNCTUATION.get(spelt, spelt)
    folded = "0" if not spelt.isalpha() and any(map(str.isdigit, spelt)) else spelt
    country = COUNTRY_OF_WORD.get(folded) if text[0].isupper() else None
    role = Role.COUNTRY if country else Role.NONE if folded == "0" else role_of(folded)
    mark = _MARKS.get(role or folded) or ("X" if text[0].isupper() else "x" if text[0].isalnum() else "_")
    stem = _name_stem(spelt) if text[0].isalnum() else ""
    return Word(text, folded, role, str(role) or folded, stem, stem_hash(stem), text[0].isupper(), country, mark)


def words_of(text: str) -> list[Word]:
    return list(map(word, _TOKEN.findall(text)))


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _name_stem(spelt: str) -> str:
    if spelt in _NOT_IN_NAME_KEYS:
        return ""
    if spelt in COUNTRY_OF_WORD:
        return f"@{COUNTRY_OF_WORD[spelt]}"
    singular = spelt[:-1] if len(spelt) > 6 and spelt.endswith("s") else spelt
    return _NAME_STEMS.get(singular, singular)


class Sentence:
    __slots__ = ("ends", "roles", "starts", "text", "words", "zone")

    def __init__(self, text: str, zone: Zone) -> None:
        self.text = text
        self.zone = zone
        gaps_and_tokens = _TOKEN.split(text)
        offsets = list(accumulate(map(len, gaps_and_tokens)))
        self.starts = offsets[:-1:2]
        self.ends = offsets[1::2]
        self.words = list(map(word, gaps_and_tokens[1::2]))
        self.roles = [entry.role for entry in self.words]

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """The first word and the one after the last that a span of characters touches."""
        return bisect_right(self.ends, start), bisect_right(self.starts, end - 1)

    def span_text(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def term(self, index: int) -> str:
        return self.words[index].term if 0 <= index < len(self.words) else "<edge>"
