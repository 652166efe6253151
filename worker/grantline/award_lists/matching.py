"""Checks a record's grants against the lists. A list can confirm a grant or doubt it, and its silence says nothing."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from math import log

from rapidfuzz.distance import OSA

from grantline.article import Byline
from grantline.award_lists.file import AwardFile
from grantline.award_lists.listing import Listing, NumberKey, may_be_one_person, merged, number_key, person_key
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.funders.sameness import given_funder, same_funder
from grantline.grants.scoring.ranker import probability
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Funder, Grant, Organization

# Log-odds. They are set by judgement and not fitted, since each site has other lists.
_LISTED = 1.0
_DATES_FIT = 0.5
_HELD_BY_AN_AUTHOR = 3.0
_CONTRADICTED = -3.0

_YEARS_TO_PUBLISH = 5  # after an award's end
_SHORTEST_STEM_TO_MEND = 5
_MOST_FUNDERS_REMEMBERED = 1 << 14
_LEAST_CHANCE = 0.0001  # a confidence has four decimals
_PADDING = re.compile(r"(?<=^[A-Z]{2})0+")
_ACTIVITY = re.compile(r"^\d?[A-Z]\w\d(?=[A-Z]{2}\d)")


class AwardLists:
    """The lists in use. They answer as one, whichever files they came in."""

    def __init__(self, files: Sequence[AwardFile]) -> None:
        self.files = files
        self.versions = [file.version for file in files]
        self.funders = {name: _listed_funder(name) for file in files for name in file.funders}
        self._issuers: dict[tuple[str | None, str | None, str], frozenset[str]] = {}

    def check(self, grants: list[Grant], byline: Byline, threshold: float) -> None:
        """Gives each grant its `award`, and changes in place what that bears on."""
        check = _ArticleCheck(self, grants, byline, threshold)
        for grant in grants:
            check.weigh(grant)

    def with_stem(self, stem: str) -> list[Listing]:
        return merged(listing for file in self.files for listing in file.with_stem(stem))

    def issuers(self, funder: Funder | None) -> frozenset[str]:
        """The listed funders that it is. A name that could not be linked is not taken for a registered funder's."""
        if funder is None:
            return frozenset()
        key = funder["fundref"], funder["ror"], funder["name"]
        if (issuers := self._issuers.get(key)) is None:
            if len(self._issuers) >= _MOST_FUNDERS_REMEMBERED:
                self._issuers.clear()
            issuers = self._issuers[key] = frozenset(
                name
                for name, listed in self.funders.items()
                if (_has_id(funder) or not _has_id(listed)) and same_funder(funder, listed)
            )
        return issuers


