"""Whether two funders are the same, for the finder, for feedback and for training alike."""

from typing import Final

from grantline.grants.funders.registry.entry import Entry, fundref_id, ordered_key
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase, default_knowledge_base
from grantline.grants.text.words import stems_of, words_of
from grantline.records import Funder

# Of all the words in either name. Three of five is too few: the NSF is not China's NSFC.
_SHARED_WORDS: Final = 0.6


def same_funder(one: Funder, other: Funder, known: KnowledgeBase | None = None) -> bool:
    """Ids decide where both have one, then what is known of the names, and last their words.

    A body and one that it is part of count as the same: articles name the NIH, and its numbers name an institute.
    """
    if any(mine and mine == theirs for mine, theirs in zip(_ids(one), _ids(other), strict=True)):
        return True
    known = known or default_knowledge_base()
    ours, theirs = _entries(one, known), _entries(other, known)
    if (ours and theirs) or (one["fundref"] and other["fundref"]):
        return any(known.alike(entry, rival) for entry in ours for rival in theirs)
    return any(_alike(name, rival) for name in _names(one) for rival in _names(other))


def may_repeat(one: Funder, other: Funder, known: KnowledgeBase) -> bool:
    """Within one article, a name without an id may be short for one that is printed in full."""
    if one["fundref"] and other["fundref"]:
        return same_funder(one, other, known)
    stems, other_stems = [stems_of(words_of(each["as_written"] or each["name"])) for each in (one, other)]
    return stems <= other_stems or other_stems <= stems


def given_funder(name: str | None, fundref: str | None, known: KnowledgeBase | None = None) -> Funder:
    """The funder of a label or a verdict, ready to be compared."""
    fundref = fundref_id(fundref) or fundref
    entry = (known or default_knowledge_base()).get(fundref) if fundref else None
    return Funder(as_written=None, name=name or "", fundref=fundref, ror=entry.ror if entry else None, country=None)


def _ids(funder: Funder) -> tuple[str | None, str | None]:
    return funder["fundref"], funder["ror"]


def _entries(funder: Funder, known: KnowledgeBase) -> tuple[Entry, ...]:
    if identifier := funder["fundref"] or funder["ror"]:
        entry = known.get(identifier)
        return (entry,) if entry else ()
    return known.named(ordered_key(funder["name"].partition("(")[0]))


def _names(funder: Funder) -> list[list[str]]:
    """The stems of "Medical Research Council (MRC)", and those of the name before its bracket."""
    forms = {form for name in (funder["name"], funder["as_written"] or "") for form in (name, name.partition("(")[0])}
    return [stems for form in forms if (stems := ordered_key(form).split())]


def _alike(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    is_acronym = len(long) > 2 and short == ["".join([stem[0] for stem in long])]
    return is_acronym or len(set(one) & set(other)) > _SHARED_WORDS * len(set(one) | set(other))
