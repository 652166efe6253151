"""Where a candidate model differs from the one that serves."""

import hashlib
from dataclasses import dataclass

from grantline.records import Grant, Record

GRANT_RESULTS = ("same", "added", "dropped", "other_funder", "other_status")


def in_shadow_share(article_id: str, share: float) -> bool:
    """The same on every replica, and independent of the audit sample. Raising the share keeps those chosen before."""
    digest = hashlib.blake2b(article_id.encode(), digest_size=4, person=b"shadow").digest()
    return int.from_bytes(digest) < share * 2**32


@dataclass(frozen=True)
class Comparison:
    """How a candidate's grants for one article differ from those that were served."""

    numbers: dict[str, list[str]]  # by each of GRANT_RESULTS that occurs

    @property
    def differences(self) -> dict[str, list[str]]:
        return {result: numbers for result, numbers in self.numbers.items() if result != "same"}


def compare_records(served: Record, shadow: Record) -> Comparison:
    """Confidence is left out: any two models differ in it."""
    before, after = ({grant["canonical"]: grant for grant in record["grants"]} for record in (served, shadow))
    numbers: dict[str, list[str]] = {}
    for award, grant in (after | before).items():
        numbers.setdefault(_compare(before.get(award), after.get(award)), []).append(grant["number"])
    return Comparison(numbers)


def _compare(served: Grant | None, shadow: Grant | None) -> str:
    if served is None:
        return "added"
    if shadow is None:
        return "dropped"
    if _funder(served) != _funder(shadow):
        return "other_funder"
    return "same" if served["status"] == shadow["status"] else "other_status"


def _funder(grant: Grant) -> str | None:
    funder = grant["funder"]
    return (funder["fundref"] or funder["name"]) if funder else None
