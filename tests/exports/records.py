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


def accepted(finding, **fields):
    return finding | {"status": "accepted", "confidence": 0.99} | fields


def person(as_written, surname=None, given_names=None, orcid=None):
    return {"as_written": as_written, "surname": surname, "given_names": given_names, "orcid": orcid}


TRIAL = accepted(EXAMPLE["databanks"][0])
TRUST = funder("Example Trust", "10.13039/999999999", "https://ror.org/0example0", "GB")
MIXED = record(
    NIH_GRANT,
    grant("0042", TRUST),
    grant("0043", TRUST, found_in="tags", evidence=None),
    grant("R-1", funder("Only Ror", ror="https://ror.org/0example1", country="FR")),
    grant("N-1", funder("Only Name")),
    grant("DOUBTFUL", TRUST, status="review", reason="low confidence"),
    grant("ORPHAN", None),
    databanks=[TRIAL],
)
COUNCIL = funder("Example Council", "10.13039/999999998", country="FR")
GROWN = record(
    grant(
        "EX\u2010\u200b19\u00a0A",
        TRUST | {"parents": [COUNCIL]},
        co_funders=[COUNCIL],
        programme="Starting Grant",
        doi="10.5555/award<1>",
        recipients=[person("A.L.", "Lindqvist", "Ada", "0000-0002-1825-0097"), person("Q.Z.")],
    ),
    grant("10.5555/only", TRUST, doi="10.5555/only"),
    funders=[accepted(funder("Sure Fund"), recipients=[person("Okoro", "Okoro")])],
    databanks=[TRIAL],
    title="A title",
    statements=[{"zone": "funding", "text": "The whole statement."}],
)
UNFUNDED = record(no_funding={"sentence": "Nobody paid.", "start": 0, "end": 6, "zone": "funding"})
ODD = record(
    grant(HOSTILE, funder(HOSTILE), programme=HOSTILE, recipients=[person(HOSTILE)]),
    article_id=HOSTILE,
    funders=[funder(HOSTILE)],
    warnings=[HOSTILE],
    title=HOSTILE,
    statements=[{"zone": HOSTILE, "text": HOSTILE}],
)
METADATA = record(article_id="metadata-only", coverage="metadata")
