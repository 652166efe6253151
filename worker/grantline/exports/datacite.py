"""DataCite's fundingReferences, as a line of JSON an article."""

import orjson

from grantline.exports.target import Target, deposited, held_back
from grantline.records import Funder, Grant, Record


def _render(record: Record) -> str:
    references = [_reference(grant, funder) for grant, funder in deposited(record)]
    entry = {
        "article_id": record["article_id"],
        "held_back": held_back(record),
        "fundingReferences": list({tuple(reference.values()): reference for reference in references}.values()),
    }
    return orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE).decode()


def _reference(grant: Grant, funder: Funder) -> dict[str, str]:
    identity = {}
    if funder["fundref"]:
        identity = {
            "funderIdentifier": f"https://doi.org/{funder['fundref']}",
            "funderIdentifierType": "Crossref Funder ID",
        }
    elif funder["ror"]:
        identity = {"funderIdentifier": funder["ror"], "funderIdentifierType": "ROR"}
    return {"funderName": funder["name"], **identity, "awardNumber": grant["number"]}


TARGET = Target("", _render, "", is_deposit=True)
