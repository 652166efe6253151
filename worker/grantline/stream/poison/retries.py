"""Bounds the wait for one file that keeps failing under a content root that answers."""

from grantline.errors import Reason, Refusal, Unavailable
from grantline.sources.content_root import FileFails
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.processor import Result, identify

FILE_ATTEMPTS = 60


class Retries:
    """Counts the failures of the event at the head of each partition."""

    def __init__(self) -> None:
        self._failures: dict[Partition, tuple[int, int]] = {}  # an offset, and how often in a row its file failed

    def give_up(self, event: Message, error: Unavailable) -> Result:
        """The event's refusal. Raises the error again for as long as waiting may help."""
        offset, failures = self._failures.pop(event.partition, (None, 0))
        if not isinstance(error, FileFails):
            raise error
        failures = failures + 1 if offset == event.offset else 1
        self._failures[event.partition] = event.offset, failures
        if failures < FILE_ATTEMPTS:
            raise error
        return identify(event).refused(Refusal(Reason.BAD_CONTENT_PATH, f"in {failures} attempts, {error}"))
