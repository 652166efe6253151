"""The HTML page of `evaluate --report`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from grantline.evaluation.labels import Label
from grantline.exports.page import highlighted
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.pipeline import Pipeline
from grantline.records import Grant
from grantline.training.grants.corpus.alignment import occurrences
from grantline.training.grants.judging import funder_is_right
from grantline.training.grants.report.charts import Point, chart
from grantline.training.grants.report.figures import figures_of
from grantline.training.grants.report.results import Result

_HEAD = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><title>Grantline evaluation</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; }
table { border-collapse: collapse; }
th, td { text-align: left; vertical-align: top; padding: .3rem .9rem .3rem 0; border-top: 1px solid #8884; }
mark { background: #ffdf8a; color: #000; }
</style>
"""
# Most grants are near certain, so the bins narrow toward 1.
_BIN_EDGES = (0.0, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99, 1.01)
_PUBLISHER_FIGURES = ("precision", "recall", "f1", "funder_name", "accepted_recall")


class _Judged(NamedTuple):
    """A judged grant knows whether its number, and its funder too, are right."""

    confidence: float
    number_right: bool
    right: bool


def render_report(results: Sequence[Result], pipeline: Pipeline) -> str:
    knowledge_base = pipeline.finder.knowledge_base
    judged = sorted(
        (each for result in results for each in _judge(result, knowledge_base)), key=lambda each: -each.confidence
    )
    wanted = sum(len(result.matching.pairs) + len(result.matching.missed) for result in results)
    curves = {
        "number": _precision_by_recall([each.number_right for each in judged], wanted),
        "number and funder": _precision_by_recall([each.right for each in judged], wanted),
    }
    figures = figures_of([result.matching for result in results], knowledge_base)
    errors = [row for result in results for row in _errors(result, knowledge_base)]
    return "\n".join(
        [
            _HEAD,
            f"<h1>Model {pipeline.model.version} on {len(results):,} articles with {wanted:,} grants</h1>",
            _table(("Figure", "Value"), ((name, f"{value:.4f}") for name, value in figures.items())),
            "<h2>Curves</h2>",
            chart("Precision and recall as the threshold falls", ("recall", "precision"), curves),
            chart("Calibration", ("confidence", "share right"), {"number and funder": _bins(judged)}, diagonal=True),
            "<h2>By publisher</h2>",
            _table(("Publisher", "Articles", *_PUBLISHER_FIGURES), _by_publisher(results, knowledge_base)),
            f"<h2>Errors ({len(errors):,})</h2>",
            _table(("Article", "Error", "Sentence"), errors),
            "</html>\n",
        ]
    )


def _has_right_funder(label: Label, grant: Grant, knowledge_base: KnowledgeBase) -> bool:
    return not (label.funder or label.fundref) or funder_is_right(label, grant["funder"], knowledge_base)


def _judge(result: Result, knowledge_base: KnowledgeBase) -> Iterator[_Judged]:
    for grant, label in result.matching.pairs:
        yield _Judged(grant["confidence"], True, _has_right_funder(label, grant, knowledge_base))
    yield from (_Judged(grant["confidence"], False, False) for grant in result.matching.false)


def _precision_by_recall(right: Sequence[bool], wanted: int) -> list[Point]:
    return [(total / wanted, total / count) for count, total in enumerate(accumulate(map(int, right)), 1)]


def _bins(judged: Sequence[_Judged]) -> list[Point]:
    bins = ([each for each in judged if low <= each.confidence < high] for low, high in pairwise(_BIN_EDGES))
    return [(fmean(each.confidence for each in group), fmean(each.right for each in group)) for group in bins if group]


def _by_publisher(results: Sequence[Result], knowledge_base: KnowledgeBase) -> Iterator[Sequence[str]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.event.publisher or "(not given)"].append(result.matching)
    for publisher, matchings in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        figures = figures_of(matchings, knowledge_base)
        values = (f"{figures[name]:.3f}" if name in figures else "" for name in _PUBLISHER_FIGURES)
        yield escape(publisher), str(len(matchings)), *values


def _errors(result: Result, knowledge_base: KnowledgeBase) -> Iterator[Sequence[str]]:
    article = escape(result.event.article_id)
    if result.refusal:
        yield article, escape(f"refused: {result.refusal}"), ""
    for label in result.matching.missed:
        yield article, escape(f"missed {label.number}"), _where(label, result)
    for grant in result.matching.false:
        yield article, escape(f"false {grant['number']} ({grant['status']})"), _evidence(grant)
    for grant, label in result.matching.pairs:
        if not _has_right_funder(label, grant, knowledge_base):
            found = grant["funder"]["name"] if grant["funder"] else "none"
            error = f"funder is {label.funder or label.fundref}, not {found} ({grant['status']})"
            yield article, escape(error), _evidence(grant)


def _evidence(grant: Grant) -> str:
    return highlighted(grant["evidence"]) if grant["evidence"] else "(in the publisher's tags only)"


def _where(label: Label, result: Result) -> str:
    for text, zone, *_ in result.sentences:
        for start, end in occurrences((label.number, *label.also), text):
            return highlighted({"sentence": text, "start": start, "end": end, "zone": zone})
    return "(not in the text that was read)"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already."""
    lines = ["".join(f"<th>{heading}</th>" for heading in headings)]
    lines += ("".join(f"<td>{cell}</td>" for cell in row) for row in rows)
    return "<table>\n" + "".join(f"<tr>{line}</tr>\n" for line in lines) + "</table>"
