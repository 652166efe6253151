"""Accounts for every input offset. It sees only what is in Kafka, and shares no code with the worker."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from tests.chaos.events import EXPECTED_HEADER, Outcome, grant_number
from tests.chaos.log import DEAD_LETTERS, TRIAGE, Entry, Position

VIOLATIONS = ("lost", "duplicated", "out of order", "wrong", "unexplained")


@dataclass
class Account:
    events: int = 0
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    violations: dict[str, list[str]] = field(default_factory=lambda: {kind: [] for kind in VIOLATIONS})


def check(inputs: Iterable[Entry], outputs: Iterable[Entry], models: Collection[str]) -> Account:
    """`outputs` are those that a read_committed reader sees, each partition in its order."""
    events = {event.position: event for event in inputs}
    account = Account(len(events))
    found = account.violations
    results: defaultdict[Position, int] = defaultdict(int)
    latest: dict[tuple[str, bytes | None], Entry] = {}
    for output in outputs:
        account.outcomes[_outcome(output)] += 1
        if output.source not in events:
            found["unexplained"].append(f"{output.topic} has a message from {output.source}, where no event stands")
            continue
        results[output.source] += 1
        if results[output.source] > 1:
            continue
        found["wrong"] += (f"{output.source}: {fault}" for fault in _faults(events[output.source], output, models))
        before = latest.get((output.topic, output.key))
        if before and before.position.partition != output.position.partition:
            found["out of order"].append(f"{output.key!r} is in two partitions of {output.topic}")
        elif before and before.source > output.source:
            found["out of order"].append(f"{output.source} comes after {before.source} in {output.topic}")
        latest[output.topic, output.key] = output
    found["lost"] += (str(position) for position in events if position not in results)
    found["duplicated"] += (f"{position} has {count} results" for position, count in results.items() if count > 1)
    return account


def _outcome(output: Entry) -> Outcome:
    if output.topic == DEAD_LETTERS:
        return Outcome.DEAD_LETTER
    if output.topic == TRIAGE:
        return Outcome.TRIAGE_RECORD
    return Outcome.TOMBSTONE if output.value is None else Outcome.RECORD


def _faults(event: Entry, output: Entry, models: Collection[str]) -> Iterator[str]:
    expected, outcome = Outcome(event.headers[EXPECTED_HEADER].decode()), _outcome(output)
    if outcome != expected:
        yield f"a {outcome} in place of a {expected} {output.headers.get('grantline-detail', b'').decode()}".strip()
    elif output.key != event.key:
        yield f"the key is {output.key!r}"
    elif outcome == Outcome.DEAD_LETTER:
        if output.value != event.value:
            yield "the dead letter does not hold the event's bytes"
    elif outcome != Outcome.TOMBSTONE:
        sent, record = json.loads(event.value or b""), json.loads(output.value or b"")
        content = sent.get("content")
        wanted = {
            "article_id": sent["article_id"],
            "revision": sent["revision"],
            "content_sha256": content and hashlib.sha256(content.encode()).hexdigest(),
            "grants": [grant_number(sent["revision"])] if content else [],
        }
        record["grants"] = [grant["number"] for grant in record["grants"]]
        yield from (f"{name} is {record.get(name)!r}" for name, value in wanted.items() if record.get(name) != value)
        if record["model"] not in models:
            yield f"the model {record['model']} was never published"
