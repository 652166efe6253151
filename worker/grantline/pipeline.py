"""The one path from an event to its outcome. The worker, the commands and the library all take it.

It has two halves. The first reads the article, and is the only one that touches all of the content. The second
finds what is in the text that was kept. Neither keeps state or opens a file, so the same content, models and
settings give the same record anywhere.
"""

import hashlib
import time
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import orjson

from grantline import databanks
from grantline.article import Article, Metadata
from grantline.errors import Reason, Refusal, Unavailable, internal_error
from grantline.events import Event
from grantline.grants.awards.record import grant_of
from grantline.grants.credits.confidence import credit_record
from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.finder import Finder
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.model import GrantModel
from grantline.grants.numbers.finding import Method
from grantline.grants.steps import Steps, completed, completed_together
from grantline.grants.text.cues import CUES
from grantline.readers import Scanner, read_article
from grantline.records import SCHEMA_VERSION, Credit, Record
from grantline.triage.fields import fields_of
from grantline.triage.model import TriageModel
from grantline.version import __version__

if TYPE_CHECKING:
    from grantline.award_lists.matching import AwardLists

DEFAULT_AUDIT_SHARE = 0.02
MAX_TITLE_CHARACTERS = 1_000
# About 300 ordinary articles. By the clock, so that slow ones show their progress and large ones do not pile up.
_READ_AHEAD_SECONDS = 0.25
# What goes through a stage together: more articles gain nothing, and more text would pile up what is made of it.
_GROUP_ARTICLES = 24
_GROUP_CHARACTERS = 500_000

Tag = TypeVar("Tag")
# Gives the bytes at an event's `content_path`.
ContentLoader = Callable[[str], bytes]


@cache
def scanner() -> Scanner:
    return Scanner((*CUES, *databanks.CUES))


@dataclass(frozen=True)
class Settings:
    """All that shapes a record besides the event and the models."""

    audit_share: float = DEFAULT_AUDIT_SHARE
    method: Method = Method.TREES
    accept_threshold: float | None = None  # None takes the model's own
    funders: tuple[Entry, ...] | None = None  # the user's own, beside those that the model knows
    award_lists: "AwardLists | None" = None


class Outcome(NamedTuple):
    """What came of an event: a record, a refusal, or with neither a withdrawal."""

    record: Record | None = None
    refusal: Refusal | None = None
    stack: str | None = None  # where the refusal stands for a fault of our own
    sentences_scored: int = 0

    def require_record(self) -> Record:
        """For an event that is no withdrawal. Raises the refusal."""
        if self.record is None:
            raise self.refusal or Refusal(Reason.EMPTY_CONTENT, "the article is withdrawn")
        return self.record


class _Draft(NamedTuple):
    """A record that still lacks what is found in the text, and the part of the article that it will be found in."""

    record: Record
    article: Article


def _no_files(path: str) -> bytes:
    raise Refusal(Reason.BAD_CONTENT_PATH, f"content_path {path[:200]!r} cannot be read here; give the content itself")


