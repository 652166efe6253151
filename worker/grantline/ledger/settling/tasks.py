"""Why an article needs a person, and how soon."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from grantline.answers.answer import Answer, doubts
from grantline.ledger.settling.facts import Facts

AUDIT = "audit"
REVISED = "revised_since_verdict"
_BEYOND_ANY_SCORE = 1e12


class Task(NamedTuple):
    """One reason for an article to be in a queue."""

    queue: Literal["funding", "triage"]
    reason: str
    rank: float  # the lowest comes first


def tasks_of(answer: Answer, facts: Facts) -> Iterator[Task]:
    if facts.standing and (record := answer["record"]):
        # Also of a checked article: a verdict on its grants alone leaves a doubtful funder or accession in doubt.
        reasons = doubts(answer)
        if answer["verdict"] and not answer["verdict"]["applies"]:
            reasons.add(REVISED)
        if record["audit"] and answer["state"] != "checked":
            reasons.add(AUDIT)
        yield from (Task("funding", reason, facts.standing.at.timestamp()) for reason in reasons)
    if facts.triaged and facts.categories is None:
        decisions = answer["triage"]
        yield from (Task("triage", name, -each["score"]) for name, each in decisions.items() if each["selected"])
        if facts.triaged.body["audit"]:
            # Ahead of the rest and oldest first. By score, a backlog would keep the unselected from ever being judged.
            yield Task("triage", AUDIT, facts.triaged.at.timestamp() - _BEYOND_ANY_SCORE)