class _ArticleCheck:
    """Weighs the grants of one article. It reads the byline only when a list has something to say."""

    def __init__(self, lists: AwardLists, grants: list[Grant], byline: Byline, threshold: float) -> None:
        self._lists, self._grants, self._byline, self._threshold = lists, grants, byline, threshold

    def weigh(self, grant: Grant) -> None:
        grant["award"] = None
        issuers = self._lists.issuers(grant["funder"])
        if not issuers and grant["status"] == "accepted":
            return
        key = _key_of(grant)
        namesakes = self._lists.with_stem(key.stem)
        fitting = [each for each in namesakes if key.fits(each.detail)]
        own = [each for each in fitting if each.funder in issuers] or self._claim(grant, fitting)
        listing = self._only(own)
        if listing:
            grant["award"] = listing.for_record()
        # In a full list a slip may land on another award, but hardly on one with the same activity code.
        is_vouched_for = any(key.detail and key.detail == each.detail for each in own)
        is_vouched_for = is_vouched_for or any(map(self._is_an_authors, namesakes))
        if issuers and not is_vouched_for and (meant := next(self._near(grant, key, issuers), None)):
            if _doubt(grant, "near_listed_award"):
                grant["suggestion"] = meant.for_record()
        elif listing and self._began_later(listing):
            _doubt(grant, "award_began_later")
        elif listing:
            _complete(grant, key, listing)
            self._confirm(grant, listing)

    def _only(self, listings: list[Listing]) -> Listing | None:
        """Two lists may give one award to a funder and to its parent. The fuller account stands."""
        if len({each.detail for each in listings} - {""}) > 1:
            return None
        return max(listings, key=lambda each: (bool(each.detail), bool(each.title)), default=None)

    def _claim(self, grant: Grant, listings: list[Listing]) -> list[Listing]:
        """An author's award with this very number tells the funder, where the article leaves that in doubt."""
        if grant["status"] == "accepted":
            return []
        held = [each for each in listings if self._is_an_authors(each) and not self._began_later(each)]
        if len(held) != 1:
            return []
        named, listed = grant["funder"], self._lists.funders[held[0].funder]
        if named is None or same_funder(named, listed):
            grant["funder"] = {**listed, "as_written": named["as_written"] if named else None}
            if grant["reason"] == "no_funder":
                grant["reason"] = "uncertain_funder"
            return held
        likeliest = Organization(name=listed["name"], fundref=listed["fundref"], ror=listed["ror"])
        grant["runners_up"] = [likeliest, *(each for each in grant["runners_up"] if each != likeliest)]
        return []

    def _confirm(self, grant: Grant, listing: Listing) -> None:
        weight = _LISTED + _DATES_FIT * self._dates_fit(listing) + _HELD_BY_AN_AUTHOR * self._is_an_authors(listing)
        _shift(grant, weight)
        # That an award exists does not show that it paid for this work.
        if grant["confidence"] >= self._threshold and grant.get("reason") != "in_disclosure":
            grant["status"] = "accepted"
            grant.pop("reason", None)
            grant.pop("runners_up", None)

    def _near(self, grant: Grant, key: NumberKey, issuers: frozenset[str]) -> Iterator[Listing]:
        """The authors' awards that are one slip away, and that the article does not cite as well."""
        if len(key.stem) < _SHORTEST_STEM_TO_MEND:
            return
        # As printed too, since a digit too many changes how an NIH number is parsed.
        spellings = {key.stem, _ACTIVITY.sub("", letters_and_digits(grant["number"]))}
        for funder, stem in self._authors_awards:
            is_near = funder in issuers and any(_is_one_slip(spelling, stem) for spelling in spellings)
            if is_near and stem not in self._cited_stems:
                for listing in self._lists.with_stem(stem):
                    if listing.funder == funder and key.fits(listing.detail) and not self._began_later(listing):
                        yield listing

    def _is_an_authors(self, listing: Listing) -> bool:
        people = [person_key(*person) for person in listing.people]
        return any(may_be_one_person(person, author) for person in people for author in self._authors)

    def _began_later(self, listing: Listing) -> bool:
        return bool(listing.first_year and (year := self._byline.year) and listing.first_year > year)

    def _dates_fit(self, listing: Listing) -> bool:
        if not (listing.first_year and listing.end and (year := self._byline.year)):
            return False
        return listing.first_year <= year <= int(listing.end[:4]) + _YEARS_TO_PUBLISH

    @cached_property
    def _authors(self) -> list[str]:
        return [person_key(author.given_names, author.surname) for author in self._byline.authors]

    @cached_property
    def _authors_awards(self) -> list[tuple[str, str]]:
        named = [author for author in self._authors if author.partition(" ")[2]]
        return [award for file in self._lists.files for author in named for award in file.held_by(author)]

    @cached_property
    def _cited_stems(self) -> set[str]:
        return {_key_of(grant).stem for grant in self._grants}


def _listed_funder(name: str) -> Funder:
    known = default_knowledge_base()
    entry = known.get(name)
    return known.funder(entry, None) if entry else {**given_funder(name, None), "parents": []}


def _has_id(funder: Funder) -> bool:
    return bool(funder["fundref"] or funder["ror"])


def _key_of(grant: Grant) -> NumberKey:
    return number_key(grant["canonical"], grant["nih"])


def _is_one_slip(stem: str, other: str) -> bool:
    """A character wrong, missing or too many, or two swapped. NIH's padding with zeros would hide a missing one."""
    distance = OSA.distance(stem, other, score_cutoff=2)
    if distance == 2 and len(stem) == len(other):
        distance = OSA.distance(_PADDING.sub("", stem), _PADDING.sub("", other))
    return distance == 1


def _complete(grant: Grant, key: NumberKey, listing: Listing) -> None:
    if listing.detail and not key.detail:
        grant["canonical"] = listing.number
        if grant["nih"]:
            grant["nih"] = {**grant["nih"], "activity": listing.detail}


def _doubt(grant: Grant, reason: str) -> bool:
    """False where a doubt that no list can settle stands already."""
    _shift(grant, _CONTRADICTED)
    if grant.get("reason") == "in_disclosure":
        return False
    grant["status"], grant["reason"] = "review", reason
    grant.setdefault("runners_up", [])
    return True


def _shift(grant: Grant, log_odds: float) -> None:
    chance = grant["confidence"]
    odds = max(chance, _LEAST_CHANCE) / max(1 - chance, _LEAST_CHANCE / 2)
    grant["confidence"] = round(probability(log(odds) + log_odds), 4)
