"""The fitted classifiers, as plain arrays. A score above zero selects."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.integer]


def cosine_normalized(values: Floats) -> Floats:
    length = float(np.sqrt(values @ values))
    return values / length if length else values


def _require(array: np.ndarray, kind: str, length: int, name: str) -> None:
    if array.dtype.kind != kind or array.shape != (length,) or not np.isfinite(array).all():
        raise ValueError(f"its {name} are not {length} finite numbers of the right type")


@dataclass(frozen=True)
class Linear:
    """A weighted sum of the features: logistic regression or Naive Bayes."""

    scale: Floats  # for each feature; zero leaves it out
    weights: Floats
    bias: float

    def check(self, features: int) -> None:
        _require(self.scale, "f", features, "scales")
        _require(self.weights, "f", features, "weights")

    def weigh(self, columns: Integers, frequencies: Floats) -> tuple[float, Floats]:
        """The score, and how far each of the article's features pushed it."""
        pushes = cosine_normalized(frequencies * self.scale[columns]) * self.weights[columns]
        return float(pushes.sum()) + self.bias, pushes


@dataclass(frozen=True)
class Rbf:
    """An SVM whose support vectors are stored by feature, so that only the article's own features are visited."""

    scale: Floats
    starts: Integers  # feature f has the entries starts[f]:starts[f + 1] of `vectors` and `values`
    vectors: Integers
    values: Floats
    squares: Floats  # each support vector's squared length
    duals: Floats
    gamma: float
    bias: float

    def check(self, features: int) -> None:
        _require(self.scale, "f", features, "scales")
        _require(self.starts, "i", features + 1, "offsets")
        _require(self.vectors, "i", int(self.starts[-1]), "support vectors")
        _require(self.values, "f", len(self.vectors), "support vectors' values")
        _require(self.duals, "f", len(self.duals), "coefficients")
        _require(self.squares, "f", len(self.duals), "support vectors' lengths")
        in_range = (self.vectors >= 0) & (self.vectors < len(self.duals))
        if self.starts[0] != 0 or (np.diff(self.starts) < 0).any() or not in_range.all() or self.gamma <= 0:
            raise ValueError("its support vectors do not fit together")

    def weigh(self, columns: Integers, frequencies: Floats) -> tuple[float, Floats]:
        """The score, and how far each feature pulled the article towards the support vectors that share it."""
        point = cosine_normalized(frequencies * self.scale[columns])
        first, sizes = self.starts[columns], self.starts[columns + 1] - self.starts[columns]
        owners = np.repeat(np.arange(len(columns)), sizes)
        entries = np.arange(len(owners)) + (first - (np.cumsum(sizes) - sizes))[owners]
        vectors, products = self.vectors[entries], self.values[entries] * point[owners]
        distances = point @ point + self.squares - 2 * np.bincount(vectors, products, len(self.duals))
        pulls = self.duals * np.exp(-self.gamma * distances)
        pushes = np.bincount(owners, products * pulls[vectors], len(columns))
        return float(pulls.sum()) + self.bias, np.asarray(pushes, np.float64)


Scorer = Linear | Rbf
