"""From what each sentence claims to what the article does."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from grantline.article import Zone
from grantline.databanks.claims import Claim
from grantline.databanks.shapes import Mention

# With more trials than this, the article is a review, and "the trial was approved…" is said of other people's.
_MOST_OWN_TRIALS = 5
# With more sentences than this that each say where a GEO series is available, the article reuses them.
_MOST_OWN_SERIES_SENTENCES = 2
# Sequence banks number one submission consecutively, so a near neighbour of a deposited accession is the article's too.
_SUBMISSION_REACH = 30
_SERIAL = re.compile(r"([A-Z]+)(\d+)")


class Judged(NamedTuple):
    claim: Claim
    mention: Mention
    sentence: str
    zone: Zone


def choose_own(mentions: Iterable[Judged]) -> list[Judged]:
    """For each accession that is the article's own, the mention that says so best."""
    best: dict[str, Judged] = {}
    for judged in mentions:
        key = judged.mention.accession.partition(".v")[0]  # dbGaP's, with its version or without
        if key not in best or judged.claim > best[key].claim:
            best[key] = judged
    found = best.values()
    doubted = _doubted_databanks(list(found))
    deposited = {_serial(each.mention) for each in found if each.claim is Claim.STATED}
    return [
        each
        for each in found
        if each.claim is Claim.STATED
        or (each.claim is Claim.LIKELY and each.mention.shape.name not in doubted)
        or _has_neighbour(each.mention, deposited)
    ]


def _doubted_databanks(found: list[Judged]) -> set[str]:
    trials = [each.mention.shape.name for each in found if each.mention.shape.is_trial]
    series = {each.sentence for each in found if each.mention.shape.name == "GEO" and each.claim is Claim.LIKELY}
    doubted = set(trials) if len(trials) > _MOST_OWN_TRIALS else set()
    return doubted | {"GEO"} if len(series) > _MOST_OWN_SERIES_SENTENCES else doubted


def _serial(mention: Mention) -> tuple[str, int] | None:
    parts = _SERIAL.fullmatch(mention.accession) if mention.shape.name in ("GENBANK", "SRA") else None
    return (parts[1], int(parts[2])) if parts else None


def _has_neighbour(mention: Mention, deposited: set[tuple[str, int] | None]) -> bool:
    if not deposited or not (serial := _serial(mention)):
        return False
    prefix, number = serial
    return any((prefix, number + step) in deposited for step in range(-_SUBMISSION_REACH, _SUBMISSION_REACH + 1))
