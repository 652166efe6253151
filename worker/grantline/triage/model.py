"""A triage model, ready to decide."""

from collections.abc import Iterable

from grantline.model.file import ModelFile
from grantline.records import TriageDecision
from grantline.triage.dictionary import Dictionary
from grantline.triage.text import Text

FEATURE_VERSION = 1


class TriageModel:
    def __init__(self, file: ModelFile) -> None:
        file.require("triage", FEATURE_VERSION)
        self.version = file.version
        self.reads_full_text = False
        self._positive = {name: Dictionary(phrases) for name, phrases in file.parts["categories"].items()}
        self.categories = tuple(self._positive)

    def decide(
        self, title: str, abstract: str, mesh: Iterable[str] = (), full_text: str = ""
    ) -> dict[str, TriageDecision]:
        text = Text(title, abstract, mesh)
        found = {name: list(dict.fromkeys(positive.find(text))) for name, positive in self._positive.items()}
        return {name: {"selected": bool(c), "score": float(len(c)), "concepts": c} for name, c in found.items()}
