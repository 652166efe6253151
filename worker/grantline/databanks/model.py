"""The learned judge of accessions, and its file."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grantline.grants.scoring.ranker import Features, Linear, probability
from grantline.model.file import read_model_file

KIND = "accessions"
FEATURE_VERSION = 1
DEFAULT_MODEL = Path(__file__).with_name("accessions.model")


class AccessionModel(NamedTuple):
    """Gives the chance that an accession is the article's own."""

    linear: Linear
    slope: float  # with the offset, what calibrates the linear score
    offset: float
    threshold: float  # the confidence that `accepted` needs

    def confidence(self, terms: list[str]) -> float:
        return round(probability(self.slope * self.linear.score([Features(terms)]) + self.offset), 3)

    def parts(self) -> dict[str, Any]:
        linear = {"weights": self.linear.weights, "bias": self.linear.bias}
        return {"linear": linear, "calibration": [self.slope, self.offset, self.threshold]}


@cache
def default_model() -> AccessionModel:
    file = read_model_file(DEFAULT_MODEL)
    file.require(KIND, FEATURE_VERSION)
    return AccessionModel(Linear(**file.parts["linear"]), *file.parts["calibration"])
