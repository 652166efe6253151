"""What comes of one event, and whose fault it is when that is not a record."""

import dataclasses
import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import orjson

from grantline.errors import GrantlineError, Reason, Refusal, Unavailable
from grantline.evaluation.shadow import in_shadow_share
from grantline.events import MAX_LABEL_CHARACTERS, Event, parse_event
from grantline.pipeline import Pipeline
from grantline.records import Record
from grantline.sources.content_root import load_content
from grantline.stream.canary import CANARY_MESSAGE
from grantline.stream.kafka.messages import Message
from grantline.stream.kafka.settings import MAX_MESSAGE_BYTES
from grantline.stream.kafka.unpacking import CutShort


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
        return Result(self.article_id, self.publisher, refusal=bare, stack=stack, seconds=self.seconds)


@dataclass(frozen=True)
class Processor:
    """Turns a message into its result."""

    pipeline: Pipeline
    content_root: Path | None = None
    shadow: Pipeline | None = None
    shadow_share: float = 0.0

    def __call__(self, message: Message) -> Result:
        """Raises Unavailable when the surroundings are at fault, and WorkerBroken when the worker is."""
        result = Result()
        started = time.perf_counter()
        try:
            self._fill(result, message)
        except Refusal as refusal:
            result = (result if result.article_id else identify(message)).refused(refusal)
        except Unavailable:
            raise
        except Exception as error:
            unexpected = Refusal(Reason.INTERNAL_ERROR, f"{type(error).__name__}: {error}")
            result = result.refused(unexpected, traceback.format_exc())
            self.check()
        result.seconds = time.perf_counter() - started
        return result

    def check(self) -> None:
        try:
            self.without_shadow()._fill(Result(), CANARY_MESSAGE)
        except Exception as error:
            raise WorkerBroken(f"a known-good article fails with {type(error).__name__}: {error}") from error

    def without_shadow(self) -> "Processor":
        return dataclasses.replace(self, shadow=None)

    def _fill(self, result: Result, message: Message) -> None:
        if isinstance(message.value, CutShort):
            detail = f"the message has {message.value.message_bytes:,} bytes; the limit is {MAX_MESSAGE_BYTES:,}"
            raise Refusal(Reason.OVER_LIMIT, detail)
        event = parse_event(message.value, message.key)
        result.article_id, result.publisher = event.article_id, event.publisher
        if event.deleted:
            return
        event = load_content(event, self.content_root)
        result.record, result.sentences = self.pipeline.analyze(event)
        result.encoded = orjson.dumps(result.record)
        if self.shadow and event.content is not None and in_shadow_share(event.article_id, self.shadow_share):
            result.shadow_model, result.shadow_record = self.shadow.model.version, _attempt(self.shadow, event)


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


def _attempt(shadow: Pipeline, event: Event) -> Record | None:
    try:
        return shadow.process(event)
    except Exception:  # a candidate's faults are counted, and must not touch what is published
        return None
