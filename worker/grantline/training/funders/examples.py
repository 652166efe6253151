"""Finds labelled names of funders in their articles, and reads lists of names that have no article."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grantline.article import ListedByline, TaggedAward, Zone
from grantline.evaluation.json_rows import parse_json, require_rows
from grantline.evaluation.labels import Truth
from grantline.grants.funders.ids.context import ArticleContext
from grantline.grants.funders.mentions import MentionIndex
from grantline.grants.funders.registry.entry import fundref_id
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.numbers.number import Number
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.text.passages import Passage, select_passages
from grantline.grants.text.words import Sentence
from grantline.training.grants.corpus.documents import Document

# Plain text has no byline, and the finder of mentions often takes a known name for the whole of a longer one.
_WITHOUT_BYLINE_SHARE = 0.25
_CUT_SHORT_SHARE = 0.3


class IdLabel(NamedTuple):
    """A name as an article prints it, with every id that would be right. With none, the funder is unregistered."""

    name: str
    number: str | None
    fundrefs: tuple[str, ...]


class NameExample(NamedTuple):
    """A labelled name in its place. A publisher's id is `weak`: it may be wrong, and it is never "none"."""

    source: str  # the article's id, or else the name
    sentence: Sentence
    first: int
    stop: int
    number: Number | None
    article: ArticleContext
    fundrefs: tuple[str, ...]
    weak: bool


def read_names(path: Path) -> Iterator[NameExample]:
    """Rows of `name` and `fundref`, as publishers deposit them."""
    nowhere = ArticleContext([], ListedByline())
    for row in require_rows(path, parse_json):
        yield standing_alone(row["name"], row["name"], None, nowhere, (row["fundref"],), weak=True)


def examples_in(document: Document, known: KnowledgeBase, *, varied: bool) -> Iterator[NameExample]:
    source, tags = document.article_id, [tag for tag in document.article.awards if fundref_id(tag.funder_id)]
    labels = _id_labels(document.truth)
    if not (tags or labels):
        return
    chance = random.Random(source)
    passages, index = select_passages(document.article.blocks), MentionIndex(known)
    mentions = [mention for passage in passages if passage.may_credit for mention in index.of(passage)]
    has_byline = not varied or chance.random() >= _WITHOUT_BYLINE_SHARE
    article = ArticleContext(mentions, document.article.byline if has_byline else ListedByline())
    for label in labels:
        number = _number(TaggedAward(label.number, None, None))
        if place := _place_of(label, passages):
            passage, first, stop = place
            inner = [span for span in index.known_names(passage) if first <= span[0] and span[1] <= stop]
            inner = [span for span in inner if 2 * (span[1] - span[0]) >= stop - first]
            if varied and inner and chance.random() < _CUT_SHORT_SHARE:
                first, stop = chance.choice(inner)
            yield NameExample(source, passage.sentence, first, stop, number, article, label.fundrefs, False)
        else:
            yield standing_alone(source, label.name, number, article, label.fundrefs, weak=False)
    for tag in tags:
        if tag.funder_name:
            yield standing_alone(
                source, tag.funder_name, _number(tag), article, (str(fundref_id(tag.funder_id)),), weak=True
            )


def standing_alone(
    source: str, name: str, number: Number | None, article: ArticleContext, fundrefs: tuple[str, ...], weak: bool
) -> NameExample:
    sentence = Sentence(name, Zone.FUNDING)
    return NameExample(source, sentence, 0, len(sentence.words), number, article, fundrefs, weak)


def _id_labels(truth: Truth) -> list[IdLabel]:
    """A grant or a funder without `fundrefs` is unsettled, and is left out."""
    numbered = [
        IdLabel(grant.funder, grant.number, grant.fundrefs)
        for grant in truth.grants
        if grant.funder and grant.fundrefs is not None
    ]
    credited = [
        IdLabel(funder.name, None, funder.fundrefs)
        for funder in truth.funders or ()
        if funder.name and funder.fundrefs is not None
    ]
    return numbered + credited


def _number(tag: TaggedAward) -> Number | None:
    return next((Number(sentence, candidate, 0.0) for sentence, candidate in tagged_numbers(tag)), None)


def _place_of(label: IdLabel, passages: list[Passage]) -> tuple[Passage, int, int] | None:
    """The name's last place before its number, or else its first."""
    naming = [passage for passage in passages if label.name in passage.text]
    for passage in sorted(naming, key=lambda passage: (label.number or "") not in passage.text):
        start = passage.text.rfind(label.name, 0, max(0, passage.text.find(label.number or "")))
        start = start if start >= 0 else passage.text.find(label.name)
        return passage, *passage.sentence.word_range(start, start + len(label.name))
    return None
