"""Gives the base model its site's labels as verdicts, and scores what it learns on the site's other articles.

    python -m tests.scoring.learning.replay FOLDER [PLOT.svg]

FOLDER is what `site` wrote. Indexers see what the base model sends for review, and the audit sample.
"""

import random
import sys
import time
from itertools import islice
from pathlib import Path
from pickle import dumps, loads

from msgspec import structs

from grantline.evaluation.labels import Label
from grantline.evaluation.matching import match_grants
from grantline.feedback.message import Feedback
from grantline.grants.awards.record import grant_of
from grantline.grants.model import GrantModel
from grantline.grants.numbers.finding import Method
from grantline.learning.learner import learn
from grantline.model.file import read_model_file, unpack
from grantline.pipeline import DEFAULT_AUDIT_SHARE, Pipeline
from grantline.training.grants.corpus.documents import lot
from grantline.training.grants.judging import id_is_right
from grantline.training.grants.report.figures import figures_of

BATCHES = (100, 500)
WRONG_EVERY = 20


def grants_of(awards, pipeline):
    calibration = pipeline.model.calibrations[Method.TREES]
    return [grant_of(award, calibration, calibration.threshold) for award in awards]


def needs_review(grants):
    return any(grant["status"] == "review" for grant in grants)


def verdicts(feed, pipeline):
    for document in feed:
        findings = pipeline.finder.find(document.article)
        grants, audit = grants_of(findings.awards, pipeline), lot(document, "audit") < DEFAULT_AUDIT_SHARE
        if audit or needs_review(grants):
            record = {"article_id": document.article_id, "audit": audit, "grants": grants}
            record["statements"] = findings.statements.shown
            found = {label: grant["funder"] for grant, label in match_grants(grants, document.truth).pairs}
            labels = tuple(as_at_the_desk(label, found.get(label), pipeline) for label in document.truth.grants)
            yield Feedback(document.article_id, record, structs.replace(document.truth, grants=labels))


def as_at_the_desk(label, found, pipeline):
    """An indexer keeps an id that is right, and else picks one."""
    keeps = id_is_right(label.fundrefs, found, pipeline.finder.knowledge_base)
    fundref = found["fundref"] if keeps else next(iter(label.fundrefs or ()), None)
    return Label(label.number, label.funder, fundref, label.also, unregistered=label.fundrefs == ())


def with_wrong_ones(feedback):
    """By turns, a verdict strikes out all its grants, or gives them all to a funder of another article."""
    chance, labels = random.Random(0), [label for each in feedback for label in each.truth.grants]
    spoilt = list(feedback)
    for turn, position in enumerate(range(WRONG_EVERY - 1, len(feedback), WRONG_EVERY)):
        right, other = feedback[position], chance.choice(labels)
        grants = [structs.replace(other, number=label.number, also=()) for label in right.truth.grants if turn % 2]
        spoilt[position] = Feedback(right.feedback_id, right.record, structs.replace(right.truth, grants=tuple(grants)))
    return spoilt


def is_hands_free(matching, knowledge_base):
    """Every grant is found and accepted, with the right id or rightly with none, and nothing else is found."""
    funders = [(grant["funder"], label.fundrefs) for grant, label in matching.pairs if label.fundrefs is not None]
    return not (matching.false or matching.missed or needs_review(grant for grant, _ in matching.pairs)) and all(
        id_is_right(ids, funder, knowledge_base) or not (ids or funder["fundref"]) for funder, ids in funders
    )


def score(file, test):
    pipeline = Pipeline(GrantModel(file))
    found = [grants_of(pipeline.finder.awards(document.article), pipeline) for document in test]
    matchings = [match_grants(grants, document.truth) for grants, document in zip(found, test, strict=True)]
    figures = figures_of(matchings, pipeline.finder.knowledge_base)
    return {
        "hands_free": round(
            sum(is_hands_free(each, pipeline.finder.knowledge_base) for each in matchings) / len(test), 4
        ),
        "articles_in_review": sum(map(needs_review, found)),
        "grants_in_review": sum(grant["status"] == "review" for grants in found for grant in grants),
        **{name: figures[name] for name in ("accepted_true", "accepted_precision", "f1")},
    }


def plot(curves, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(5, 3), layout="constrained")
    axes = figure.subplots()
    for name, curve in curves.items():
        axes.plot(list(curve), [figures["hands_free"] for figures in curve.values()], "o-", label=name)
    axes.set(xlabel="verdicts", ylabel="hands_free")
    axes.legend()
    figure.savefig(path)


def main(folder, plot_file=None):
    feed, test = loads((folder / "site.pickle").read_bytes())
    base = read_model_file(folder / "base.model")
    if not (kept := folder / "verdicts.pickle").exists():
        kept.write_bytes(dumps(list(islice(verdicts(feed, Pipeline(GrantModel(base))), BATCHES[-1]))))
    right = loads(kept.read_bytes())
    start = score(base, test)
    print(f"{len(right)} verdicts, {sum(each.record['audit'] for each in right)} audited; at first {start}", flush=True)
    curves = {}
    for name, feedback in {"right verdicts": right, "one in twenty wrong": with_wrong_ones(right)}.items():
        curves[name] = {0: start}
        for count in BATCHES:
            began = time.process_time()
            packed, comparison = learn(base, feedback[:count], [])
            seconds = time.process_time() - began
            curves[name][count] = figures = score(unpack(packed), test)
            print(f"{name}, {count}: {comparison.finding} in {seconds:.0f} s of CPU; {figures}", flush=True)
    if plot_file:
        plot(curves, plot_file)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
