"""Records and feedback with only the parts that a test cares about spelt out."""

import orjson

from grantline.feedback.message import parse_feedback

MODEL = "0badcafe"
NSF = "National Science Foundation"
NSF_ID = "10.13039/100000001"


def funder(name=NSF, fundref=None, as_written=None):
    return {"as_written": as_written, "name": name, "fundref": fundref, "ror": None, "country": None}


def grant(number, funded_by=None, status="accepted", found_in="text", canonical=None):
    sentence = f"We were paid from award {number}, with thanks; “really”."
    return {
        "number": number,
        "canonical": canonical or number,
        "nih": None,
        "funder": funder(funded_by) if isinstance(funded_by, str) else funded_by,
        "found_in": found_in,
        "confidence": 0.9,
        "status": status,
        **({"reason": "no_funder"} if status == "review" else {}),
        "evidence": {"sentence": sentence, "start": 24, "end": 24 + len(number), "zone": "funding"},
    }


def record(*grants, article_id="10.5555/one", **others):
    return {
        "schema_version": 1,
        "article_id": article_id,
        "record_id": f"record of {article_id}",
        "content_sha256": "0" * 64,
        "coverage": "full",
        "model": MODEL,
        "triage_model": None,
        "pipeline": "0.1.0+0000",
        "audit": False,
        "grants": list(grants),
        "funders": [],
        "databanks": [],
        "triage": {},
        "warnings": [],
    } | others


def message(feedback_id, published, *right, **others):
    grants = [{"number": label} if isinstance(label, str) else label for label in right]
    return orjson.dumps({"feedback_id": feedback_id, "record": published, "grants": grants, **others})


def feedback(*arguments, **others):
    return parse_feedback(message(*arguments, **others))
