"""A record's accepted funding in the one shape that every database has: a funder, and perhaps a number."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from grantline.exports.target import is_accepted, is_deposited
from grantline.grants.text.spelling import tidy
from grantline.records import Funder, Grant, Recipient, Record


class Award(NamedTuple):
    """What one funder gave. A grant with co-funders is an award of each; a funder without a number has no grant."""

    funder: Funder
    grant: Grant | None
    recipients: Sequence[Recipient]

    @property
    def number(self) -> str | None:
        return plain_number(self.grant["number"]) if self.grant else None

    @property
    def doi(self) -> str | None:
        return self.grant.get("doi") if self.grant else None

    @property
    def title(self) -> str | None:
        """As the funder's own list has it."""
        listed = self.grant.get("award") if self.grant else None
        return listed["title"] if listed else None

    @property
    def own_number(self) -> str | None:
        """The number, unless it only repeats the DOI."""
        number = self.number
        return None if number and self.doi and number.lower().endswith(self.doi.lower()) else number

    @property
    def funder_key(self) -> str:
        return self.funder["fundref"] or self.funder["ror"] or self.funder["name"]


def accepted_awards(record: Record) -> list[Award]:
    awards = [
        Award(funder, grant, grant.get("recipients", []))
        for grant in filter(is_deposited, record["grants"])
        for funder in funders_of(grant)
    ]
    awards += (Award(credit, None, credit.get("recipients", [])) for credit in filter(is_accepted, record["funders"]))
    distinct: dict[tuple[str, str | None], Award] = {}
    for award in awards:
        distinct.setdefault((award.funder_key, award.number), award)
    return list(distinct.values())


def funders_of(grant: Grant) -> list[Funder]:
    return [grant["funder"], *grant.get("co_funders", [])] if grant["funder"] else []


def held_back(record: Record) -> int:
    """How many grants, and funders without a number, `accepted_awards` leaves out."""
    return [*map(is_deposited, record["grants"]), *map(is_accepted, record["funders"])].count(False)


def plain_number(number: str) -> str:
    """With plain hyphens and spaces and nothing invisible, since databases match numbers as strings."""
    return "".join(character for character in tidy(number) if unicodedata.category(character) != "Cf")
