"""Chooses EXPECTED_SHIFT. It opens no test file.

python -m tests.scoring.triage.shift $DATA/triage/*-train.jsonl.xz

Each training file is replayed without its last quarter, which is then scored with the threshold that each candidate
gives. That is done for a steady feed, and for one in which positives become four times rarer. The Cohen reviews
count together as one set.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

from grantline.training.triage import fitting
from grantline.training.triage.methods.calibration import feed_threshold
from tests.scoring.triage.replay import Site, arrivals, show

CANDIDATES = (0.01, 0.125, 0.25, 0.5, 1.0, 2.0)
POSITIVES_KEPT = (1.0, 0.25)


def utilities(path, positives_kept):
    """Without a threshold for the feed, and then with each candidate's."""
    chance = random.Random(0)
    articles = arrivals(path, chance)
    cut = len(articles) * 3 // 4
    with mock.patch.object(fitting, "feed_threshold", wraps=feed_threshold) as spy:
        site = Site(articles[:cut], chance, rounds=1, positives_kept=positives_kept)
    thresholds = [0, *(feed_threshold(*spy.call_args.args, candidate) for candidate in CANDIDATES)]
    scores = site.unmoved_scores(articles[cut:])
    return [site.utility(articles[cut:], scores - threshold) for threshold in thresholds]


def main(paths):
    show("", ["unmoved".rjust(14), *CANDIDATES])
    rows = defaultdict(list)
    for positives_kept in POSITIVES_KEPT:
        for path in paths:
            name = "Cohen" if path.name.startswith("cohen") else path.name.partition("-train")[0]
            rows[f"{name}, {positives_kept:.0%} kept"].append(utilities(path, positives_kept))
    means = {name: np.mean(each, axis=0) for name, each in rows.items()}
    for name, row in (means | {"mean": np.mean(list(means.values()), axis=0)}).items():
        show(name, row)


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
