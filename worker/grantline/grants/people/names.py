"""Finds the people that a sentence names, in full or by their initials."""

import re
from typing import Final

from grantline.article import Author
from grantline.grants.people.authors import AuthorIndex
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import Sentence, Word
from grantline.records import Recipient

_TITLES: Final = frozenset(
    {"dr", "drs", "prof", "profs", "professor", "mr", "mrs", "ms", "miss", "pi", "pis", "author"}
)
_NO_NAMES: Final = _TITLES | {"the", "this", "we", "both", "phd", "also", "and", "work", "research", "authors", "all"}
_PARTICLES: Final = frozenset(
    {"van", "von", "der", "den", "de", "del", "da", "di", "dos", "du", "la", "le", "ten", "ter"}
)
_BEFORE_THINGS: Final = frozenset({"the", "a", "an"})
_AFTER_OWNERS: Final = frozenset({"lab", "group", Role.AGENCY})  # "the Quellin laboratory"
_JOINERS: Final = frozenset({".", "-", "'"})
# "TJD", "A.-L.T.", "E. A.", "PvdB", "S.McC."
_INITIALS: Final = re.compile(
    # Atomic, or a long name that fails at its end is tried again with every way to divide its small letters.
    r"[A-ZÀ-ÞĀ-Ž](?>[a-z]{0,2}\W{0,3}(?:[a-z]{1,3}\W{0,2}){0,2}[A-ZÀ-ÞĀ-Ž]){1,5}[a-z]{0,2}\.?"
)
_STRANGERS_NAME: Final = re.compile(
    r"(?P<given>(?:[A-ZÀ-Þ][^\W\d_]*[.\s-]+){1,3}?)(?P<surname>(?:[a-z]+\s)*[^\s.]{2,})"
)
_LONGEST_NAME: Final = 12  # words, stops and hyphens


class Person:
    """A person is a span of a sentence that could name one."""

    def __init__(self, first_word: int, stop_word: int, text: str, kind: str, author: Author | None) -> None:
        self.first_word, self.stop_word, self.text = first_word, stop_word, text
        self.kind = kind  # how they are written, and whether that fits an author
        self.author = author  # None when nobody fits, or several do

    @property
    def recipient(self) -> Recipient:
        surname, given_names, orcid = self.author or (None, None, None)
        return Recipient(as_written=self.text, surname=surname, given_names=given_names or None, orcid=orcid)


def find_people(sentence: Sentence, taken: list[bool], authors: AuthorIndex) -> list[Person]:
    """`taken` marks the words of numbers and funders."""
    words = sentence.words
    people: list[Person] = []
    first = 0
    while first < len(words):
        stop = first + 1
        if not taken[first] and _may_be_in_a_name(words[first]):
            stop = _end_of_name(sentence, first, taken)
            is_possible = stop - first <= _LONGEST_NAME and _stands_like_a_person(sentence, first, stop)
            if is_possible and (person := _person(sentence, first, stop, authors)):
                people.append(person)
        first = stop
    return people


def _may_be_in_a_name(word: Word) -> bool:
    return word.capitalized and word.folded != "0" and (word.folded not in _NO_NAMES or "." in word.text)


def _stands_like_a_person(sentence: Sentence, first: int, stop: int) -> bool:
    """Ruling out the rest spares most articles the reading of their byline."""
    before, after = sentence.term(first - 1), sentence.term(stop)
    is_described = before in _BEFORE_THINGS and after not in _AFTER_OWNERS
    is_any_first_word = stop == 1 and sentence.words[0].text.istitle() and after in ("by", "for", ",", "of", "in")
    return not (is_described or is_any_first_word)


def _end_of_name(sentence: Sentence, first: int, taken: list[bool]) -> int:
    words, stop = sentence.words, first + 1
    for index in range(first + 1, min(first + 2 * _LONGEST_NAME, len(words))):
        word = words[index]
        if taken[index] or _starts_other_initials(sentence, first, index):
            break
        if _may_be_in_a_name(word):
            stop = index + 1
        elif word.folded == "." and len(words[index - 1].text) <= 2:
            # The stop of "A.B" is the initial's own, and that after "AB" the sentence's.
            stop = index + 1 if stop == index and len(words[index - 1].text) == 1 else stop
        elif not (word.folded in _JOINERS or word.text in _PARTICLES or (len(word.text) == 1 and word.text in "vd")):
            break
    return stop


def _starts_other_initials(sentence: Sentence, first: int, index: int) -> bool:
    """In "to L.T. J.D.B. was", one sentence has run into the next."""
    text, start = sentence.text, sentence.starts[index]
    if text[start - 2 : start] != ". " or text[start + 1 : start + 2] != "." or text[start + 2 : start + 3] == " ":
        return False
    return sum([letter.isupper() for letter in text[sentence.starts[first] : start]]) > 1


def _person(sentence: Sentence, first: int, stop: int, authors: AuthorIndex) -> Person | None:
    words, text = sentence.words[first:stop], sentence.span_text(first, stop)
    has_title = _follows_a_title(sentence, first)
    is_dotted = "." in text
    if _INITIALS.fullmatch(text):
        if not is_dotted and (words[0].role is Role.ORGANIZATION or text in ("USA", "UK", "US", "EU")):
            return None
        fitting = authors.with_initials(text) or (authors.named(text) if not text.isupper() else [])
        if not fitting and not is_dotted and len(text) > 4:
            return None
        kind = f"initials|{is_dotted}|{min(len(fitting), 2)}"
        return Person(first, stop, text, kind, fitting[0] if len(fitting) == 1 else None)
    if any(word.is_head or word.role is Role.PROJECT or (word.mark == "g" and word.text != "Grant") for word in words):
        return None
    if len(words) == 1 and (text.isupper() or (words[0].role and not has_title)):
        return None
    if fitting := authors.named(text):
        author = fitting[0] if len(fitting) == 1 else Author(fitting[0].surname, "")
        return Person(first, stop, text, f"author|{len(words) > 1 or has_title}", author)
    if any(word.role or (len(word.text) > 3 and word.text.isalpha() and word.text.isupper()) for word in words):
        return None
    if name := _STRANGERS_NAME.fullmatch(text):
        stranger = Author(name["surname"], " ".join(name["given"].split()))
        return Person(first, stop, text, f"stranger|{has_title or is_dotted}", stranger)
    is_a_surname = len(words) == 1 and (has_title or sentence.term(first - 1) == "to")
    return Person(first, stop, text, f"stranger|{has_title}|alone", Author(text, "")) if is_a_surname else None


def _follows_a_title(sentence: Sentence, first: int) -> bool:
    before = first - 1 - (sentence.term(first - 1) in (".", ":"))
    return sentence.term(before) in _TITLES
