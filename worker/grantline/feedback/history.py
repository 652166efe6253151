"""Which feedback on an article stands. The rules are the same for counting and for training."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Generic, TypeVar

from grantline.evaluation.json_rows import require_rows
from grantline.evaluation.labels import SAYS_NOTHING
from grantline.feedback.message import Feedback, parse_feedback

Kept = TypeVar("Kept")


class Receipt(StrEnum):
    """What became of one feedback message."""

    COUNTED = "counted"
    CORRECTED = "corrected"  # it took the place of earlier feedback
    REPEATED = "repeated"  # it stands already, or has been superseded
    UNMATCHED = "unmatched"  # a correction of feedback that may have been counted and then forgotten
    INVALID = "invalid"


@dataclass(slots=True)
class History(Generic[Kept]):
    """A record has one verdict: the last that was sent, of those that no feedback names in `supersedes`.

    A verdict on triage alone stands beside the one on funding. A sheet's stands again if the sheet is sent again.
    """

    # By feedback_id, with what it is on: the record_id, and whether its funding.
    sent: dict[str, tuple[tuple[str, bool], Kept]] = field(default_factory=dict)
    superseded: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    is_trimmed: bool = False

    def __len__(self) -> int:
        return len(self.sent) + len(self.superseded)

    def trim(self, most: int) -> None:
        """Forgets all but the latest ids of each kind."""
        for ids in (self.sent, self.superseded):
            while len(ids) > most:
                del ids[next(iter(ids))]
                self.is_trimmed = True

    def standing(self) -> dict[str, Kept]:
        """By feedback_id."""
        last = {subject: (feedback_id, kept) for feedback_id, (subject, kept) in self.sent.items()}
        return dict(last.values())

    def knows(self, feedback_id: str) -> bool:
        return feedback_id in self.sent or feedback_id in self.superseded

    def enter(self, feedback: Feedback, kept: Kept) -> Receipt:
        before, feedback_id = self.standing(), feedback.feedback_id
        # Also for a repeat: the middle of a chain of corrections may arrive after its end.
        if feedback.supersedes:
            self.superseded[feedback.supersedes] = None
            self.sent.pop(feedback.supersedes, None)
        if feedback.is_from_sheet:
            self.superseded.pop(feedback_id, None)
        if feedback_id in before or feedback_id in self.superseded:
            return Receipt.REPEATED
        self.sent.pop(feedback_id, None)  # an indexer who goes back to an earlier verdict makes it the last
        if feedback.truth != SAYS_NOTHING:
            self.sent[feedback_id] = (feedback.record["record_id"], feedback.truth.judges_funding), kept
        return Receipt.COUNTED if before.keys() <= self.standing().keys() else Receipt.CORRECTED


def read_standing_feedback(*paths: str | Path) -> list[Feedback]:
    """The feedback in files of JSON Lines, oldest first, less repeats and what was corrected later."""
    histories: dict[str, History[Feedback]] = {}
    for path in paths:
        for feedback in require_rows(path, parse_feedback):
            histories.setdefault(feedback.record["article_id"], History()).enter(feedback, feedback)
    return [feedback for history in histories.values() for feedback in history.standing().values()]
