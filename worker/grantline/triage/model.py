"""A triage model file, checked and ready to decide."""

from collections.abc import Iterable

from grantline.errors import ModelError
from grantline.model.file import ModelFile
from grantline.records import TriageDecision
from grantline.triage.features import FEATURE_VERSION
from grantline.triage.storage import from_parts
from grantline.triage.text import Text

KIND = "triage"


class TriageModel:
    """A triage model file's classifier, with the version that records name."""

    def __init__(self, file: ModelFile) -> None:
        file.require(KIND, FEATURE_VERSION)
        try:
            self.classifier = from_parts(file.parts)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
            raise ModelError(f"the triage model is inconsistent ({cause}); train it again") from error
        self.version = file.version
        self.categories = tuple(self.classifier.categories)
        self.reads_full_text = self.classifier.reads_full_text

    def decide(
        self, title: str, abstract: str, mesh: Iterable[str] = (), full_text: str = ""
    ) -> dict[str, TriageDecision]:
        return self.classifier.decide(Text(title, abstract, mesh, full_text if self.reads_full_text else ""))
