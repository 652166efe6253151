"""Accounts for every input offset. It sees only what is in Kafka, and shares no code with the worker."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field

from tests.chaos.events import EXPECTED_HEADER, SERIAL_HEADER, Outcome, grant_number
from tests.chaos.log import DEAD_LETTERS, TRIAGE, Entry, Position

VIOLATIONS = ("lost", "duplicated", "out of order", "wrong", "wrongly standing", "unexplained")


@dataclass
class Account:
    events: int = 0
    late: int = 0  # records and withdrawals that came after a higher revision
    split: int = 0  # articles whose events lie in more than one partition
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    violations: dict[str, list[str]] = field(default_factory=lambda: {kind: [] for kind in VIOLATIONS})


def check(
    inputs: Iterable[Entry], outputs: Iterable[Entry], standing: Iterable[bytes], models: Collection[str]
) -> Account:
    """`outputs` are what a read_committed reader sees, in order. `standing` is what `tail --latest` prints."""
    events = {event.position: event for event in inputs}
    account = Account(len(events))
    found = account.violations
    results: defaultdict[Position, int] = defaultdict(int)
    homes: dict[tuple[str, bytes | None], int] = {}
    latest: dict[tuple[str, bytes | None, int], Position] = {}  # there is no order between the input's partitions
    for output in outputs:
        account.outcomes[_outcome(output)] += 1
        if output.source not in events:
            found["unexplained"].append(f"{output.topic} has a message from {output.source}, where no event stands")
            continue
        results[output.source] += 1
        if results[output.source] > 1:
            continue
        found["wrong"] += (f"{output.source}: {fault}" for fault in _faults(events[output.source], output, models))
        if homes.setdefault((output.topic, output.key), output.position.partition) != output.position.partition:
            found["out of order"].append(f"{output.key!r} is in two partitions of {output.topic}")
        lane = output.topic, output.key, output.source.partition
        if lane in latest and latest[lane].time_ms > output.source.time_ms:
            found["out of order"].append(f"{output.source} comes after {latest[lane]} in {output.topic}")
        latest[lane] = output.source
    found["lost"] += (str(position) for position in events if position not in results)
    found["duplicated"] += (f"{position} has {count} results" for position, count in results.items() if count > 1)
    _check_standing(account, events.values(), standing)
    return account


def _check_standing(account: Account, events: Iterable[Entry], standing: Iterable[bytes]) -> None:
    """Goes by the order of sending, which the product cannot see. A record's grant number tells its event."""
    histories: defaultdict[str, list[Entry]] = defaultdict(list)
    for event in sorted(events, key=_serial):
        if _expected(event) in (Outcome.RECORD, Outcome.TOMBSTONE):
            histories[(event.key or b"").decode()].append(event)
    shown: defaultdict[str, list[str]] = defaultdict(list)
    for record in map(json.loads, standing):
        shown[record["article_id"]] += [grant["number"] for grant in record["grants"]] or ["no grant"]
    for article_id in histories.keys() | shown.keys():
        highest, wanted = -1, []
        for event in histories[article_id]:
            revision = int(json.loads(event.value or b"").get("revision", highest))
            if revision < highest:
                account.late += 1
                continue
            highest = revision
            wanted = [grant_number(_serial(event))] if _expected(event) == Outcome.RECORD else []
        account.split += len({event.position.partition for event in histories[article_id]}) > 1
        if shown[article_id] != wanted:
            account.violations["wrongly standing"].append(f"{article_id} has {shown[article_id]}, not {wanted}")


def _serial(event: Entry) -> int:
    return int(event.headers[SERIAL_HEADER])


def _expected(event: Entry) -> Outcome:
    return Outcome(event.headers[EXPECTED_HEADER].decode())


def _outcome(output: Entry) -> Outcome:
    if output.topic == DEAD_LETTERS:
        return Outcome.DEAD_LETTER
    if output.topic == TRIAGE:
        return Outcome.TRIAGE_RECORD
    return Outcome.TOMBSTONE if output.value is None else Outcome.RECORD


def _faults(event: Entry, output: Entry, models: Collection[str]) -> Iterator[str]:
    expected, outcome = _expected(event), _outcome(output)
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
            "revision": sent.get("revision"),
            "content_sha256": content and hashlib.sha256(content.encode()).hexdigest(),
            "grants": [grant_number(_serial(event))] if content else [],
        }
        record["grants"] = [grant["number"] for grant in record["grants"]]
        yield from (f"{name} is {record.get(name)!r}" for name, value in wanted.items() if record.get(name) != value)
        if record["model"] not in models:
            yield f"the model {record['model']} was never published"
