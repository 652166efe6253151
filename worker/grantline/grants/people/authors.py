"""Says which author a name or a set of initials stands for."""

import re
from typing import Final

from grantline.article import Author, Byline
from grantline.grants.text.words import word

_NAME_PART: Final = re.compile(r"[^\W\d_]+")
_INITIAL: Final = re.compile(r"[^\W\d_][a-zß-ÿ]*")
_LONGEST_RUN_OF_INITIALS: Final = 3

# How closely initials fit an author. Only the authors who fit best count.
_NOT_AT_ALL: Final = 0
_LOOSELY: Final = 1  # with a middle name more or less, or with the surname first
_EXACTLY: Final = 2


class AuthorName:
    """An author's name in parts, without case or accents."""

    def __init__(self, author: Author) -> None:
        self.author = author
        self.given, self.surname = name_parts(author.given_names), name_parts(author.surname)
        self.parts = self.given + self.surname


class AuthorIndex:
    """The index reads an article's byline only when a sentence first seems to name a person."""

    def __init__(self, byline: Byline) -> None:
        self._byline = byline
        self._names: list[AuthorName] | None = None

    @property
    def names(self) -> list[AuthorName]:
        if self._names is None:
            self._names = [AuthorName(author) for author in self._byline.authors]
        return self._names

    def with_initials(self, text: str) -> list[Author]:
        """For "M.Q.", "A-LT", "PvdB", and "SMi" where two authors are SM."""
        initials = [_folded(each) for each in _INITIAL.findall(text)]
        letters = list("".join(initials))
        best = _LOOSELY
        fitting: list[Author] = []
        for name in self.names:
            fit = _NOT_AT_ALL
            if any(part[0] == letters[0] for part in name.parts):
                fit = max(_fit(initials, name), _fit(letters, name)) if initials != letters else _fit(letters, name)
            if fit > best:
                best, fitting = fit, []
            if fit == best:
                fitting.append(name.author)
        return fitting

    def named(self, text: str) -> list[Author]:
        """For "Quellin", "M. Quellin", "Mara Quellin" and "Quellin M"."""
        parts = name_parts(text)
        joined = "".join(parts)
        exact = [name.author for name in self.names if joined in _whole_names(name)]
        return exact or [name.author for name in self.names if _is_called(name, parts)]


def name_parts(name: str) -> list[str]:
    """Run-together initials, as in "Peter JM", are parts of their own."""
    parts: list[str] = []
    for part in [name] if name.isascii() and name.isalpha() else _NAME_PART.findall(name):
        are_initials = part.isupper() and len(part) <= _LONGEST_RUN_OF_INITIALS
        parts += list(_folded(part)) if are_initials else [_folded(part)]
    return parts


def _folded(letters: str) -> str:
    """Most names come once, and are not worth a `Word`."""
    return letters.lower() if letters.isascii() else word(letters).folded


def _whole_names(name: AuthorName) -> tuple[str, str]:
    return "".join(name.parts), "".join(name.surname + name.given)


def _is_called(name: AuthorName, parts: list[str]) -> bool:
    """By a surname, or one half of a double one, and by no first name that is another's."""
    surname = [part for part in name.surname if len(part) > 2 or len(name.surname) == 1]
    if not any(part in surname for part in parts):
        return False
    others = [part for part in parts if part not in name.surname]
    if not others or not name.given:
        return True
    return any(part.startswith(others[0]) or others[0].startswith(part) for part in name.given)


def _fit(initials: list[str], name: AuthorName) -> int:
    given, surname = name.given, name.surname
    if len(initials) < 2 or not given or not surname:
        return _NOT_AT_ALL
    if len(initials) == len(name.parts) and _in_order(initials, name.parts):
        return _EXACTLY
    if given[0].startswith(initials[0]):
        ends_in_surname = any(_opens_surname(initials, part) for part in surname)
        # "X.-Q.S." for Xiaoqing Sun, and "JMS" for a Jane Smith whose byline leaves out her middle name.
        adds_a_name = len(given) == 1 and len(initials) <= len(name.parts) + 1 and _in_order(name.parts, initials)
        if ends_in_surname and (_in_order(initials[1:-1], name.parts[1:]) or adds_a_name):
            return _LOOSELY
    return _NOT_AT_ALL


def _opens_surname(initials: list[str], part: str) -> bool:
    return part.startswith(initials[-1])


def _in_order(some: list[str], others: list[str]) -> bool:
    """Whether each of `some` opens, or is opened by, one of `others`, in the same order."""
    matched = 0
    for other in others:
        if matched < len(some) and (other.startswith(some[matched]) or some[matched].startswith(other)):
            matched += 1
    return matched == len(some)
