"""Records with every kind of grant that an export must tell apart."""

import json
from pathlib import Path

EXAMPLE = json.loads((Path(__file__).parents[2] / "schemas/examples/grant-record.json").read_text())
NIH_GRANT = EXAMPLE["grants"][0]
HOSTILE = "=<b>&\"'\x0b]]>;@\u2028😀"


def funder(name, fundref=None, ror=None, country=None):
    return {"as_written": name, "name": name, "fundref": fundref, "ror": ror, "country": country}


def grant(number, funder, **fields):
    evidence = {"sentence": f"😀 {number}.", "start": 2, "end": 2 + len(number), "zone": "funding"}
    return (
        NIH_GRANT
        | {"number": number, "canonical": number, "nih": None, "funder": funder, "evidence": evidence}
        | fields
    )


def record(*grants, **fields):
    return EXAMPLE | {"grants": list(grants), "databanks": []} | fields


TRUST = funder("Example Trust", "10.13039/999999999", "https://ror.org/0example0", "GB")
MIXED = record(
    NIH_GRANT,
    grant("0042", TRUST),
    grant("0043", TRUST, found_in="tags", evidence=None),
    grant("R-1", funder("Only Ror", ror="https://ror.org/0example1", country="FR")),
    grant("N-1", funder("Only Name")),
    grant("DOUBTFUL", TRUST, status="review", reason="low confidence"),
    grant("ORPHAN", None),
    databanks=EXAMPLE["databanks"],
)
ODD = record(grant(HOSTILE, funder(HOSTILE)), article_id=HOSTILE, funders=[funder(HOSTILE)], warnings=[HOSTILE])
METADATA = record(article_id="metadata-only", coverage="metadata")
