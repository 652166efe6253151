"""The feedback message: a record as it was published, and the grants that it should have had."""

from dataclasses import dataclass
from typing import Any

import orjson

from grantline.evaluation.json_rows import parse_json
from grantline.evaluation.labels import Truth, invalid, label_fields, optional, parse_truth, required
from grantline.events import MAX_LABEL_CHARACTERS
from grantline.records import Record

MAX_ID_LENGTH = 256  # ids are kept in memory
MAX_GRANTS = 2000


@dataclass(frozen=True, slots=True)
class Feedback:
    feedback_id: str
    record: Record
    truth: Truth
    supersedes: str | None = None


def parse_feedback(value: bytes | None) -> Feedback:
    """Reads a message, or raises a Refusal that says what is wrong with it."""
    fields = parse_json(value)
    feedback_id = required(fields, "feedback_id", str)
    supersedes = optional(fields, "supersedes", str) or None
    record, truth = check_record(required(fields, "record", dict)), parse_truth(fields)
    if max(len(feedback_id), len(supersedes or ""), len(record["record_id"])) > MAX_ID_LENGTH:
        raise invalid(f"feedback_id, supersedes and record.record_id may have {MAX_ID_LENGTH} characters each")
    if len(record["article_id"]) > MAX_LABEL_CHARACTERS:
        raise invalid(f"record.article_id may have {MAX_LABEL_CHARACTERS:,} characters")
    if max(len(record["grants"]), len(truth.grants), len(truth.ignore)) > MAX_GRANTS:
        raise invalid(f"feedback may list {MAX_GRANTS:,} grants")
    if supersedes == feedback_id:
        raise invalid("a correction needs a feedback_id of its own, other than the one it supersedes")
    return Feedback(feedback_id, record, truth, supersedes)


def encode_feedback(feedback: Feedback) -> bytes:
    truth = feedback.truth
    extras = {"supersedes": feedback.supersedes, "ignore": truth.ignore, "partial": truth.partial}
    return orjson.dumps(
        {
            "feedback_id": feedback.feedback_id,
            "record": feedback.record,
            "grants": [label_fields(label) for label in truth.grants],
            **{name: value for name, value in extras.items() if value},
        }
    )


def check_record(fields: Any) -> Record:
    """Checks what counting and training read. The record has been through other hands since it was published."""
    for name in ("article_id", "record_id", "model"):
        required(fields, name, str, "record")
    if fields.get("coverage") == "metadata":
        raise invalid("the record was made from metadata alone, so no grants were looked for")
    fields["audit"] = bool(optional(fields, "audit", bool, "record"))
    for index, grant in enumerate(required(fields, "grants", list, "record")):
        _check_grant(grant, f"record.grants[{index}]")
    record: Record = fields
    return record


def _check_grant(grant: Any, within: str) -> None:
    number = required(grant, "number", str, within)
    if required(grant, "status", str, within) not in ("accepted", "review"):
        raise invalid(f"{within}.status must be accepted or review")
    grant["canonical"] = optional(grant, "canonical", str, within) or number
    grant["funder"] = funder = optional(grant, "funder", dict, within)
    grant["evidence"] = evidence = optional(grant, "evidence", dict, within)
    if funder is not None:
        required(funder, "name", str, f"{within}.funder")
        funder.update({name: optional(funder, name, str, f"{within}.funder") for name in ("as_written", "fundref")})
    if evidence is not None:
        required(evidence, "sentence", str, f"{within}.evidence")
