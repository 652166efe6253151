"""An operator's own labelled articles, on which every model is scored before it serves."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from grantline.errors import ModelError, UsageError
from grantline.evaluation.json_rows import parse_json, require_rows
from grantline.evaluation.labels import Truth, invalid, parse_truth
from grantline.evaluation.matching import Matching, match_grants
from grantline.events import Event, parse_event
from grantline.pipeline import Pipeline


class LabelledArticle(NamedTuple):
    """An article with its right grants."""

    event: Event
    truth: Truth


class Score(NamedTuple):
    """Of the numbers, whatever their status."""

    precision: float
    recall: float
    f1: float

    @classmethod
    def of(cls, matchings: Sequence[Matching]) -> "Score":
        right = sum(len(matching.pairs) for matching in matchings)
        found = right + sum(len(matching.false) for matching in matchings)
        wanted = right + sum(len(matching.missed) for matching in matchings)
        return cls(right / found, right / wanted, 2 * right / (found + wanted)) if right else cls(0.0, 0.0, 0.0)


def read_labelled_set(path: str | Path) -> list[LabelledArticle]:
    """Article events with `grants` added. A bad row is an error, since leaving it out would change the score."""
    articles = list(require_rows(path, _parse_row))
    if not any(article.truth.grants for article in articles):
        raise UsageError(f"{path} has no labelled grant, so it cannot score a model")
    return articles


def match_article(pipeline: Pipeline, article: LabelledArticle) -> Matching:
    """The grants of a refused article are missed."""
    record = pipeline.process(article.event).record
    return match_grants(record["grants"] if record else [], article.truth)


def vet_model(pipeline: Pipeline, articles: Sequence[LabelledArticle], floor: float = 0.0) -> Score:
    """Raises a ModelError, as a damaged file does, for a model whose F1 is below the floor."""
    score = Score.of([match_article(pipeline, article) for article in articles])
    if score.f1 < floor:
        raise ModelError(
            f"model {pipeline.model.version} has F1 {score.f1:.4f} on the labelled set (precision "
            f"{score.precision:.4f}, recall {score.recall:.4f}), which is below the floor of {floor:g}"
        )
    return score


def _parse_row(value: bytes) -> LabelledArticle:
    truth, event = parse_truth(parse_json(value)), parse_event(value)
    if event.content is None:
        raise invalid("a labelled article needs content or content_base64")
    return LabelledArticle(event, truth)
