"""Replays a site that retrains triage on its curators' verdicts, beside one that never does.

python -m tests.scoring.triage.replay $DATA/triage/*-train.jsonl.xz

The first third of a training file is the labelled set. The rest arrives in rounds, and curators judge only what the
current model selects and the audit sample. The test file beside it is scored at the end, and teaches nothing.
"""

import argparse
import random
from pathlib import Path

import numpy as np

from grantline.pipeline import DEFAULT_AUDIT_SHARE
from grantline.training.triage.examples import categories_in, labels_of, read_examples
from grantline.training.triage.fitting import Trainer
from grantline.training.triage.measures import Confusion, default_utility, work_saved
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import scores_of
from grantline.training.triage.verdicts import Verdict
from grantline.triage.features import Method

MIN_POSITIVES = 5  # the labelled set grows until it has this many
COLUMNS = ("set", "feed", "verdicts", "audited", "U never", "U unmoved", "U retrained", "WSS never", "WSS retrained")


def arrivals(path, chance):
    """The Cohen reviews are split by time, so they arrive by PMID. The other sets arrive shuffled."""
    articles = list(read_examples(path, False))
    if path.name.startswith("cohen"):
        return sorted(articles, key=lambda each: int(each.article_id))
    return chance.sample(articles, len(articles))


class Site:
    """Trains on the first third of the articles, and retrains as the rest arrive."""

    def __init__(self, articles, chance, rounds=2, audit_share=DEFAULT_AUDIT_SHARE, positives_kept=1.0):
        thinning = random.Random(1)
        [self.category] = categories_in(articles)
        labels = labels_of(articles, self.category)
        utility = default_utility(labels)
        self.worth = utility * positives_kept  # as if what is scored were thinned too, without the noise of a draw
        recipe = Recipe(utilities={self.category: utility})
        start = max(len(articles) // 3, np.flatnonzero(labels)[MIN_POSITIVES - 1] + 1)
        self.labelled, self.verdicts, self.arrived = articles[:start], [], 0
        self.first = self.current = Trainer(self.labelled, recipe).fit(Method.JOINT)
        for rows in np.array_split(np.arange(start, len(articles)), rounds):
            batch = [articles[row] for row in rows if not labels[row] or thinning.random() < positives_kept]
            self.arrived += len(batch)
            for article, score in zip(batch, self.scores(self.current, batch), strict=True):
                verdict = Verdict(article, selected=bool(score > 0), audit=chance.random() < audit_share)
                if verdict.selected or verdict.audit:
                    self.verdicts.append(verdict)
            self.current = Trainer(self.labelled, recipe, self.verdicts).fit(Method.JOINT)

    def scores(self, trained, articles):
        return scores_of(trained.classifier, articles)[self.category]

    def unmoved_scores(self, articles):
        """The retrained model's, without the threshold for the feed."""
        return self.scores(self.current, articles) + self.current.notes[self.category].get("threshold", 0)

    def utility(self, articles, scores):
        return Confusion.of(labels_of(articles, self.category), scores > 0).utility(self.worth)


def replay(path, rounds, audit_share, positives_kept):
    """A row of COLUMNS."""
    chance = random.Random(0)
    site = Site(arrivals(path, chance), chance, rounds, audit_share, positives_kept)
    test = list(read_examples(path.with_name(path.name.replace("-train", "-test")), False))
    truth = labels_of(test, site.category)
    never, retrained = (site.scores(each, test) for each in (site.first, site.current))
    sizes = [len(site.labelled), site.arrived, len(site.verdicts), sum(each.audit for each in site.verdicts)]
    utilities = [site.utility(test, scores) for scores in (never, site.unmoved_scores(test), retrained)]
    return [*sizes, *utilities, work_saved(truth, never), work_saved(truth, retrained)]


def show(name, row):
    cells = (f"{value:14.3f}" if isinstance(value, float) else f"{value:14}" for value in row)
    print(f"{name:32}", *cells, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training_files", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--audit-share", type=float, default=DEFAULT_AUDIT_SHARE)
    parser.add_argument("--positives-kept", type=float, default=1.0, help="below 1, positives get rarer after the set")
    options = parser.parse_args()
    show("", (column.rjust(14) for column in COLUMNS))
    reviews = []
    for path in options.training_files:
        row = replay(path, options.rounds, options.audit_share, options.positives_kept)
        show(path.name.partition("-train")[0], row)
        if path.name.startswith("cohen"):
            reviews.append(row)
    if reviews:
        show(f"Cohen, mean of {len(reviews)}", np.mean(reviews, axis=0))


if __name__ == "__main__":
    main()
