"""Why an article needs a person, and how soon."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from grantline.answers.answer import Answer, doubts
from grantline.ledger.facts import Facts

AUDIT = "audit"
REVISED = "revised_since_verdict"


class Task(NamedTuple):
    """One reason for an article to be in a queue."""

    queue: Literal["funding", "triage"]
    reason: str
    rank: float  # the lowest comes first


def tasks_of(answer: Answer, facts: Facts) -> Iterator[Task]:
    if facts.standing and (record := answer["record"]):
        # Also of a checked article: a verdict on its grants alone leaves a doubtful accession in doubt.
        reasons = doubts(answer)
        if answer["verdict"] and not answer["verdict"]["applies"]:
            reasons.add(REVISED)
        if record["audit"] and answer["state"] != "checked":
            reasons.add(AUDIT)
        yield from (Task("funding", reason, facts.standing.at.timestamp()) for reason in reasons)
    if facts.triaged and facts.categories is None:
        decisions = answer["triage"]
        scores = {category: decision["score"] for category, decision in decisions.items() if decision["selected"]}
        if facts.triaged.body["audit"]:
            scores[AUDIT] = max(decision["score"] for decision in decisions.values())
        yield from (Task("triage", reason, -score) for reason, score in scores.items())
