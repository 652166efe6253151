"""The grant record, as it is published. Its JSON Schema is in schemas/.

Records stay on their topic for good, so a field that the first release did not write is `NotRequired`.
"""

from typing import Literal, NotRequired, TypedDict, cast

SCHEMA_VERSION = 1

Status = Literal["accepted", "review"]


class Organization(TypedDict):
    """A body as the registries name it."""

    name: str
    fundref: str | None
    ror: str | None


class Funder(Organization):
    """A body that an article credits."""

    as_written: str | None  # None when the number's format alone names the funder
    country: str | None
    parents: NotRequired[list[Organization]]  # nearest first


class NihParts(TypedDict):
    """The parts of a US Public Health Service number."""

    application_type: str | None
    activity: str | None
    institute: str
    serial: str
    year: str | None
    suffix: str | None


class Evidence(TypedDict):
    """The place in the article's text that a finding rests on."""

    sentence: str
    start: int  # in code points
    end: int
    zone: str


class Recipient(TypedDict):
    """A person who holds an award, with initials resolved against the authors."""

    as_written: str
    surname: str | None
    given_names: str | None
    orcid: str | None


class ListedAward(TypedDict):
    """An award as its funder's own list has it."""

    list: str
    number: str
    title: str | None
    investigators: list[str]
    start: str | None  # ISO 8601
    end: str | None


class Grant(TypedDict):
    """One award, however often and however the article spells it."""

    number: str
    canonical: str
    nih: NihParts | None
    funder: Funder | None
    co_funders: NotRequired[list[Funder]]
    runners_up: NotRequired[list[Organization]]  # of a grant in review: the funders that it may have instead
    programme: NotRequired[str | None]
    doi: NotRequired[str | None]
    recipients: NotRequired[list[Recipient]]
    award: NotRequired[ListedAward | None]  # present where award lists are in use
    suggestion: NotRequired[ListedAward]  # of a grant in review: an author's award that is one slip away
    found_in: Literal["text", "tags", "both"]
    confidence: float
    status: Status
    reason: NotRequired[str]  # present when the status is "review"
    evidence: Evidence | None


class Credit(Funder):
    """A funder that is credited without a number."""

    recipients: NotRequired[list[Recipient]]
    confidence: NotRequired[float]
    status: NotRequired[Status]
    reason: NotRequired[str]
    evidence: NotRequired[Evidence | None]


class Databank(TypedDict):
    """An accession under which the article's own data or trial is registered."""

    name: str
    accession: str
    confidence: NotRequired[float]
    status: NotRequired[Status]
    evidence: Evidence


class Statement(TypedDict):
    """A passage that speaks of funding."""

    zone: str
    text: str


class TriageDecision(TypedDict):
    """Whether curators of one category should read the article."""

    selected: bool
    score: float
    concepts: list[str]


class TriageMetadata(TypedDict, total=False):
    """What triage read of an article, for a curator to read and for training."""

    title: str
    abstract: str
    mesh: list[str]


class Record(TypedDict):
    """All that was found in one revision of one article."""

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
    title: NotRequired[str | None]
    statements: NotRequired[list[Statement]]
    no_funding: NotRequired[Evidence | None]
    grants: list[Grant]
    funders: list[Credit]
    databanks: list[Databank]
    triage: dict[str, TriageDecision]
    metadata: NotRequired[TriageMetadata]  # where triage selected the article, or read an audit record
    warnings: list[str]


class CorrectedRecord(Record):
    """A record with verdicts applied, as exports take it. It is never published."""

    published: Record  # what a further verdict is on, since that measures the model and not the last person
    outdates_verdict: bool


def corrected(record: Record, published: Record, *, outdates_verdict: bool) -> Record:
    if record == published and not outdates_verdict:
        return published
    return CorrectedRecord(**record, published=published, outdates_verdict=outdates_verdict)


def outdates_verdict(record: Record) -> bool:
    """Whether its funding has changed since a person judged it. What they added then may be missing again."""
    return cast(CorrectedRecord, record).get("outdates_verdict", False)


def as_published(record: Record) -> Record:
    return cast(CorrectedRecord, record).get("published", record)
