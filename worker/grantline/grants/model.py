"""The grant model: all that was learned, and how it is laid out in the model file."""

from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from grantline.errors import ModelError
from grantline.grants.awards.confidence import Calibration
from grantline.grants.credits.confidence import CreditCalibration
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase, knowledge_base_with, names_only
from grantline.grants.funders.resolve import CountryOdds
from grantline.grants.numbers.bayes import NaiveBayes
from grantline.grants.numbers.finding import Method
from grantline.grants.scoring.ranker import Linear, Ranker, Trees
from grantline.model.file import ModelFile, read_model_file

KIND = "grants"
# Users' model files must keep working: when features change, keep the old ones for the files that name this version.
FEATURE_VERSION = 1
DEFAULT_MODEL = Path(__file__).with_name("default.model")


class StatementStages(NamedTuple):
    """The statement stages read what a funding statement says besides its numbers."""

    credits: Ranker
    credit_calibration: CreditCalibration
    recipients: Ranker


class Stages(NamedTuple):
    """The stages hold what was learned, each under the name of its job."""

    bayes: NaiveBayes
    numbers: Ranker
    links: Ranker
    statement: StatementStages
    directory: KnowledgeBase
    country_odds: CountryOdds


class GrantModel:
    """A grant model is a model file, opened for serving."""

    def __init__(self, file: ModelFile) -> None:
        file.require(KIND, FEATURE_VERSION)
        self.version, self._file = file.version, file
        parts = file.parts
        try:
            bayes, funders = parts["bayes"], parts["funders"]
            self.stages = Stages(
                NaiveBayes(bayes["features"], parts["bayes.p"], parts["bayes.q"], bayes["prior"]),
                _ranker(parts, "numbers"),
                _ranker(parts, "links"),
                _statement_stages(parts) if "recipients" in parts else packaged_statement_stages(),
                knowledge_base_with(names_only([Entry(*row) for row in funders["entries"]]), funders["bare_names"]),
                funders["country_odds"],
            )
            self.calibrations = {method: Calibration(**parts["calibration"][method.value]) for method in Method}
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"the model's parts do not fit together ({error!r}); train it again") from error

    def __reduce__(self) -> tuple[object, ...]:
        """The stages hold hashes, which last for one process."""
        return GrantModel, (self._file,)


@cache
def packaged_statement_stages() -> StatementStages:
    """For a model file from before these stages, and for training without their labels."""
    return _statement_stages(read_model_file(DEFAULT_MODEL).parts)


def _statement_stages(parts: dict[str, Any]) -> StatementStages:
    calibration = CreditCalibration(**parts["credits.calibration"])
    return StatementStages(_ranker(parts, "credits"), calibration, _ranker(parts, "recipients"))


def model_parts(stages: Stages, calibrations: dict[Method, Calibration]) -> dict[str, Any]:
    bayes, directory = stages.bayes, stages.directory
    return {
        "bayes": {"features": bayes.features, "prior": bayes.prior},
        "bayes.p": bayes.p,
        "bayes.q": bayes.q,
        **_ranker_parts(stages.numbers, "numbers"),
        **_ranker_parts(stages.links, "links"),
        **_ranker_parts(stages.statement.credits, "credits"),
        "credits.calibration": stages.statement.credit_calibration._asdict(),
        **_ranker_parts(stages.statement.recipients, "recipients"),
        "funders": {
            "entries": [list(entry) for entry in directory.own_entries],
            "bare_names": directory.bare_names,
            "country_odds": stages.country_odds,
        },
        "calibration": {method.value: calibration._asdict() for method, calibration in calibrations.items()},
    }


def _linear_parts(linear: Linear) -> dict[str, Any]:
    return {"weights": linear.weights, "bias": linear.bias}


def _ranker_parts(ranker: Ranker, name: str) -> dict[str, Any]:
    trees = ranker.trees
    return {
        name: _linear_parts(ranker.linear),
        f"{name}.columns": trees.columns.astype(np.int16),
        f"{name}.thresholds": trees.thresholds,
        f"{name}.leaves": trees.leaves,
    }


def _ranker(parts: dict[str, Any], name: str) -> Ranker:
    columns, thresholds, leaves = (parts[f"{name}.{table}"] for table in ("columns", "thresholds", "leaves"))
    if not columns.shape == thresholds.shape == leaves.shape or not np.isfinite(leaves).all():
        raise ValueError(f"the tables of the {name} trees are unsound")
    return Ranker(Linear(**parts[name]), Trees(columns, thresholds, leaves))
