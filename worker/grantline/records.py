"""The grant record, as it is published. Its JSON Schema is in schemas/."""

from typing import Literal, NotRequired, TypedDict

SCHEMA_VERSION = 1


class Funder(TypedDict):
    as_written: str | None  # None when the number's format alone names the funder
    name: str
    fundref: str | None
    ror: str | None
    country: str | None


class NihParts(TypedDict):
    application_type: str | None
    activity: str | None
    institute: str
    serial: str
    year: str | None
    suffix: str | None


class Evidence(TypedDict):
    sentence: str
    start: int  # in code points
    end: int
    zone: str


class Grant(TypedDict):
    number: str
    canonical: str
    nih: NihParts | None
    funder: Funder | None
    found_in: Literal["text", "tags", "both"]
    confidence: float
    status: Literal["accepted", "review"]
    reason: NotRequired[str]  # present when the status is "review"
    evidence: Evidence | None


class Databank(TypedDict):
    name: str
    accession: str
    evidence: Evidence


class TriageDecision(TypedDict):
    selected: bool
    score: float
    concepts: list[str]


class Record(TypedDict):
    schema_version: int
    article_id: str
    record_id: str
    content_sha256: str | None  # None when the coverage is "metadata"
    coverage: Literal["full", "metadata"]
    model: str
    triage_model: str | None
    pipeline: str
    publisher: NotRequired[str]
    revision: NotRequired[str | int]
    audit: bool
    grants: list[Grant]
    funders: list[Funder]
    databanks: list[Databank]
    triage: dict[str, TriageDecision]
    warnings: list[str]
