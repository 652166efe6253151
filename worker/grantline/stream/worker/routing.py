"""Turns a result into the messages to write, each small enough for its topic."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from grantline.errors import Reason, Refusal
from grantline.stream.kafka import headers
from grantline.stream.kafka.messages import CutShort, Message, Outgoing
from grantline.stream.kafka.topics import Topics
from grantline.stream.processor import Result

_DETAIL_CHARACTERS = 1000


@dataclass(frozen=True)
class Router:
    """Chooses the topics, keys and headers for a result."""

    topics: Topics
    limit: Callable[[str], int]  # the largest message that a topic takes
    reread_limits: Callable[[], None]

    def route(self, event: Message, result: Result, now: float) -> tuple[Result, list[Outgoing]]:
        """The result comes back changed if its record is too large."""
        provenance = headers.provenance(event, now)
        if result.refusal is None and result.article_id is not None:
            key = result.article_id.encode()
            marks = provenance if result.record else [*provenance, *_encoded(_labels(result))]
            messages = [Outgoing(topic, key, result.encoded, marks) for topic in self._destinations(result)]
            misfit = next((message for message in messages if not self._fits(message)), None)
            if misfit is None:
                return result, messages
            detail = f"the record has {misfit.size:,} bytes and {misfit.topic} takes {self.limit(misfit.topic):,}"
            result = result.refused(Refusal(Reason.RECORD_TOO_LARGE, detail))
        return result, [self._dead_letter(event, result, provenance)]

    def _destinations(self, result: Result) -> list[str]:
        # A record made without the content must never overwrite the article's grants.
        main = self.topics.triage if result.kind == "metadata" else self.topics.output
        # Tombstones are copied too, so that a withdrawn article leaves the curators' queue.
        selected = result.record is None or any(each["selected"] for each in result.record["triage"].values())
        return [main, self.topics.selected] if selected and self.topics.selected else [main]

    def _dead_letter(self, event: Message, result: Result, provenance: list[tuple[str, bytes]]) -> Outgoing:
        assert result.refusal
        facts = {
            headers.REASON: result.refusal.reason,
            headers.DETAIL: result.refusal.detail[:_DETAIL_CHARACTERS],
            headers.ARTICLE_ID: result.article_id,
            **_labels(result),
        }
        ours = _encoded(facts)
        value = b"" if event.key is None and event.value is None else event.value  # the client cannot send neither
        letter = Outgoing(self.topics.dead_letters, event.key, value, [*provenance, *ours, *headers.foreign(event)])
        if self._fits(letter) and not isinstance(value, CutShort):
            return letter
        # Its position stays whole, so the event can be fetched from the input topic for as long as that keeps it.
        cut = self.limit(letter.topic) // 16
        short = [(name, text[:cut]) for name, text in ours]
        size = value.message_bytes if isinstance(value, CutShort) else len(value or b"")
        mark = (headers.TRUNCATED_FROM, str(size).encode())
        stub = Outgoing(letter.topic, event.key and event.key[:cut], b"", [*provenance, *short, mark])
        room = max(self.limit(letter.topic) - stub.size, 0)
        return stub._replace(value=(value or b"")[: room * 99 // 100])

    def _fits(self, message: Outgoing) -> bool:
        if message.size <= self.limit(message.topic):
            return True
        self.reread_limits()  # nothing is refused or cut for a limit that has since been raised
        return message.size <= self.limit(message.topic)


def _labels(result: Result) -> dict[str, str | int | None]:
    return {headers.PUBLISHER: result.publisher, headers.REVISION: result.revision}


def _encoded(facts: Mapping[str, str | int | None]) -> list[tuple[str, bytes]]:
    return [(name, str(fact).encode(errors="replace")) for name, fact in facts.items() if fact is not None]
