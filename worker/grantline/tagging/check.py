"""Where an article's funding tags and its text disagree."""

from collections.abc import Iterator
from difflib import get_close_matches
from enum import StrEnum
from typing import NamedTuple

from grantline.article import TaggedAward
from grantline.exports.deposits.funding import funders_of
from grantline.exports.target import is_accepted, is_deposited
from grantline.grants.funders.registry.entry import Entry, identifier_of
from grantline.records import Evidence, Grant
from grantline.tagging.comparison import Comparison, has_id
from grantline.tagging.numbers import numbers_in, occurs

_LIKE_A_TYPO = 0.8
_MOST_CANDIDATES = 3


class Kind(StrEnum):
    """What is amiss. Pipelines filter by these names."""

    UNTAGGED = "untagged"
    NOT_IN_TEXT = "not-in-text"
    SEVERAL_NUMBERS = "several-numbers"
    OTHER_FUNDER = "other-funder"
    MISSING_ID = "missing-id"
    RETIRED_ID = "retired-id"
    WRONG_ID = "wrong-id"


class Finding(NamedTuple):
    """One thing for a production editor to look at."""

    kind: Kind
    number: str | None
    funder: str | None
    detail: str
    evidence: Evidence | None = None

    def __str__(self) -> str:
        return f"{self.kind}: {', '.join(filter(None, (self.number, self.funder)))}: {self.detail}"


def findings(tags: list[TaggedAward], plain_text: str, comparison: Comparison) -> list[Finding]:
    tagged = [grant for tag in tags for grant in comparison.grants_of(tag)]
    untagged = [grant for grant in comparison.answer["grants"] if grant not in tagged]
    found = list(map(_untagged, untagged))
    for tag in tags:
        found += _of_numbers(tag, plain_text, untagged, comparison)
        found += _of_pairing(tag, comparison)
    for source in dict.fromkeys(tag._replace(award_id=None) for tag in tags):
        found += _of_id(source, comparison)
    return list({str(finding): finding for finding in found}.values())


def _untagged(grant: Grant) -> Finding:
    doubt = "" if is_accepted(grant) else f"; in review: {grant.get('reason')}"
    funder = grant["funder"]["name"] if grant["funder"] else None
    return Finding(Kind.UNTAGGED, grant["number"], funder, f"in the text, but in no tag{doubt}", grant["evidence"])


def _of_numbers(tag: TaggedAward, plain_text: str, untagged: list[Grant], comparison: Comparison) -> Iterator[Finding]:
    numbers = numbers_in(tag.award_id)
    if len(numbers) > 1:
        yield Finding(Kind.SEVERAL_NUMBERS, tag.award_id, tag.funder_name, "one tag holds several numbers")
    for number in numbers:
        grants = comparison.grants_of(tag._replace(award_id=number))
        if all(grant["found_in"] == "tags" for grant in grants) and not occurs(number, plain_text):
            alike = get_close_matches(number, [grant["number"] for grant in untagged], n=1, cutoff=_LIKE_A_TYPO)
            hint = f", which has {alike[0]}" if alike else ""
            yield Finding(Kind.NOT_IN_TEXT, number, tag.funder_name, f"tagged, but not in the text{hint}")


def _of_pairing(tag: TaggedAward, comparison: Comparison) -> Iterator[Finding]:
    grants = comparison.grants_of(tag)
    if not (comparison.is_at_odds(tag) and (sure := next(filter(is_deposited, grants), None))):
        return
    if not comparison.may_be_scheme(tag, sure["evidence"]["sentence"] if sure["evidence"] else ""):
        detail = f"the text gives this number to {funders_of(sure)[0]['name']}"
        yield Finding(Kind.OTHER_FUNDER, tag.award_id, tag.funder_name or tag.funder_id, detail, sure["evidence"])


def _of_id(source: TaggedAward, comparison: Comparison) -> Iterator[Finding]:
    known, name = comparison.known, source.funder_name
    named, identified = comparison.body_named(source), known.get(source.funder_id)
    candidates = [named] if named else comparison.namesakes(source)
    meant = ("is " if named else "may be ") + " or ".join(map(_described, candidates[:_MOST_CANDIDATES]))
    if not has_id(source):
        if any(entry.fundref or entry.ror for entry in candidates):
            yield Finding(Kind.MISSING_ID, None, name, f"no funder id; the funder {meant}")
    elif identified and candidates and not any(known.alike(identified, entry) for entry in candidates):
        yield Finding(Kind.WRONG_ID, None, name, f"the id is that of {_described(identified)}; the funder {meant}")
    elif identified and identified.retired:
        successor = known.successor(identified)
        advice = f"its successor is {_described(successor)}" if successor else "the registry names no successor"
        yield Finding(Kind.RETIRED_ID, None, name, f"{identifier_of(identified)} is retired; {advice}")


def _described(entry: Entry) -> str:
    return f"{entry.name} ({', '.join(filter(None, (entry.country, entry.fundref or entry.ror)))})"
