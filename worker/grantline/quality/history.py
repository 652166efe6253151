"""Which feedback on an article stands. The rules are the same for counting and for training."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Generic, TypeVar

from grantline.quality.feedback import Feedback, parse_feedback
from grantline.quality.json_rows import require_rows

Kept = TypeVar("Kept")


class Outcome(StrEnum):
    COUNTED = "counted"
    CORRECTED = "corrected"  # it took the place of earlier feedback
    REPEATED = "repeated"  # it stands already, or has been superseded
    UNMATCHED = "unmatched"  # a correction of feedback that may have been counted and then forgotten
    INVALID = "invalid"


@dataclass(slots=True)
class History(Generic[Kept]):
    """A record has one verdict: the last sent, unless other feedback names that in `supersedes`."""

    standing: dict[str, tuple[str, Kept]] = field(default_factory=dict)  # by record_id, with the feedback_id
    superseded: set[str] = field(default_factory=set)

    def knows(self, feedback_id: str) -> bool:
        return feedback_id in self.superseded or any(feedback_id == known for known, _ in self.standing.values())

    def enter(self, feedback: Feedback, kept: Kept) -> tuple[Outcome, list[Kept]]:
        """Returns also what was kept of the feedback that no longer stands."""
        is_repeat = self.knows(feedback.feedback_id)
        # Also for a repeat: the middle of a chain of corrections may arrive after its end.
        displaced = self._supersede(feedback.supersedes) if feedback.supersedes else []
        if is_repeat:
            return Outcome.REPEATED, displaced
        record_id = feedback.record["record_id"]
        if record_id in self.standing:
            displaced.append(self.standing[record_id][1])
        self.standing[record_id] = feedback.feedback_id, kept
        return Outcome.CORRECTED if displaced else Outcome.COUNTED, displaced

    def _supersede(self, feedback_id: str) -> list[Kept]:
        self.superseded.add(feedback_id)
        records = [record_id for record_id, (known, _) in self.standing.items() if known == feedback_id]
        return [self.standing.pop(record_id)[1] for record_id in records]


def read_standing_feedback(*paths: str | Path) -> list[Feedback]:
    """The feedback in files of JSON Lines, oldest first, less repeats and what was corrected later."""
    histories: dict[str, History[Feedback]] = {}
    for path in paths:
        for feedback in require_rows(path, parse_feedback):
            histories.setdefault(feedback.record["article_id"], History()).enter(feedback, feedback)
    return [feedback for history in histories.values() for _, feedback in history.standing.values()]
