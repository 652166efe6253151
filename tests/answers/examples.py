"""Records and verdicts, made by hand."""

import hashlib

import orjson

from grantline.feedback.message import parse_feedback
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from tests.support.names import unique

NIH, NIGMS, NSF, WELLCOME = "10.13039/100000002", "10.13039/100000057", "10.13039/100000001", "10.13039/100010269"


def funder(fundref, as_written=None):
    registry = default_knowledge_base()
    return registry.funder(registry.get(fundref), as_written)


def evidence(words, sentence=None):
    sentence = sentence or f"We thank them for {words}."
    start = sentence.index(words)
    return {"sentence": sentence, "start": start, "end": start + len(words), "zone": "funding"}


def grant(number="AB-1234", fundref=NSF, status="accepted", **fields):
    return {
        "number": number,
        "canonical": number,
        "nih": None,
        "funder": fundref and funder(fundref),
        "found_in": "text",
        "confidence": 0.9,
        "status": status,
        **({"reason": "uncertain_funder"} if status == "review" else {}),
        "evidence": evidence(number),
        **fields,
    }


def record(*grants, article_id="a1", content="first", model="0000aaaa", **fields):
    sentences = [each["evidence"]["sentence"] for each in grants if each["evidence"]]
    whole = {
        "schema_version": 1,
        "article_id": article_id,
        "content_sha256": hashlib.sha256(content.encode()).hexdigest(),
        "coverage": "full",
        "model": model,
        "triage_model": None,
        "pipeline": "1",
        "publisher": "acme",
        "audit": False,
        "statements": [{"zone": "funding", "text": " ".join(sentences)}],
        "grants": list(grants),
        "funders": [],
        "databanks": [],
        "triage": {},
        "warnings": [],
        **fields,
    }
    whole = {name: value for name, value in whole.items() if value is not ...}
    return {**whole, "record_id": hashlib.sha256(orjson.dumps(whole)).hexdigest()[:32]}


def label(number="AB-1234", fundref=NSF, **fields):
    return {"number": number, "fundref": fundref, **fields}


def feedback_fields(judged, *labels, **fields):
    return {"feedback_id": unique("verdict"), "record": judged, "grants": list(labels), **fields}


def verdict(judged, *labels, **fields):
    return parse_feedback(orjson.dumps(feedback_fields(judged, *labels, **fields)))
