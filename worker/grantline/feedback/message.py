"""The feedback message: a record as it was published, and the grants that it should have had."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

import orjson
from msgspec import Meta, Struct

from grantline.evaluation.json_rows import parse_json
from grantline.evaluation.labels import Truth, checked, invalid, parse_truth, truth_fields
from grantline.events import MAX_LABEL_CHARACTERS
from grantline.records import Record, Status, TriageMetadata

MAX_ID_LENGTH = 256  # ids are kept in memory
MAX_GRANTS = 2000
SHEET_ID_PREFIX = "sheet-"

_Id = Annotated[str, Meta(max_length=MAX_ID_LENGTH)]


@dataclass(frozen=True, slots=True)
class Feedback:
    """An indexer's verdict on one record."""

    feedback_id: str
    record: Record
    truth: Truth
    supersedes: str | None = None
    by: str | None = None
    at: datetime | None = None
    metadata: TriageMetadata | None = None

    @property
    def is_from_sheet(self) -> bool:
        """Its id then comes from its content, so whoever gives the same verdict anew cannot give it another."""
        return self.feedback_id.startswith(SHEET_ID_PREFIX)


class _Funder(Struct):
    """What is read of a grant's funder."""

    name: str
    as_written: str | None = None
    fundref: str | None = None
    ror: str | None = None


class _Evidence(Struct):
    """What is read of a grant's evidence."""

    sentence: str


class _Grant(Struct):
    """What is read of a record's grant."""

    number: str
    status: Status
    canonical: str | None = None
    funder: _Funder | None = None
    evidence: _Evidence | None = None


class _Record(Struct):
    """What counting and training read of a record, which has been through other hands since it was published."""

    article_id: Annotated[str, Meta(max_length=MAX_LABEL_CHARACTERS)]
    record_id: _Id
    model: str
    grants: list[_Grant]
    audit: bool = False


class _Message(Struct):
    """The fields of a message besides its labels, which `parse_truth` checks."""

    feedback_id: _Id
    record: _Record
    supersedes: _Id | None = None
    by: _Id | None = None
    at: Annotated[datetime, Meta(tz=True)] | None = None
    metadata: TriageMetadata | None = None


def parse_feedback(value: bytes | None) -> Feedback:
    """Reads a message, or raises a Refusal that says what is wrong with it."""
    fields = parse_json(value)
    message = checked(fields, _Message)
    truth = parse_verdict(fields, fields["record"])
    if max(len(message.record.grants), len(truth.grants), len(truth.ignore)) > MAX_GRANTS:
        raise invalid(f"feedback may list {MAX_GRANTS:,} grants")
    if message.supersedes == message.feedback_id:
        raise invalid("a correction needs a feedback_id of its own, other than the one it supersedes")
    record = check_record(fields["record"], truth)
    return Feedback(message.feedback_id, record, truth, message.supersedes, message.by, message.at, message.metadata)


def parse_verdict(fields: dict[str, Any], record: Record) -> Truth:
    """A verdict on triage may leave out `grants`, and then says nothing of them."""
    grants = fields.get("grants")
    is_unread = record.get("coverage") == "metadata" and not grants
    if fields.get("categories") is not None and (grants is None or is_unread):
        fields = fields | {"grants": [], "partial": True}
    return parse_truth(fields)


def encode_feedback(feedback: Feedback) -> bytes:
    extras = {"supersedes": feedback.supersedes, "by": feedback.by, "at": feedback.at, "metadata": feedback.metadata}
    return orjson.dumps(
        {
            "feedback_id": feedback.feedback_id,
            "record": feedback.record,
            **truth_fields(feedback.truth),
            **{name: value for name, value in extras.items() if value},
        }
    )


def check_record(fields: Any, truth: Truth) -> Record:
    """Fills in what counting and training read and the sender left out."""
    fields["audit"] = checked(fields, _Record).audit
    if fields.get("coverage") == "metadata" and truth.judges_funding:
        raise invalid("the record was made from metadata alone, so no grants were looked for")
    for grant in fields["grants"]:
        funder = grant.get("funder") or None
        grant["funder"] = funder and {"as_written": None, "fundref": None, "ror": None} | funder
        grant["canonical"] = grant.get("canonical") or grant["number"]
        grant["evidence"] = grant.get("evidence") or None
    record: Record = fields
    return record
