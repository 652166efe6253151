"""Reads training documents: labelled JSON Lines, tagged JATS, GROBID's annotated TEI and indexers' feedback."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TypedDict

import msgspec
from lxml import etree

from grantline.article import Article, Block, Zone
from grantline.errors import Refusal, UsageError
from grantline.evaluation.json_rows import parse_json, read_bytes, require_rows
from grantline.evaluation.labels import Label, Truth, checked, parse_truth
from grantline.events import Event, parse_event
from grantline.feedback.message import Feedback
from grantline.readers import read_article
from grantline.records import Statement
from grantline.sources import read_paths
from grantline.training.grants.corpus.documents import Document, make_document
from grantline.training.grants.corpus.weak_labels import truth_from_tags

Notify = Callable[[str], None]


class _Relabelled(TypedDict):
    article_id: str


def read_labels(path: Path) -> dict[str, Truth]:
    """Labels kept apart from their articles: rows of `article_id`, `grants` and `ignore`."""

    def parse(value: bytes) -> tuple[str, Truth]:
        fields = parse_json(value)
        return checked(fields, _Relabelled)["article_id"], parse_truth(fields)

    return dict(require_rows(path, parse))


def read_corpus(path: Path, labels: Mapping[str, Truth], notify: Notify) -> Iterator[Document]:
    """An article that cannot be read is reported and left out."""
    if path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith("."):
                yield from read_corpus(child, labels, notify)
    elif {".jsonl", ".json"} & set(path.suffixes):
        for event, fields in require_rows(path, _parse_row):
            yield from _from_event(event, fields, labels, notify)
    elif ".tei" in path.suffixes:
        yield from _from_grobid(path)
    else:
        for origin, found in read_paths([path], notify=notify):
            if isinstance(found, Refusal):
                notify(f"{origin}: {found}")
            else:
                yield from _from_event(found, {}, labels, notify)


def from_feedback(feedback: Feedback) -> Document:
    """A verdict does not carry its article, only its record's statements and the sentences that were quoted."""
    quoted = [grant["evidence"] for grant in feedback.record["grants"] if grant.get("evidence")]
    zones = {label.sentence: Zone.ACKNOWLEDGMENTS for label in feedback.truth.grants if label.sentence}
    zones |= {evidence["sentence"]: _zone(evidence.get("zone")) for evidence in quoted if evidence}
    blocks = [Block(each["text"], _zone(each["zone"])) for each in _statements(feedback)]
    blocks += [Block(text, zone) for text, zone in zones.items() if not any(text in block.text for block in blocks)]
    return Document(feedback.record["article_id"], Article("text", blocks), feedback.truth)


def _statements(feedback: Feedback) -> list[Statement]:
    """Feedback is valid without them, so unsound ones count as absent."""
    try:
        return msgspec.convert(feedback.record.get("statements"), list[Statement])
    except msgspec.ValidationError:
        return []


def _zone(name: str | None) -> Zone:
    """A record has been through other hands, or comes from a newer worker."""
    return next((zone for zone in Zone if zone == name), Zone.ACKNOWLEDGMENTS)


def _parse_row(value: bytes) -> tuple[Event, dict[str, Any]]:
    fields = parse_json(value)
    event = parse_event(value)
    if "grants" in fields:
        fields["truth"] = parse_truth(fields)
    return event, fields


def _from_event(
    event: Event, fields: dict[str, Any], labels: Mapping[str, Truth], notify: Notify
) -> Iterator[Document]:
    try:
        article = read_article(event.content or "", event.format)
    except Refusal as refusal:
        notify(f"{event.article_id}: {refusal}")
        return
    truth = labels.get(event.article_id) or fields.get("truth") or truth_from_tags(article)
    funders = None
    if "spans" in fields and isinstance(event.content, str):
        funders = tuple(event.content[start:end] for kind, start, end in fields["spans"] if kind == "funder")
    yield make_document(event.article_id, article, truth, funders)


def _from_grobid(path: Path) -> Iterator[Document]:
    """Each <funding> or <acknowledgment> is a statement, with its parts marked inline by name or by <rs type>."""
    try:
        root = etree.fromstring(read_bytes(path), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise UsageError(f"{path} is not well-formed TEI: {error}") from error
    statements = list(root.iter("{*}funding", "{*}acknowledgment", "{*}acknowledgement")) or list(root.iter("{*}p"))
    for index, statement in enumerate(statements):
        truth = Truth(tuple(Label(number) for number in _marked(statement, "grantNumber")))
        funders = (*_marked(statement, "funder"), *_marked(statement, "fundingAgency"))
        article = Article("tei", [Block(_text(statement), Zone.ACKNOWLEDGMENTS)])
        yield Document(f"{path.name}#{index}", article, truth, funders=funders)


def _marked(statement: etree._Element, kind: str) -> list[str]:
    parts = statement.iter(f"{{*}}{kind}", "{*}rs")
    return [text for part in parts if part.get("type", kind) == kind and (text := _text(part))]


def _text(element: etree._Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding="unicode", with_tail=False).split())
