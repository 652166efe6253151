"""From held-out scores to odds, and from odds to the threshold for a site's feed."""

import math

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from grantline.training.triage.examples import Labels
from grantline.triage.scorers import Floats

# How far a feed's log odds are expected to lie from the training set's: the deviation of a normal prior.
# tests/scoring/triage/shift.py chose it, on training files.
EXPECTED_SHIFT = 0.25


def calibration(scores: Floats, labels: Labels) -> tuple[float, float]:
    """Platt's scaling: the line that turns held-out scores into log odds."""
    spread = float(scores.std()) or 1.0
    line = LogisticRegression(C=100).fit(scores[:, None] / spread, labels)
    if line.coef_[0, 0] <= 0:
        # Held-out articles show no signal. The regression's own odds then serve, moved to the set's prior.
        return 1.0, math.log(labels.sum() / (~labels).sum())
    return float(line.coef_[0, 0]) / spread, float(line.intercept_[0])


def feed_threshold(
    scores: Floats, labels: Labels, weights: Floats, utility: float, expected_shift: float = EXPECTED_SHIFT
) -> float:
    """The score above which reading pays, in a feed where each article occurs as often as its weight says."""
    centre = float(scores.mean())
    slope, offset = calibration(scores - centre, labels)
    shift = _prior_shift(slope * (scores - centre) + offset, labels, weights, expected_shift)
    return centre - (offset + shift + math.log(utility)) / slope


def _prior_shift(log_odds: Floats, labels: Labels, weights: Floats, expected_shift: float) -> float:
    """What to add to the log odds so that they expect as many positives as the feed has."""
    # Scaled to Kish's effective sample size: a few heavy audit verdicts are little evidence, and move it little.
    evidence = weights * weights.sum() / np.square(weights).sum()

    def gradient(shift: float) -> float:
        return float(evidence @ (labels - expit(log_odds + shift))) - shift / expected_shift**2

    bound = float(evidence.sum()) * expected_shift**2 + 1
    return float(brentq(gradient, -bound, bound))
