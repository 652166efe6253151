"""DataCite's fundingReferences, as a line of JSON an article: a fragment, or the body of `PUT /dois/{id}`."""

from urllib.parse import quote

import orjson

from grantline.exports.deposits.funding import Award, accepted_awards, held_back
from grantline.exports.target import Options, Purpose, Target
from grantline.records import Record


def fragments(_: Options) -> Target:
    return Target("", _fragment, "", Purpose.MERGE)


def update_bodies(_: Options) -> Target:
    return Target("", _update_body, "", Purpose.REPLACE)


def _fragment(record: Record) -> str:
    return _line({"article_id": record["article_id"], "held_back": held_back(record), **_attributes(record)})


def _update_body(record: Record) -> str:
    return _line({"data": {"id": record["article_id"], "type": "dois", "attributes": _attributes(record)}})


def _line(value: dict[str, object]) -> str:
    return orjson.dumps(value, option=orjson.OPT_APPEND_NEWLINE).decode()


def _attributes(record: Record) -> dict[str, object]:
    return {"fundingReferences": [_reference(award) for award in accepted_awards(record)]}


def _reference(award: Award) -> dict[str, str]:
    funder = award.funder
    reference = {"funderName": funder["name"]}
    if funder["fundref"]:
        reference["funderIdentifier"] = f"https://doi.org/{funder['fundref']}"
        reference["funderIdentifierType"] = "Crossref Funder ID"
    elif funder["ror"]:
        reference["funderIdentifier"] = funder["ror"]
        reference["funderIdentifierType"] = "ROR"
    if award.number:
        reference["awardNumber"] = award.number
    if award.doi:
        reference["awardUri"] = f"https://doi.org/{quote(award.doi)}"
    if award.title:
        reference["awardTitle"] = award.title
    return reference
