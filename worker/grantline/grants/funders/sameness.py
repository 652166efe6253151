"""Whether two funders are the same, for the finder, for feedback and for training alike."""

from typing import Final

from grantline.grants.funders.directory import Directory, Entry, name_key
from grantline.grants.funders.registries import fundref_id
from grantline.grants.numbers.institutes import INSTITUTES, NIH
from grantline.grants.text.words import stems_of, words_of
from grantline.records import Funder

# For callers without a model: articles name the NIH, and its numbers name one of its institutes.
_NIH_ALONE: Final = Directory(
    [Entry("NIH", NIH, None, "US", None, 1.0, ["nih", name_key("National Institutes of Health")])]
    + [
        Entry(each.name, each.fundref, None, "US", NIH, 1.0, [])
        for each in INSTITUTES.values()
        if each.fundref and "NIH" in each.agency.split()[1:]
    ]
)
# Of all the words in either name. Three of five is too few: the NSF is not China's NSFC.
_SHARED_WORDS: Final = 0.6


def same_funder(one: Funder, other: Funder, directory: Directory = _NIH_ALONE) -> bool:
    """Ids decide where both have one, and else the names. A body and one that it is part of count as the same."""
    if one["fundref"] and other["fundref"]:
        same_ror = one["ror"] is not None and one["ror"] == other["ror"]
        return same_ror or directory.related(one["fundref"], other["fundref"])
    ours, theirs = _entries(one, directory), _entries(other, directory)
    if ours and theirs:
        return any(directory.alike(entry, rival) for entry in ours for rival in theirs)
    return any(_alike(name, rival) for name in _names(one) for rival in _names(other))


def may_repeat(one: Funder, other: Funder, directory: Directory) -> bool:
    """Within one article, a name without an id may be short for one that is printed in full."""
    if one["fundref"] and other["fundref"]:
        return same_funder(one, other, directory)
    stems, other_stems = [stems_of(words_of(each["as_written"] or each["name"])) for each in (one, other)]
    return stems <= other_stems or other_stems <= stems


def given_funder(name: str | None, fundref: str | None, directory: Directory = _NIH_ALONE) -> Funder:
    """The funder of a label or a verdict, ready to be compared."""
    fundref = fundref_id(fundref) or fundref
    entry = directory.get(fundref)
    return Funder(as_written=None, name=name or "", fundref=fundref, ror=entry.ror if entry else None, country=None)


def _entries(funder: Funder, directory: Directory) -> tuple[Entry, ...]:
    entry = directory.get(funder["fundref"])
    return (entry,) if entry else directory.named(name_key(funder["name"].partition("(")[0]))


def _names(funder: Funder) -> list[list[str]]:
    """The stems of "Medical Research Council (MRC)", and those of the name before its bracket."""
    forms = {form for name in (funder["name"], funder["as_written"] or "") for form in (name, name.partition("(")[0])}
    stems = [[word.stem for word in words_of(form) if word.stem] for form in forms]
    return [each for each in stems if each]


def _alike(one: list[str], other: list[str]) -> bool:
    short, long = sorted((one, other), key=len)
    is_acronym = len(long) > 2 and short == ["".join([stem[0] for stem in long])]
    return is_acronym or len(set(one) & set(other)) > _SHARED_WORDS * len(set(one) | set(other))
