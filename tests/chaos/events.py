"""A seeded stream of events, each marked with what must come of it."""

import base64
import itertools
import json
import random
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

EXPECTED_HEADER = "chaos-expected"
SERIAL_HEADER = "chaos-serial"
# Few enough that an article's revisions often share a batch, or fall on both sides of a fault.
_ARTICLES = 2000
_FIRST_SERIAL = 100_000
_LATE_SHARE = 0.1
_UNNUMBERED_SHARE = 0.03
_SECOND_PARTITIONER_SHARE = 0.1
_REVISION_EVENTS = 1000  # so many events in a row have the same revision, so that some of an article's are equal


class Outcome(StrEnum):
    RECORD = "record"
    TRIAGE_RECORD = "triage record"
    TOMBSTONE = "tombstone"
    DEAD_LETTER = "dead letter"


class Event(NamedTuple):
    key: bytes
    value: bytes
    expected: Outcome
    by_crc32: bool  # partitioned as librdkafka does by default, and not by murmur2 as Java's client does


_SHARES = {Outcome.RECORD: 86, Outcome.TRIAGE_RECORD: 4, Outcome.TOMBSTONE: 5, Outcome.DEAD_LETTER: 5}
_LAYOUTS = (
    "A short article\n\nAcknowledgments\n\n{}",
    "<article><body><p>A short article.</p></body><back><ack><p>{}</p></ack></back></article>",
    "<!doctype html><html><body><h1>A short article</h1><h2>Funding</h2><p>{}</p></body></html>",
)


def grant_number(serial: int) -> str:
    """Each event's content has a number of its own, which tells the event's place in the stream."""
    return f"R01GM{_FIRST_SERIAL + serial}"


def serial_of(number: str) -> int:
    return int(number.removeprefix("R01GM")) - _FIRST_SERIAL


def events(seed: str, numbered_withdrawals: bool = True) -> Iterator[Event]:
    chance = random.Random(seed)
    for serial in itertools.count():
        article_id = f"10.5555/chaos.{chance.randrange(_ARTICLES)}"
        (expected,) = chance.choices(list(_SHARES), list(_SHARES.values()))
        revision = _revision(serial, chance) if numbered_withdrawals or expected != Outcome.TOMBSTONE else {}
        value = _value({"article_id": article_id, **revision}, serial, expected, chance)
        yield Event(article_id.encode(), value, expected, chance.random() < _SECOND_PARTITIONER_SHARE)


def _revision(serial: int, chance: random.Random) -> dict[str, object]:
    """It starts at 8, so that even a short run passes from 9 to 10, which sorts wrongly as text."""
    if chance.random() < _UNNUMBERED_SHARE:
        return {}
    current = 8 + serial // _REVISION_EVENTS
    number = current - chance.randint(1, 8) if chance.random() < _LATE_SHARE else current
    return {"revision": chance.choice([number, str(number)])}


def _value(identity: dict[str, object], serial: int, expected: Outcome, chance: random.Random) -> bytes:
    def event(**fields: object) -> bytes:
        return json.dumps(identity | fields).encode()

    match expected:
        case Outcome.RECORD:
            statement = f"This work was supported by NIH grant {grant_number(serial)}."
            return event(content=chance.choice(_LAYOUTS).format(statement))
        case Outcome.TRIAGE_RECORD:
            return event(title="A title and nothing else")
        case Outcome.TOMBSTONE:
            return event(deleted=True)
        case Outcome.DEAD_LETTER:
            return chance.choice(
                [
                    event(content="cut off in mid-")[:-2],
                    event(content=""),
                    event(content=17),
                    event(content_base64="not base64!"),
                    event(content_path="../outside.xml"),
                    event(content_base64=base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(40)).decode()),
                    b"\x00\x80\xff" + chance.randbytes(40),
                ]
            )
