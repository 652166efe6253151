"""Moves the weights of a linear model toward new answers, each no further than its prior allows.

The old weights are the mean of a Gaussian prior, and the likelihood is a softmax over each question's options, in which
"none of them" scores zero. With one option that is logistic regression.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WITNESSES = 2  # articles that must agree on something before it is learned
_LEAST_PULL = 0.02
_LEAST_MOVE = 0.005
_STEPS = 60
_FIRST_STEP, _LONGER, _SHORTER = 0.05, 1.2, 0.5

Floats = NDArray[np.float64]


class Option(NamedTuple):
    """An option is one possible answer, with the score that the old weights give it."""

    features: Mapping[str, float]
    score: float
    right: bool


Question = Sequence[Option]


class Prior(NamedTuple):
    """A prior has the variance with which a weight may fall, and that with which it may rise."""

    falling: float
    rising: float


def adjustments(
    articles: Sequence[Sequence[Question]], prior: Callable[[str], Prior], slips: float = 0.0
) -> dict[str, float]:
    """How far to move each feature's weight. `slips` is the chance that an answer was given carelessly."""
    answers = _Answers(articles, slips)
    if not answers.names:
        return {}
    answers.keep_only(answers.witnessed())
    falling, rising = np.array([prior(name) for name in answers.names]).T
    moves = _minimum(lambda moves: answers.slope(moves) + moves / np.where(moves < 0, falling, rising), np.sqrt(rising))
    return {
        name: round(move, 3)
        for name, move in zip(answers.names, moves.tolist(), strict=True)
        if abs(move) >= _LEAST_MOVE
    }


class _Answers:
    """The answers are a sparse matrix with a row for each option and a column for each feature."""

    def __init__(self, articles: Sequence[Sequence[Question]], slips: float) -> None:
        questions = [(article, question) for article, its_own in enumerate(articles) for question in its_own]
        options = [option for _, question in questions for option in question]
        self.names = sorted({name for option in options for name in option.features})
        column_of = {name: column for column, name in enumerate(self.names)}
        self._slips = slips
        self._scores = np.array([option.score for option in options])
        self._right = np.array([option.right for option in options])
        self._question = np.repeat(np.arange(len(questions)), [len(question) for _, question in questions])
        self._article = np.array([article for article, question in questions for _ in question], np.intp)
        self._rows = np.repeat(np.arange(len(options)), [len(option.features) for option in options])
        self._columns = np.array([column_of[name] for option in options for name in option.features], np.intp)
        self._values = np.array([value for option in options for value in option.features.values()], float)

    def slope(self, moves: Floats) -> Floats:
        """Of the negative log-likelihood."""
        return _sums(self._columns, self._pulls(moves), len(self.names))

    def witnessed(self) -> NDArray[np.bool_]:
        """The features that enough articles pull one way. One article alone could only be learned by heart."""
        width, pulls = len(self.names), self._pulls(np.zeros(len(self.names)))
        pairs, pair = np.unique(self._article[self._rows] * width + self._columns, return_inverse=True)
        by_article, columns = _sums(pair, pulls, len(pairs)), pairs % width
        agrees = by_article * np.sign(_sums(columns, by_article, width))[columns] >= _LEAST_PULL
        return np.bincount(columns[agrees], minlength=width) >= WITNESSES

    def keep_only(self, features: NDArray[np.bool_]) -> None:
        kept = features[self._columns]
        self._rows, self._columns, self._values = self._rows[kept], self._columns[kept], self._values[kept]

    def _pulls(self, moves: Floats) -> Floats:
        """Each entry's part of the slope."""
        scores = self._scores + _sums(self._rows, self._values * moves[self._columns], len(self._scores))
        odds, question = np.exp(np.clip(scores, -50, 50)), self._question
        none_is_right = np.bincount(question, self._right) == 0
        of_all = (np.bincount(question, odds) + 1)[question]
        of_right = (np.bincount(question, odds * self._right) + none_is_right)[question]
        meant = of_right / (of_right + self._slips * of_all)
        errors = meant * (odds / of_all - odds * self._right / of_right)
        pulls: Floats = errors[self._rows] * self._values
        return pulls


def _sums(groups: NDArray[np.intp], values: Floats, count: int) -> Floats:
    return np.bincount(groups, values, count).astype(np.float64)


def _minimum(slope_at: Callable[[Floats], Floats], scales: Floats) -> Floats:
    """Resilient propagation, which needs only signs. SciPy has better methods, but a plain install lacks it."""
    point, previous, steps = np.zeros_like(scales), np.zeros_like(scales), _FIRST_STEP * scales
    for _ in range(_STEPS):
        direction = np.sign(slope_at(point))
        turn = direction * previous
        steps = steps * np.select([turn > 0, turn < 0], [_LONGER, _SHORTER], 1.0)
        previous = np.where(turn < 0, 0.0, direction)
        point = point - previous * steps
    return point