@dataclass(frozen=True)
class Pipeline:
    """Turns events into outcomes, with one set of models and settings."""

    model: GrantModel
    triage_model: TriageModel | None = None
    settings: Settings = Settings()
    skipping: bool = True  # Off, every article is read whole, which gives the same record more slowly.

    def __reduce__(self) -> tuple[object, ...]:
        """Without what it has cached."""
        return Pipeline, (self.model, self.triage_model, self.settings, self.skipping)

    def process(self, event: Event, load: ContentLoader = _no_files) -> Outcome:
        """Raises only Unavailable, which says that the same event may pass later."""
        return completed(self._finishing(self._start(event, load)))

    def process_all(
        self, events: Iterable[tuple[Tag, Event | None]], load: ContentLoader = _no_files
    ) -> Iterator[tuple[Tag, Outcome | None]]:
        """`process` for events at rest, in order and each with its caller's tag. None only keeps its place.

        It reads some articles before it completes their records, stage by stage, since each pushes the model out
        of the CPU's cache. No event is tried again, so what is unavailable is refused.
        """
        started: list[tuple[Tag, _Draft | Outcome | None]] = []
        deadline = time.monotonic() + _READ_AHEAD_SECONDS
        for tag, event in events:
            try:
                started.append((tag, self._start(event, load) if event else None))
            except Unavailable as error:
                reason = Reason.BAD_CONTENT_PATH if event and event.content_path else Reason.INTERNAL_ERROR
                started.append((tag, Outcome(refusal=Refusal(reason, str(error)))))
            if time.monotonic() >= deadline:
                yield from self._finished(started)
                started, deadline = [], time.monotonic() + _READ_AHEAD_SECONDS
        yield from self._finished(started)

    @cached_property
    def finder(self) -> Finder:
        stages, own = self.model.stages, self.settings.funders
        knowledge_base = stages.knowledge_base.extended(own) if own else stages.knowledge_base
        return Finder(stages, knowledge_base, self.settings.method)

    @cached_property
    def accept_threshold(self) -> float:
        chosen = self.settings.accept_threshold
        return self.model.calibrations[self.settings.method].threshold if chosen is None else chosen

    @cached_property
    def version(self) -> str:
        settings = self.settings
        funders = settings.funders and [list(entry) for entry in settings.funders]
        digest = _digest(float(settings.audit_share), settings.method, settings.accept_threshold, funders)
        awards = ["awards", *settings.award_lists.versions] if settings.award_lists else []
        return ".".join([f"{__version__}+{digest[:8]}", *awards])

    def _start(self, event: Event, load: ContentLoader) -> _Draft | Outcome:
        if event.deleted:
            return Outcome()
        try:
            if event.content_path is not None:
                event = replace(event, content=load(event.content_path))
            return self._read(event)
        except Unavailable:
            raise
        except Exception as error:
            return _refused(error)

    def _finished(self, started: list[tuple[Tag, _Draft | Outcome | None]]) -> list[tuple[Tag, Outcome | None]]:
        groups = _groups([draft for _, draft in started if draft])
        outcomes = (outcome for group in groups for outcome in completed_together([*map(self._finishing, group)]))
        return [(tag, draft and next(outcomes)) for tag, draft in started]

    def _finishing(self, draft: _Draft | Outcome) -> Steps[Outcome]:
        try:
            return draft if isinstance(draft, Outcome) else (yield from self._finding(*draft))
        except Unavailable:
            raise
        except Exception as error:
            return _refused(error)

    def _read(self, event: Event) -> _Draft | Outcome:
        reads_full_text = self.triage_model is not None and self.triage_model.reads_full_text
        article = utf8 = None
        if event.content is not None:
            utf8 = _as_utf8(event.content)  # Once, for the reader and the checksum.
            cues = scanner() if self.skipping and not reads_full_text else None
            article = read_article(event.content, event.format, cues, utf8)
        record = self._empty_record(event, utf8 or event.content)
        if self.triage_model:
            fields = fields_of(event, article, reads_full_text)
            record["triage"] = self.triage_model.decide(*fields)
            if record["audit"] or any(decision["selected"] for decision in record["triage"].values()):
                record["metadata"] = fields.for_curators()
            if not any(fields):
                record["warnings"].append("triage found no title, abstract or MeSH term to go by")
        if article is None:
            return Outcome(record)
        article.metadata = Metadata  # Its own holds on to the whole document.
        return _Draft(record, article)

    def _finding(self, record: Record, article: Article) -> Steps[Outcome]:
        findings = yield from self.finder.finding(article)
        calibration = self.model.calibrations[self.settings.method]
        record["grants"] = [grant_of(award, calibration, self.accept_threshold) for award in findings.awards]
        if self.settings.award_lists:
            self.settings.award_lists.check(record["grants"], article.byline, self.accept_threshold)
        record["funders"] = self._credit_records(findings.credits)
        record["title"] = record["title"] or article.title[:MAX_TITLE_CHARACTERS] or None
        record["statements"], record["no_funding"] = findings.statements.shown, findings.no_funding
        record["warnings"] += article.warnings + findings.statements.warnings
        yield
        record["databanks"] = databanks.find_databanks(article.blocks)
        return Outcome(record, sentences_scored=findings.sentences_scored)

    def _credit_records(self, credits: list[CreditedFunder]) -> list[Credit]:
        calibration, chosen = self.model.stages.statement.credit_calibration, self.settings.accept_threshold
        threshold = calibration.threshold if chosen is None else chosen
        return [credit_record(credit, calibration, threshold) for credit in credits]

    def _empty_record(self, event: Event, content: str | bytes | None) -> Record:
        content = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        content_sha256 = None if content is None else hashlib.sha256(content).hexdigest()
        triage_model = self.triage_model.version if self.triage_model else None
        made_from = (event.article_id, content_sha256, event.format, event.title, event.abstract, event.mesh)
        made_by = (self.model.version, triage_model, self.version)
        record: Record = {
            "schema_version": SCHEMA_VERSION,
            "article_id": event.article_id,
            "record_id": _digest(made_from, event.publisher, event.revision, made_by)[:32],
            "content_sha256": content_sha256,
            "coverage": "metadata" if content is None else "full",
            "model": self.model.version,
            "triage_model": triage_model,
            "pipeline": self.version,
            # By the id alone, so that neither the content nor the result has a say in what is audited.
            "audit": int(_digest("audit", event.article_id)[:8], 16) < self.settings.audit_share * 16**8,
            "title": (event.title or "")[:MAX_TITLE_CHARACTERS] or None,
            "statements": [],
            "no_funding": None,
            "grants": [],
            "funders": [],
            "databanks": [],
            "triage": {},
            "warnings": [],
        }
        if event.publisher is not None:
            record["publisher"] = event.publisher
        if event.revision is not None:
            record["revision"] = event.revision
        return record


def _groups(drafts: list[_Draft | Outcome]) -> Iterator[list[_Draft | Outcome]]:
    group: list[_Draft | Outcome] = []
    characters = 0
    for draft in drafts:
        group.append(draft)
        characters += sum(len(block.text) for block in draft.article.blocks) if isinstance(draft, _Draft) else 0
        if len(group) >= _GROUP_ARTICLES or characters >= _GROUP_CHARACTERS:
            yield group
            group, characters = [], 0
    yield group


def _refused(error: Exception) -> Outcome:
    if isinstance(error, Refusal):
        # A copy, because a raised exception holds its frames, and they hold the whole article.
        return Outcome(refusal=Refusal(error.reason, error.detail))
    return Outcome(refusal=internal_error(error), stack=traceback.format_exc())


def _as_utf8(content: str | bytes) -> bytes | None:
    """None for bytes, and for a str with lone surrogates, which the reader replaces and the checksum keeps."""
    try:
        return content.encode() if isinstance(content, str) else None
    except UnicodeEncodeError:
        return None


def _digest(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()
