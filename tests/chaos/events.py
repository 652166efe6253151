"""A seeded stream of events, each marked with what must come of it."""

import base64
import itertools
import json
import random
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

EXPECTED_HEADER = "chaos-expected"
# Few enough that an article's revisions often share a batch, or fall on both sides of a fault.
_ARTICLES = 2000
_FIRST_SERIAL = 100_000


class Outcome(StrEnum):
    RECORD = "record"
    TRIAGE_RECORD = "triage record"
    TOMBSTONE = "tombstone"
    DEAD_LETTER = "dead letter"


class Event(NamedTuple):
    key: bytes
    value: bytes
    expected: Outcome


_SHARES = {Outcome.RECORD: 86, Outcome.TRIAGE_RECORD: 4, Outcome.TOMBSTONE: 5, Outcome.DEAD_LETTER: 5}
_LAYOUTS = (
    "A short article\n\nAcknowledgments\n\n{}",
    "<article><body><p>A short article.</p></body><back><ack><p>{}</p></ack></back></article>",
    "<!doctype html><html><body><h1>A short article</h1><h2>Funding</h2><p>{}</p></body></html>",
)


def grant_number(revision: int) -> str:
    return f"R01GM{_FIRST_SERIAL + revision % 900_000}"


def events(seed: str) -> Iterator[Event]:
    """An event's revision is its place in the stream."""
    chance = random.Random(seed)
    for revision in itertools.count():
        article_id = f"10.5555/chaos.{chance.randrange(_ARTICLES)}"
        (expected,) = chance.choices(list(_SHARES), list(_SHARES.values()))
        yield Event(article_id.encode(), _value(article_id, revision, expected, chance), expected)


def _value(article_id: str, revision: int, expected: Outcome, chance: random.Random) -> bytes:
    def event(**fields: object) -> bytes:
        return json.dumps({"article_id": article_id, "revision": revision, **fields}).encode()

    match expected:
        case Outcome.RECORD:
            statement = f"This work was supported by NIH grant {grant_number(revision)}."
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
