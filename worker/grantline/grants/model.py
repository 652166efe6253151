"""The grant model: all that was learned, and how it is laid out in the model file.

Users' files must keep working, and there is one copy of the feature code. So a term keeps its spelling, a ranker's new
measures go after all its old ones, and confidence's features keep their names. Any other change needs a new
FEATURE_VERSION and a step in `migration.py`.
"""

from pathlib import Path
from typing import Any, NamedTuple

from grantline.errors import ModelError
from grantline.grants.awards.confidence import Calibration
from grantline.grants.credits.finding import CreditModel
from grantline.grants.funders.ids.usage import Usage
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase, knowledge_base_with, names_only
from grantline.grants.migration import from_version_1
from grantline.grants.numbers.bayes import NaiveBayes
from grantline.grants.numbers.finding import Method
from grantline.grants.numbers.own_formats import NO_FORMATS, OwnFormats
from grantline.grants.scoring.ranker import Ranker
from grantline.model.file import ModelFile, read_model_file

KIND = "grants"
FEATURE_VERSION = 2
DEFAULT_MODEL = Path(__file__).with_name("default.model")


class StatementStages(NamedTuple):
    """The statement stages read what a funding statement says besides its numbers."""

    credits: CreditModel
    credit_calibration: Calibration
    recipients: Ranker


class Stages(NamedTuple):
    """The stages hold what was learned, each under the name of its job."""

    bayes: NaiveBayes
    numbers: Ranker
    links: Ranker
    statement: StatementStages
    knowledge_base: KnowledgeBase
    usage: Usage  # beside that of the linker that ships
    formats: OwnFormats = NO_FORMATS  # which only a site's verdicts teach


class GrantModel:
    """A grant model is a model file, opened for serving."""

    def __init__(self, file: ModelFile) -> None:
        file.require(KIND, 1 if file.feature_version == 1 else FEATURE_VERSION)
        self.version, self._file = file.version, file
        try:
            parts = from_version_1(file.parts, _packaged_parts()) if file.feature_version == 1 else file.parts
            bayes, funders = parts["bayes"], parts["funders"]
            self.stages = Stages(
                NaiveBayes(bayes["features"], parts["bayes.p"], parts["bayes.q"], bayes["prior"]),
                Ranker.from_parts(parts, "numbers"),
                Ranker.from_parts(parts, "links"),
                _statement_stages(parts),
                knowledge_base_with(names_only([Entry(*row) for row in funders["entries"]]), funders["bare_names"]),
                Usage(**funders["usage"]),
                OwnFormats(funders.get("formats", {})),
            )
            self.calibrations = {method: Calibration(**parts["calibration"][method.value]) for method in Method}
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise ModelError(f"the model's parts do not fit together ({error!r}); train it again") from error

    def __reduce__(self) -> tuple[object, ...]:
        """The stages hold hashes, which last for one process."""
        return GrantModel, (self._file,)


def _packaged_parts() -> dict[str, Any]:
    return read_model_file(DEFAULT_MODEL).parts


def packaged_statement_stages() -> StatementStages:
    """For training without their labels."""
    return _statement_stages(_packaged_parts())


def _statement_stages(parts: dict[str, Any]) -> StatementStages:
    credits, calibration = CreditModel.from_parts(parts, "credits"), Calibration(**parts["credits.calibration"])
    return StatementStages(credits, calibration, Ranker.from_parts(parts, "recipients"))


def model_parts(stages: Stages, calibrations: dict[Method, Calibration]) -> dict[str, Any]:
    bayes, knowledge_base = stages.bayes, stages.knowledge_base
    return {
        "bayes": {"features": bayes.features, "prior": bayes.prior},
        "bayes.p": bayes.p,
        "bayes.q": bayes.q,
        **stages.numbers.parts("numbers"),
        **stages.links.parts("links"),
        **stages.statement.credits.parts("credits"),
        "credits.calibration": stages.statement.credit_calibration._asdict(),
        **stages.statement.recipients.parts("recipients"),
        "funders": {
            "entries": [list(entry) for entry in knowledge_base.own_entries],
            "bare_names": knowledge_base.bare_names,
            "usage": stages.usage._asdict(),
            "formats": stages.formats.templates,
        },
        "calibration": {method.value: calibration._asdict() for method, calibration in calibrations.items()},
    }
