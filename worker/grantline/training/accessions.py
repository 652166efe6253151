"""Fits the model that tells an article's own accessions from cited ones. `make accessions-model` runs it."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from grantline.article import Block
from grantline.databanks import LISTED_FROM, described_candidates
from grantline.databanks.model import FEATURE_VERSION, KIND, AccessionModel
from grantline.evaluation.json_rows import require_rows
from grantline.events import parse_event
from grantline.grants.scoring.ranker import Features, Linear, probability
from grantline.model.file import pack
from grantline.readers import read_article

_FOLDS = 10
_RAREST_TERM = 4
_REGULARIZATION = 2.0
_WORD_SCALE = 0.4
_WANTED_PRECISION = 0.99
# A sentence or a table can list hundreds, which would teach nothing more than its first few.
_MOST_FROM_A_SENTENCE = 2
_MOST_FROM_TABLES = 12


class Labels(msgspec.Struct):
    """An article's own accessions."""

    article_id: str
    accessions: set[str]
    ignore: set[str] = set()  # those on which indexers could disagree
    shaped_wording: bool = False  # `wording` was written from its errors, so it cannot show how sure the model is


class Example(NamedTuple):
    """A candidate's terms, and whether it is the article's own."""

    terms: list[str]
    is_own: bool
    fold: int
    is_fresh: bool


def examples_of(blocks: Sequence[Block], labels: Labels) -> Iterator[Example]:
    fold = hashlib.sha256(labels.article_id.encode()).digest()[0] % _FOLDS
    taken = Counter[object]()
    for candidate, terms, _ in described_candidates(blocks):
        best, is_own = candidate.best, candidate.accession in labels.accessions
        place, most = (is_own, _MOST_FROM_TABLES) if best.is_in_table else (best.sentence, _MOST_FROM_A_SENTENCE)
        if candidate.accession not in labels.ignore and taken[place] < most:
            taken[place] += 1
            yield Example(terms, is_own, fold, not labels.shaped_wording)


def fit_accessions(examples: Sequence[Example]) -> tuple[AccessionModel, dict[str, float]]:
    """The model, and its figures by cross-validation, on which it is also calibrated."""
    scores, answers = [], []
    for fold in range(_FOLDS):
        linear = _fit_linear([each for each in examples if each.fold != fold])
        held_out = [each for each in examples if each.fold == fold and each.is_fresh]
        scores += [linear.score([Features(each.terms)]) for each in held_out]
        answers += [each.is_own for each in held_out]
    calibration = LogisticRegression(C=100).fit(np.reshape(scores, (-1, 1)), answers)
    slope, offset = (round(value.item(), 3) for value in (calibration.coef_, calibration.intercept_))
    confidence, is_own = (
        np.array([round(probability(slope * score + offset), 3) for score in scores]),
        np.array(answers),
    )
    threshold = min((bar for bar in confidence if is_own[confidence >= bar].mean() >= _WANTED_PRECISION), default=1.0)
    figures = {
        "examples": len(answers),
        "accepted_precision": is_own[confidence >= threshold].mean(),
        "accepted_recall": (confidence[is_own] >= threshold).mean(),
        "precision": is_own[confidence >= LISTED_FROM].mean(),
        "recall": (confidence[is_own] >= LISTED_FROM).mean(),
    }
    model = AccessionModel(_fit_linear(examples), slope, offset, float(threshold))
    return model, {name: round(float(value), 3) for name, value in figures.items()}


def _fit_linear(examples: Sequence[Example]) -> Linear:
    vectorizer = CountVectorizer(analyzer=list, min_df=_RAREST_TERM, dtype=float)
    matrix = vectorizer.fit_transform([each.terms for each in examples])
    terms = vectorizer.get_feature_names_out()
    # Words are many and each is seen seldom, so they are held closer to zero than the other terms.
    scale = np.array([_WORD_SCALE if " word=" in term else 1.0 for term in terms])
    regression = LogisticRegression(C=_REGULARIZATION, max_iter=1000)
    regression.fit(matrix.multiply(scale), [each.is_own for each in examples])
    weights = dict(zip(terms, (regression.coef_[0] * scale).round(3).tolist(), strict=True))
    return Linear(weights, round(regression.intercept_.item(), 3))


def _read_examples(sets: Iterable[Path], labels: dict[str, Labels]) -> Iterator[Example]:
    for path in sets:
        for event in require_rows(path, parse_event):
            if event.article_id in labels and event.content:
                yield from examples_of(read_article(event.content, event.format).blocks, labels[event.article_id])


@click.command(help=__doc__)
@click.argument("sets", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--labels", required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--out", required=True, type=click.Path(path_type=Path))
def command(sets: tuple[Path, ...], labels: Path, out: Path) -> None:
    by_id = {row.article_id: row for row in require_rows(labels, msgspec.json.Decoder(Labels).decode)}
    model, figures = fit_accessions(list(_read_examples(sets, by_id)))
    out.write_bytes(pack(KIND, FEATURE_VERSION, model.parts(), {"articles": len(by_id)}, figures))
    click.echo({"threshold": model.threshold, **figures})


if __name__ == "__main__":
    command()
