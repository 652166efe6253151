"""Checks and completes the funding markup of JATS files."""

import hashlib
from collections.abc import Callable, Collection
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from grantline.events import Event
from grantline.grants.text.spelling import plain
from grantline.pipeline import Pipeline, scanner
from grantline.readers import read_article
from grantline.readers.xml.jats.awards import AWARD_TAGS
from grantline.readers.xml.parse import Element
from grantline.records import Record
from grantline.tagging.check import Finding, findings
from grantline.tagging.comparison import Comparison
from grantline.tagging.completion import Completion
from grantline.tagging.jats_file import JatsFile
from grantline.tagging.version import version_of

# Given the model's answer, the article's ids and the SHA-256 of its file, returns the answer to work from.
AnswerChoice = Callable[[Record, list[str], str], Record]


class Report(NamedTuple):
    """The findings on one article."""

    article_id: str
    findings: list[Finding]

    def without(self, kinds: Collection[str]) -> "Report":
        return self._replace(findings=[finding for finding in self.findings if finding.kind not in kinds])


class Tagged(NamedTuple):
    """A file with its markup completed, and what is still amiss in each of its articles."""

    content: bytes
    reports: list[Report]


class Tagger:
    """Checks or tags one file at a time. Raises a Refusal for what is not JATS.

    `name` stands for the id of an article that has no DOI, PMCID or PMID.
    """

    def __init__(self, pipeline: Pipeline, choose: AnswerChoice = lambda own, *_: own) -> None:
        self._pipeline, self._choose = pipeline, choose

    def check(self, content: bytes, name: str) -> list[Report]:
        return [self._report(meta, self._compare(meta, content, name)) for meta in JatsFile(content).metas]

    def tag(self, content: bytes, name: str) -> Tagged:
        file = JatsFile(content)
        comparisons = [self._compare(meta, content, name) for meta in file.metas]
        for meta, comparison in zip(file.metas, comparisons, strict=True):
            Completion(file, meta, version_of(_article_of(meta), file.prolog), comparison).insert()
        tagged = file.content()
        metas = file.metas if tagged == content else JatsFile(tagged).metas
        return Tagged(tagged, list(map(self._report, metas, comparisons)))

    def _compare(self, meta: Element, content: bytes, name: str) -> Comparison:
        untagged = etree.tostring(_without_tags(_article_of(meta)), encoding="utf-8", with_tail=False)
        front = read_article(untagged, scanner=scanner()).metadata()
        ids = [each for each in (front.doi and front.doi.lower(), front.pmcid, front.pmid) if each]
        own = self._pipeline.process(Event(ids[0] if ids else name, untagged)).require_record()
        answer = self._choose(own, ids, hashlib.sha256(content).hexdigest())
        return Comparison(answer, self._pipeline.finder.knowledge_base)

    def _report(self, meta: Element, comparison: Comparison) -> Report:
        article = _article_of(meta)
        tags = read_article(etree.tostring(article, encoding="utf-8", with_tail=False), scanner=scanner()).awards
        text = " ".join(map(str, _without_tags(article).itertext())) if tags else ""
        return Report(comparison.answer["article_id"], findings(tags, plain(text), comparison))


class Checker:
    """An editor for a `Repacker` that changes nothing, and gathers each report with the name of its file."""

    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self.reports: list[tuple[Report, str]] = []

    def __call__(self, content: bytes, origin: str) -> bytes:
        self.reports += [(report, origin) for report in self._tagger.check(content, origin)]
        return content


def _article_of(meta: Element) -> Element:
    return next(meta.iterancestors("{*}article"))


def _without_tags(article: Element) -> Element:
    """A copy. Where a tag marks words of a sentence, the words stay."""
    article = deepcopy(article)
    award_tags = [f"{{*}}{name}" for name in AWARD_TAGS]
    for meta in article.iter("{*}article-meta"):
        for tag in list(meta.iterchildren(*award_tags)):
            meta.remove(tag)
    etree.strip_elements(article, "{*}award-group", with_tail=False)
    etree.strip_tags(article, *award_tags)
    return article
