"""Whether a person and the model mean the same funder."""

import re
import unicodedata

from grantline.grants.numbers.institutes import INSTITUTES, NIH
from grantline.records import Funder

_SMALL_WORDS = frozenset({"a", "and", "da", "de", "del", "du", "e", "et", "for", "fur", "la", "of", "on", "the", "y"})
_WORD = re.compile(r"\w+")
_BRACKETS = re.compile(r"[()]")
# Of all the words in either name. Three of five is too few: the NSF is not China's NSFC.
_SHARED_WORDS = 0.75
_NIH_NAME = "National Institutes of Health"
_NIH_INSTITUTES = frozenset(entry.fundref for entry in INSTITUTES.values() if "NIH" in entry.agency.split()) - {None}


def same_funder_name(name: str, funder: Funder) -> bool:
    known_as = [funder["name"], funder["as_written"] or ""]
    if funder["fundref"] in _NIH_INSTITUTES:
        known_as.append(_NIH_NAME)
    return any(_alike(ours, theirs) for known in known_as for ours in _forms(known) for theirs in _forms(name))


def same_funder_id(fundref: str, funder: Funder) -> bool:
    """The NIH and one of its institutes agree: articles name the first and numbers name the second."""
    ids = {fundref.rpartition("/")[2], (funder["fundref"] or "").rpartition("/")[2]}
    whole = {f"10.13039/{number}" for number in ids}
    return len(ids) == 1 or (NIH in whole and not whole.isdisjoint(_NIH_INSTITUTES))


def _forms(name: str) -> list[list[str]]:
    """The words of "Medical Research Council (MRC)", and those of the name before its bracket."""
    decomposed = unicodedata.normalize("NFKD", name.casefold())
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter)).replace(".", "")
    forms = {plain, _BRACKETS.split(plain)[0]}
    return [words for form in forms if (words := [word for word in _WORD.findall(form) if word not in _SMALL_WORDS])]


def _alike(first: list[str], second: list[str]) -> bool:
    short, long = sorted((first, second), key=len)
    if len(long) > 2 and short == ["".join(word[0] for word in long)]:
        return True
    ours, theirs = ({word.removesuffix("s") for word in words} for words in (first, second))
    return len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs)
