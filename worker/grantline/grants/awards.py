"""Gathers an article's claims into awards: one for each grant, however often or however it is spelt."""

import re
from typing import Final, NamedTuple

from grantline.article import Zone
from grantline.grants.claims import Claim
from grantline.grants.funders.directory import Directory
from grantline.grants.spelling import count_digits, digits_of
from grantline.grants.words import stems_of, words_of
from grantline.records import Funder

_LEADING_LETTERS: Final = re.compile(r"\D*")
_DISTINCTIVE_DIGITS: Final = 4
_MOST_NAMESAKES: Final = 20  # awards with the same digits to compare with, which keeps the cost linear
_WELLCOME_SERIAL: Final = re.compile(r"\d{6}(?=/[A-Z]/)")
_SURE_ENOUGH: Final = 2.5  # log-odds; of claims this sure, the first one speaks


class Award(NamedTuple):
    claim: Claim  # the one that speaks for the award
    funder: Funder | None
    in_text: bool
    in_tags: bool
    tags_agree: bool | None  # on the funder; None unless both the text and the tags name one


def gather_awards(claims: list[Claim], directory: Directory) -> list[Award]:
    groups: list[list[Claim]] = []
    by_digits: dict[str, list[list[Claim]]] = {}
    for claim in claims:
        keys = dict.fromkeys([digits_of(spelling) for spelling in (*claim.spellings, _serial(claim))])
        nearby = [group for key in keys for group in by_digits.get(key, [])[-_MOST_NAMESAKES:]]
        group = next((group for group in nearby if _same_award(claim, group[0], directory)), None)
        if group is None:
            groups.append(group := [])
            for key in keys:
                by_digits.setdefault(key, []).append(group)
        group.append(claim)
    return [_award(group, directory) for group in groups]


def same_funder(one: Funder, other: Funder, directory: Directory) -> bool:
    if one["fundref"] and other["fundref"]:
        same_ror = one["ror"] is not None and one["ror"] == other["ror"]
        return same_ror or directory.related(one["fundref"], other["fundref"])
    stems, other_stems = [stems_of(words_of(each["as_written"] or each["name"])) for each in (one, other)]
    return stems <= other_stems or other_stems <= stems


def _serial(claim: Claim) -> str:
    found = _WELLCOME_SERIAL.match(claim.canonical)
    return found[0] if found else claim.canonical


def _same_award(one: Claim, other: Claim, directory: Directory) -> bool:
    # A K99 and its R00 share a serial number, and are two awards.
    if len({claim.number.nih["activity"] for claim in (one, other) if claim.number.nih} - {None}) > 1:
        return False
    spellings, other_spellings = one.spellings, other.spellings
    if any(spelling in other_spellings for spelling in spellings):
        return True
    if (
        one.funder
        and other.funder
        and one.funder["fundref"]
        and other.funder["fundref"]
        and not same_funder(one.funder, other.funder, directory)
    ):
        return False
    if _serial(one) == other.canonical or _serial(other) == one.canonical:
        return True
    return any(_same_but_for_a_prefix(a, b) for a in spellings for b in other_spellings)


def _same_but_for_a_prefix(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    prefix = long.removesuffix(short)
    distinctive = count_digits(short) >= _DISTINCTIVE_DIGITS
    return distinctive and _LEADING_LETTERS.fullmatch(prefix) is not None


def _award(group: list[Claim], directory: Directory) -> Award:
    written = max([claim for claim in group if claim.link], key=_merit, default=None)
    tagged = max([claim for claim in group if not claim.link], key=_merit, default=None)
    if written is None or tagged is None:
        claim = written or tagged or group[0]
        return Award(claim, claim.funder, written is not None, tagged is not None, None)
    if written.funder is None or tagged.funder is None:
        return Award(written, written.funder or tagged.funder, True, True, None)
    agree = same_funder(written.funder, tagged.funder, directory)
    funder = written.funder
    if agree and not funder["fundref"] and tagged.funder["fundref"]:
        funder = {**tagged.funder, "as_written": funder["as_written"]}
    return Award(written, funder, True, True, agree)


def _merit(claim: Claim) -> tuple[bool, bool, float]:
    doubt = min(claim.number.log_odds, claim.link_log_odds, _SURE_ENOUGH)
    return claim.number.sentence.zone is not Zone.DISCLOSURE, claim.funder is not None, doubt
