"""The one path from an event to its record. The worker, the commands and the library all take it."""

import hashlib
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import orjson

from grantline import databanks
from grantline.article import Article, Block, Zone
from grantline.events import Event
from grantline.grants.finder import Finder, grant_of
from grantline.grants.funders.directory import Directory
from grantline.grants.model import GrantModel
from grantline.grants.numbers.finding import Method
from grantline.grants.text.cues import CUES
from grantline.readers import Scanner, read_article
from grantline.records import SCHEMA_VERSION, Record
from grantline.triage.fields import fields_of
from grantline.triage.model import TriageModel
from grantline.version import __version__

DEFAULT_AUDIT_SHARE = 0.02
_ACCESSIONS = Scanner(databanks.CUES)


@cache
def scanner() -> Scanner:
    return Scanner((*CUES, *databanks.CUES))


def _with_accession_cues(blocks: list[Block]) -> list[Block]:
    own = [block for block in blocks if block.zone is not Zone.REFERENCES]
    return list(compress(own, _ACCESSIONS.match_each([block.text for block in own])))


@dataclass(frozen=True)
class Settings:
    """All that shapes a record besides the event and the models."""

    audit_share: float = DEFAULT_AUDIT_SHARE
    method: Method = Method.TREES
    accept_threshold: float | None = None  # None takes the model's own
    funders: Directory | None = None  # the user's own, beside those that the model knows


class Draft(NamedTuple):
    """A record that still lacks what is found in the text, and the part of the article that it will be found in."""

    record: Record
    article: Article | None


class Analysis(NamedTuple):
    record: Record
    sentences_scored: int


@dataclass(frozen=True)
class Pipeline:
    model: GrantModel
    triage_model: TriageModel | None = None
    settings: Settings = Settings()

    def __reduce__(self) -> tuple[object, ...]:
        """Without what it has cached."""
        return Pipeline, (self.model, self.triage_model, self.settings)

    def process(self, event: Event) -> Record:
        """Raises a Refusal for bad input. The caller has dealt with `deleted` and `content_path`."""
        return self.analyze(event).record

    def analyze(self, event: Event) -> Analysis:
        return self.complete(self.draft(event))

    def analyze_article(self, event: Event, article: Article) -> Analysis:
        """The record is the same whether the article was read whole or with the scanner."""
        return self.complete(self._draft_of(event, article, event.content))

    def draft(self, event: Event) -> Draft:
        """The first half of `analyze`, and the only one that touches all of the content."""
        if event.content is None:
            return self._draft_of(event, None, None)
        reads_everything = self.triage_model is not None and self.triage_model.reads_full_text
        utf8 = _as_utf8(event.content)  # Once, for the reader and the checksum.
        article = read_article(event.content, event.format, None if reads_everything else scanner(), utf8)
        return self._draft_of(event, article, utf8 or event.content)

    def complete(self, draft: Draft) -> Analysis:
        record, article = draft
        if article is None:
            return Analysis(record, 0)
        findings = self.finder.find(article)
        calibration = self.model.calibrations[self.settings.method]
        record["grants"] = [grant_of(award, calibration, self.accept_threshold) for award in findings.awards]
        record["funders"] = findings.funders  # type: ignore[typeddict-item]
        record["databanks"] = databanks.find_databanks(_with_accession_cues(article.blocks))
        record["warnings"] += article.warnings
        return Analysis(record, findings.sentences_scored)

    @cached_property
    def finder(self) -> Finder:
        stages, own = self.model.stages, self.settings.funders
        directory = stages.directory.extended(own.entries) if own else stages.directory
        return Finder(stages, directory, self.settings.method)

    @cached_property
    def accept_threshold(self) -> float:
        chosen = self.settings.accept_threshold
        return self.model.calibrations[self.settings.method].threshold if chosen is None else chosen

    @cached_property
    def version(self) -> str:
        settings = self.settings
        funders = settings.funders and settings.funders.fingerprint
        digest = _digest(float(settings.audit_share), settings.method, settings.accept_threshold, funders)
        return f"{__version__}+{digest[:8]}"

    def _draft_of(self, event: Event, article: Article | None, content: str | bytes | None) -> Draft:
        record = self._empty_record(event, content)
        if self.triage_model:
            fields = fields_of(event, article, self.triage_model.reads_full_text)
            record["triage"] = self.triage_model.decide(*fields)
            if not any(fields):
                record["warnings"].append("triage found no title, abstract or MeSH term to go by")
        # Without its metadata, which holds on to the whole document.
        rest = article and Article(article.format, article.blocks, awards=article.awards, warnings=article.warnings)
        return Draft(record, rest)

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


def _as_utf8(content: str | bytes) -> bytes | None:
    """None for bytes, and for a str with lone surrogates, which the reader replaces and the checksum keeps."""
    try:
        return content.encode() if isinstance(content, str) else None
    except UnicodeEncodeError:
        return None


def _digest(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts)).hexdigest()
