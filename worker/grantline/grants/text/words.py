"""A sentence as words. All that depends on a word alone is worked out once and remembered."""

import re
import unicodedata
from bisect import bisect_right
from typing import Final

from mypy_extensions import mypyc_attr

from grantline.article import Zone
from grantline.grants.scoring.flat_map import short_hash
from grantline.grants.scoring.memo import Memo
from grantline.grants.text.countries import COUNTRY_OF_WORD
from grantline.grants.text.lexicon import CONNECTIVES, Role, role_of
from grantline.grants.text.scripts import (
    ENGLISH_OF,
    UNSPACED,
    UNSPACED_TOKEN,
    is_unspaced,
    may_be_in_a_name,
    without_case_ending,
)
from grantline.grants.text.spelling import DASHES

SUPERSCRIPTS: Final = "¹²³⁰⁴-⁹"  # footnote marks
ADDRESS: Final = r"(?:https?://|www\.)[^\s,;()\[\]]*"
_TOKEN: Final = re.compile(
    rf"{ADDRESS}|(?:[A-Z]\.){{2,}}(?:[A-Z]\b)?|[^\W_{UNSPACED}{SUPERSCRIPTS}]+|(?=[{UNSPACED}])(?:{UNSPACED_TOKEN})|\S"
)
_PUNCTUATION: Final = {
    "[": "(",
    "{": "(",
    "]": ")",
    "}": ")",
    "’": "'",
    "、": ",",
    "。": ".",
    "【": "(",
    "】": ")",
    "「": '"',
    "」": '"',
    "|": ":",
    **dict.fromkeys(DASHES, "-"),
}
# Spellings that authors swap freely in a funder's name.
_NAME_STEMS: Final = {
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
_MARKS: Final = {
    **{mark: mark for mark in "(),;"},
    **dict.fromkeys((Role.LABEL, Role.COUNTRY, "the", "a", "an", "s"), "_"),
    **dict.fromkeys(("by", "from", "por", "pela", "pelo", "par", "durch", "vom", "dal", "dalla", "przez"), "b"),
    **dict.fromkeys(("and", "&", "y", "e", "et", "und", "sowie", "oraz", "и"), "a"),
    **dict.fromkeys(("of", "de", "del", "da", "do", "du", "della", "der", "des"), "o"),
    **dict.fromkeys(("la", "el", "le", "l", "die", "das"), "_"),
    **dict.fromkeys(("under", "through", "within", "via", "with", "in"), "u"),
    **{"to": "t", Role.GRANT: "g", Role.PROJECT: "p", Role.SUPPORT: "s"},
}
LOOSE_STEMS: Final = frozenset(_NAME_STEMS.values())
_NOT_IN_NAME_KEYS: Final = CONNECTIVES | {"people", "republic", "united", "pr", "inc", "ltd"}

Span = tuple[int, int]  # a first word, and the one after the last


@mypyc_attr(acyclic=True)
class Word:
    """A word holds all that can be said of a token without its sentence."""

    def __init__(self, text: str) -> None:
        english = ENGLISH_OF.get(text)
        spelt = english or _spelling(text)
        self.text = text
        # Lower case, no accents; every token with a digit is "0".
        self.folded = folded = "0" if any(letter.isdigit() for letter in spelt) else spelt
        self.capitalized = capitalized = may_be_in_a_name(text) if is_unspaced(text) else text[0].isupper()
        country = COUNTRY_OF_WORD.get(folded) if text[0].isupper() else None
        self.country: str | None = country
        self.role = role = Role.COUNTRY if country else Role.NONE if folded == "0" else role_of(folded)
        self.is_head = role is Role.AGENCY or role is Role.ORGANIZATION  # it makes a name an organization's
        self.term = str(role) or folded
        # As it stands in a name's key; empty when it does not count.
        self.stem = stem = _name_stem(text, spelt)
        self.stem_hash = short_hash(stem)  # summed over a name's words, it finds the name whatever their order
        # Its letter in a sketch of the sentence.
        self.mark = _MARKS.get(role or folded) or ("X" if capitalized else "x" if text[0].isalnum() else "_")


def _new_word(text: str) -> Word:
    if len(text) > 4 and text.startswith(("http:", "https:", "www.")):
        address = Word("url")
        address.stem_hash, address.mark = 1, "_"  # part of no name and of no sketch
        return address
    return Word(text)


_WORDS: Final = Memo(_new_word, 1 << 15)


def word(text: str) -> Word:
    return _WORDS.get(text)


def words_of(text: str) -> list[Word]:
    return Sentence(text, Zone.BODY).words


def stems_of(words: list[Word]) -> set[str]:
    return {each.stem for each in words if each.stem}


def _spelling(text: str) -> str:
    spelt = (text if text.isascii() else _without_accents(text)).lower()
    spelt = spelt.replace(".", "") or spelt
    if not spelt.isascii():
        spelt = unicodedata.normalize("NFC", spelt)
    return _PUNCTUATION.get(spelt, spelt)


def _without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def _name_stem(text: str, spelt: str) -> str:
    # Authors name a Chinese fund, and registries the committee (委员会) or the body (会) that runs it.
    if spelt in _NOT_IN_NAME_KEYS or not text[0].isalnum() or text == "委员会":
        return ""
    if text in ENGLISH_OF:
        return text.rstrip("会會")
    if not spelt.isascii():
        spelt = without_case_ending(spelt)
    if spelt in COUNTRY_OF_WORD:
        return f"@{COUNTRY_OF_WORD[spelt]}"
    singular = spelt[:-1] if len(spelt) > 6 and spelt.endswith("s") else spelt
    return _NAME_STEMS.get(singular, singular)


def is_plain(text: str) -> bool:
    """Such a text is one token, and one piece of a number."""
    return text.isascii() and text.isalnum()


class Sentence:
    """A sentence holds its words, and where each starts and ends in its text."""

    def __init__(self, text: str, zone: Zone) -> None:
        self.text = text
        self.zone = zone
        self.words: list[Word] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self._vocabulary: set[str] | None = None
        position = 0
        for chunk in text.split(" "):
            if is_plain(chunk):  # most are, and are spared the search
                self._add(chunk, position)
            elif (bare := chunk.lstrip("([").rstrip(",;:.)]")) != "www" and is_plain(bare):
                start = chunk.find(bare)
                for place in range(start):
                    self._add(chunk[place], position + place)
                self._add(bare, position + start)
                for place in range(start + len(bare), len(chunk)):
                    self._add(chunk[place], position + place)
            else:
                end = 0
                for token in _TOKEN.findall(chunk):
                    start = chunk.find(token, end)
                    end = start + len(token)
                    self._add(token, position + start)
            position += len(chunk) + 1

    def _add(self, token: str, start: int) -> None:
        self.words.append(word(token))
        self.starts.append(start)
        self.ends.append(start + len(token))

    @property
    def vocabulary(self) -> set[str]:
        """Its words, folded, and their roles."""
        if self._vocabulary is None:
            self._vocabulary = {each.folded for each in self.words}
            self._vocabulary.update([each.term for each in self.words if each.role is not Role.NONE])
        return self._vocabulary

    def has(self, role: Role) -> bool:
        return role in self.vocabulary

    def word_range(self, start: int, end: int) -> tuple[int, int]:
        """The first word and the one after the last that a span of characters touches."""
        return bisect_right(self.ends, start), bisect_right(self.starts, end - 1)

    def span_text(self, first: int, stop: int) -> str:
        return self.text[self.starts[first] : self.ends[stop - 1]]

    def term(self, index: int) -> str:
        return self.words[index].term if 0 <= index < len(self.words) else "<edge>"
