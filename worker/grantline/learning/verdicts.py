"""Feedback → documents whose labels say plainly which funder is meant."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import orjson
from msgspec import structs

from grantline.answers.funders import funder_of
from grantline.article import ListedByline
from grantline.evaluation.labels import FunderLabel, Label, truth_fields
from grantline.evaluation.matching import match_grants
from grantline.feedback.message import Feedback
from grantline.grants.finder import Finder
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.registry.entry import Entry, name_key, ordered_key
from grantline.training.grants.corpus.alignment import occurrences
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.corpus.reading import from_feedback

# A name that is this likely a registered funder's does not become a new funder merely because its id was left out.
_LIKELY_REGISTERED = 0.9


class Naming(NamedTuple):
    """A naming is a verdict's word that a name means a funder."""

    name: str
    funder: Entry
    number: str | None


class Verdict(NamedTuple):
    """A verdict is the funding passages of one article, with what a person said of them."""

    document: Document
    namings: list[Naming]
    is_audit: bool


def learnable(feedback: Iterable[Feedback]) -> list[Feedback]:
    """The last verdict on each article's funding, since its revisions would be one witness heard twice."""
    last = {each.record["article_id"]: each for each in feedback if each.truth.judges_funding}
    return [last[article_id] for article_id in sorted(last) if from_feedback(last[article_id]).article.blocks]


def fingerprint(feedback: Feedback) -> str:
    """By which a model knows a verdict that it has learned, and which tells nothing of the article."""
    return hashlib.sha256(orjson.dumps([feedback.record["article_id"], truth_fields(feedback.truth)])).hexdigest()[:16]


def verdict_of(feedback: Feedback, finder: Finder) -> Verdict:
    """A grant that the passages lack, such as one from the publisher's tags, counts neither way."""
    document, truth = from_feedback(feedback), feedback.truth
    text = " ".join(block.text for block in document.article.blocks)
    stems = f" {ordered_key(text)} "
    found = {label: grant["funder"] for grant, label in match_grants(feedback.record["grants"], truth).pairs}
    labels, namings = [], []
    for label in truth.grants:
        if not any(occurrences((label.number, *label.also), text)):
            continue
        if label.named_funder and (funder := _entry(label.named_funder, finder)):
            linked = found.get(label)
            name = _printed_name(label, funder, linked and linked["as_written"], stems, finder)
            namings.append(Naming(name or "", funder, label.number))
            ids = (funder.fundref,) if funder.fundref else ()
            label = structs.replace(label, funder=name or label.funder or funder.name, fundrefs=ids)
        labels.append(label)
    for credit in truth.funders or ():
        if credit.name and _is_printed(credit.name, stems) and (funder := _entry(credit, finder)):
            namings.append(Naming(credit.name, funder, None))
    document = replace(document, truth=structs.replace(truth, grants=tuple(labels)))
    return Verdict(document, namings, feedback.record["audit"])


def _entry(label: FunderLabel, finder: Finder) -> Entry | None:
    """None where the label leaves open which funder it means."""
    known, funder = finder.knowledge_base, funder_of(label)
    name, identifier = " ".join(funder["name"].split()), funder["fundref"] or funder["ror"]
    if identifier:
        return known.get(identifier) or Entry(name, funder["fundref"], funder["ror"], keys=[ordered_key(name)])
    key = name_key(name)
    if own := [entry for entry in known.named(key) if not (entry.fundref or entry.ror)]:
        return own[0]
    if not key or (not label.unregistered and _seems_registered(name, finder)):
        return None
    return Entry(name, keys=[ordered_key(name)])


def _seems_registered(name: str, finder: Finder) -> bool:
    resolution = Resolver(finder.linker, [], ListedByline()).resolve_name(name)
    return bool(finder.knowledge_base.named(name_key(name))) or resolution.chance >= _LIKELY_REGISTERED


def _printed_name(label: Label, funder: Entry, linked: str | None, stems: str, finder: Finder) -> str | None:
    """A person may give the funder's proper name where the text has another: the one that the model had linked."""
    for name in (label.funder, funder.name):
        if name and _is_printed(name, stems):
            return name
    # A name that is another funder's shows a wrong link, and no alias.
    others = finder.knowledge_base.named(name_key(linked or ""))
    return linked if not others or any(finder.knowledge_base.alike(funder, other) for other in others) else None


def _is_printed(name: str, stems: str) -> bool:
    return f" {ordered_key(name)} " in stems
