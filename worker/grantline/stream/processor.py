"""What comes of one event, and whose fault it is when that is not a record."""

import dataclasses
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import orjson

from grantline.errors import GrantlineError, Reason, Refusal, Unavailable, internal_error
from grantline.evaluation.shadow import in_shadow_share
from grantline.events import MAX_LABEL_CHARACTERS, Event, parse_event
from grantline.pipeline import Pipeline
from grantline.records import Record
from grantline.sources.content_root import read_content
from grantline.stream.canary import CANARY_MESSAGE
from grantline.stream.kafka.messages import CutShort, Message
from grantline.stream.kafka.settings import MAX_MESSAGE_BYTES


class WorkerBroken(GrantlineError):
    """Even a known-good article fails, so going on would turn the whole topic into dead letters."""


@dataclass(slots=True)
class Result:
    """An event's record, tombstone or refusal, with what the metrics need. It can be pickled, to leave a sandbox."""

    article_id: str | None = None
    publisher: str | None = None
    record: Record | None = None
    encoded: bytes | None = None
    refusal: Refusal | None = None
    stack: str | None = None  # of an unexpected exception
    shadow_model: str | None = None
    shadow_record: Record | None = None  # None with a shadow model means that it failed
    sentences: int = 0
    seconds: float = 0.0
    revision: str | int | None = None

    @property
    def kind(self) -> Literal["record", "metadata", "tombstone", "dead_letter"]:
        if self.refusal:
            return "dead_letter"
        if self.record is None:
            return "tombstone"
        return "metadata" if self.record["coverage"] == "metadata" else "record"

    def refused(self, refusal: Refusal, stack: str | None = None) -> "Result":
        # A copy, because a raised exception holds its frames, and they hold the whole article.
        bare = Refusal(refusal.reason, refusal.detail)
        return Result(
            self.article_id, self.publisher, refusal=bare, stack=stack, seconds=self.seconds, revision=self.revision
        )


@dataclass(frozen=True)
class Processor:
    """Turns a message into its result."""

    pipeline: Pipeline
    content_root: Path | None = None
    shadow: Pipeline | None = None
    shadow_share: float = 0.0

    def __call__(self, message: Message) -> Result:
        """Raises Unavailable when the surroundings are at fault, and WorkerBroken when the worker is."""
        started = time.perf_counter()
        result = self._process(message)
        if result.stack:
            self.check()
        result.seconds = time.perf_counter() - started
        return result

    def check(self) -> None:
        if refusal := self.without_shadow()._process(CANARY_MESSAGE).refusal:
            raise WorkerBroken(f"a known-good article fails with {refusal.detail}")

    def without_shadow(self) -> "Processor":
        return dataclasses.replace(self, shadow=None)

    def _process(self, message: Message) -> Result:
        try:
            event = _event_in(message)
        except Refusal as refusal:
            return identify(message).refused(refusal)
        except Exception as error:
            return Result().refused(internal_error(error), traceback.format_exc())
        load = partial(read_content, self.content_root)
        record, refused, stack, sentences = self.pipeline.process(event, load)
        encoded = orjson.dumps(record) if record else None
        result = Result(
            event.article_id,
            event.publisher,
            record,
            encoded,
            refused,
            stack,
            sentences=sentences,
            revision=event.revision,
        )
        if self.shadow and result.kind == "record" and in_shadow_share(event.article_id, self.shadow_share):
            result.shadow_model = self.shadow.model.version
            with suppress(Unavailable):  # a candidate's faults are counted, and must not touch what is published
                result.shadow_record = self.shadow.process(event, load).record
        return result


def _event_in(message: Message) -> Event:
    if isinstance(message.value, CutShort):
        detail = f"the message has {message.value.message_bytes:,} bytes; the limit is {MAX_MESSAGE_BYTES:,}"
        raise Refusal(Reason.OVER_LIMIT, detail)
    return parse_event(message.value, message.key)


def identify(message: Message) -> Result:
    """Whatever an event that was refused still tells of its article and publisher, by which it is found again."""
    try:
        fields = orjson.loads(message.value or b"")
        found = fields.get("article_id"), fields.get("publisher")
    except (orjson.JSONDecodeError, AttributeError):
        return Result()
    article_id, publisher = (
        text if isinstance(text, str) and len(text) <= MAX_LABEL_CHARACTERS else None for text in found
    )
    return Result(article_id, publisher)
