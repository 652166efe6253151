"""The one rule of which outcome of an article stands, for every reader of the topics.

Of an article's records and withdrawals, the one with the highest revision stands. Where revisions are equal or one is
absent, the one whose event is later does. A refused event displaces nothing, so dead letters are never passed here.

Workers keep no state, so they publish a late revision like any other. That is why readers need the rule, and why the
topic of records is not compacted.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

UNNAMED = "article"  # the id that the library gives where its caller gives none


class Source(NamedTuple):
    """Where and when an event entered the input. The time tells it from one at its offset in a topic made anew."""

    topic: str
    partition: int
    offset: int
    time_ms: int

    def __str__(self) -> str:
        return f"{self.topic}/{self.partition}@{self.offset}"


class Stamp(NamedTuple):
    """All that the rule asks of a record or a withdrawal."""

    revision: str | int | None
    source: Source
    written_ms: int  # when a worker published it
    publisher: str | None = None
    is_confined: bool = False  # a publisher sent the event through the API, so it counts only for its own article
    is_withdrawal: bool = False


class Succession:
    """Applies the rule without Kafka, where an outcome's place in the input tells which event is later."""

    def __init__(self) -> None:
        self._stamps: dict[str, list[Stamp]] = defaultdict(list)

    def enter(self, article_id: str, revision: str | int | None, place: int) -> None:
        self._stamps[article_id].append(Stamp(revision, Source("", 0, place, place), place))

    def standing_places(self) -> set[int]:
        return {standing(stamps, lambda stamp: stamp).source.offset for stamps in self._stamps.values()}


def standing(outcomes: Iterable[Item], stamp_of: Callable[[Item], Stamp]) -> Item:
    """Pass all of one article's outcomes, in the order of their topic: one that lost can still bar a lower revision."""
    kept, _ = admitted(outcomes, stamp_of)
    return _winner(kept, stamp_of)


def admitted(outcomes: Iterable[Item], stamp_of: Callable[[Item], Stamp]) -> tuple[list[Item], str | None]:
    """In the order of writing, less what a publisher sent for an article that was another's by then; and its owner.

    The API turns such an event away, unless the other's is still on its way to the ledger. An article changes hands
    only by an outcome that stands.
    """
    kept: list[Item] = []
    owner, is_taken = None, False
    for outcome in sorted(outcomes, key=lambda each: stamp_of(each).written_ms):
        stamp = stamp_of(outcome)
        if is_taken and stamp.is_confined and stamp.publisher != owner:
            continue
        kept.append(outcome)
        if stamp.publisher not in (None, owner) and (owner is None or _winner(kept, stamp_of) is outcome):
            owner = stamp.publisher
        is_taken = is_taken or owner is not None or not stamp.is_withdrawal
    return kept, owner


def revision_order(revision: str | int | None) -> list[str | int]:
    """Natural order: 9 before 10, and v2 before v10. Case, leading zeros and a leading v do not count."""
    text = "" if revision is None else re.sub(r"^v(?=\d)", "", str(revision).strip().casefold())
    parts = re.split(r"(\d+)", text) if text else []
    return [int(part) if index % 2 else part for index, part in enumerate(parts)]


def _winner(outcomes: list[Item], stamp_of: Callable[[Item], Stamp]) -> Item:
    ranks = [revision_order(stamp_of(outcome).revision) for outcome in outcomes]
    highest = max(ranks)
    winner, *rivals = (each for each, rank in zip(outcomes, ranks, strict=True) if rank in ([], highest))
    for rival in rivals:
        if not _precedes(stamp_of(rival).source, stamp_of(winner).source):
            winner = rival
    return winner


def _precedes(event: Source, other: Source) -> bool:
    """Whether an event came first although it was processed after the other."""
    if (event.topic, event.partition) != (other.topic, other.partition):
        return event.time_ms < other.time_ms
    # Workers take a partition in order, unless its offsets were moved back. A lower
    # offset alone is a topic made anew, and an earlier time alone is a publisher's clock.
    return event != other and event.offset <= other.offset and event.time_ms <= other.time_ms
