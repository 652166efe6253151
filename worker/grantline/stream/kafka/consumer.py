"""The library's consumer, with a deadline on every call and no silent change of position."""

import contextlib
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import kafka
from kafka import codec, errors
from kafka.record import default_records, memory_records
from kafka.structs import MemberState, TopicPartition

from grantline.stream.kafka import settings
from grantline.stream.kafka.failures import translated
from grantline.stream.kafka.messages import Checkpoint, Message, Partition
from grantline.stream.kafka.patches.unpacking import unpack
from grantline.stream.kafka.ports import Membership, OutOfRange, Reassigned
from grantline.stream.kafka.settings import CALL_SECONDS


class _Batch(default_records.DefaultRecordBatch):  # type: ignore[misc]
    """A record batch that is unpacked by our own reader."""

    def __iter__(self) -> Iterator[Any]:
        return self if self.is_control_batch else unpack(self, codec.snappy_decode)


memory_records.DefaultRecordBatch = _Batch  # the library has no setting for it


class _AssignmentNote(kafka.ConsumerRebalanceListener):  # type: ignore[misc]
    """Notes a rebalance and no more, since it runs on the I/O thread, where no blocking call is allowed."""

    changed = False

    def on_partitions_revoked(self, revoked: object) -> None:
        pass

    def on_partitions_assigned(self, assigned: object) -> None:
        self.changed = True


class Consumer:
    """Reads committed messages one at a time, as a member of a group or on its own."""

    def __init__(self, client: Any, subscribe: Collection[str] = ()) -> None:
        self._client = client
        self._assignment = _AssignmentNote()
        if subscribe:
            client.subscribe(list(subscribe), listener=self._assignment)
            # A leader that has no metadata yet deals no partitions, and the group must rebalance again.
            deadline = time.monotonic() + CALL_SECONDS
            while not all(map(client._cluster.partitions_for_topic, subscribe)) and time.monotonic() < deadline:
                client._cluster.request_update()
                time.sleep(0.02)

    def poll(self, seconds: float) -> Message | None:
        fetched = {}
        if self._client._coordinator.rejoining:
            # A rejoin that new metadata began is forgotten if it outlasts one poll, and the consumer never reads again.
            self._client._coordinator.request_rejoin()
        with translated("read messages"):
            try:
                # One at a time, because a count of messages puts no bound on their bytes.
                fetched = self._client.poll(timeout_ms=seconds * 1000, max_records=1)
            except errors.NoOffsetForPartitionError:
                self._assignment.changed = True
            except (errors.OffsetOutOfRangeError, errors.LogTruncationError) as error:
                if not self._assignment.changed:
                    lost = getattr(error, "divergent_offsets", None) or error.args[0]
                    raise OutOfRange(
                        {Partition(*each): self.position(Partition(*each)) or 0 for each in lost}
                    ) from error
        if self._assignment.changed:
            self._assignment.changed = False
            raise Reassigned
        return _only_message(fetched)

    def next_fetched(self) -> Message | None:
        fetcher, is_paused = self._client._fetcher, self._client._subscription.is_paused
        with translated("read messages"):
            try:
                fetched, _ = fetcher.fetched_records(max_records=1)
                # Each call takes up only one of the partitions that were resumed, and that one may have run dry.
                while not fetched and not all(map(is_paused, fetcher._paused_partition_records)):
                    fetched, _ = fetcher.fetched_records(max_records=1)
            except errors.OffsetOutOfRangeError:
                return None  # the next poll meets it again, between batches
            if not fetched:
                fetcher.send_fetches()  # so that the next batch arrives while this one commits
        return _only_message(fetched)

    def membership(self) -> Membership | None:
        group = self._client.group_metadata()
        # An evicted member reports generation -1, which the broker would take as "do not check".
        return group if group.state == MemberState.STABLE and group.generation_id >= 0 and group.member_id else None

    def must_rejoin(self) -> bool:
        return bool(self._client._coordinator.need_rejoin())

    def pause(self, partitions: Collection[Partition]) -> None:
        """What has been fetched of them is kept."""
        self._set_paused(partitions, True)
        # The library would set it aside only in the next poll, which then passes over the resumed partitions.
        fetcher = self._client._fetcher
        if (current := fetcher._next_partition_records) and Partition(*current.topic_partition) in partitions:
            fetcher._paused_partition_records[current.topic_partition] = current
            fetcher._next_partition_records = None

    def resume(self, partitions: Collection[Partition]) -> None:
        self._set_paused(partitions, False)

    def is_behind(self) -> bool:
        states = list(self._client._subscription.assignment.values())
        return any(each.is_fetchable() and (each.highwater or 0) > each.position.offset for each in states)

    def is_downloading(self) -> bool:
        return bool(self._client.config["kafka_client"].overdue)

    def assignment(self) -> list[Partition]:
        return sorted(Partition(*partition) for partition in self._client.assignment())

    def committed(self, partitions: Collection[Partition]) -> dict[Partition, Checkpoint]:
        coordinator = self._client._coordinator
        # A request that outlived a short poll stays cached, and its old answer would be given to this call.
        coordinator._offset_fetch_futures.clear()
        with translated("read the group's offsets, which an open or hanging transaction holds back"):
            found = coordinator.fetch_committed_offsets(_theirs(partitions), settings.STABLE_OFFSETS_SECONDS * 1000)
        return {Partition(*partition): Checkpoint.of(at.offset, at.metadata or "") for partition, at in found.items()}

    def first_offsets(self, partitions: Collection[Partition]) -> dict[Partition, int]:
        with translated("read the first offsets"):
            return _ours(self._client.beginning_offsets(_theirs(partitions), CALL_SECONDS * 1000))

    def end_offsets(self, partitions: Collection[Partition], seconds: float = CALL_SECONDS) -> dict[Partition, int]:
        with translated("read the end offsets"):
            return _ours(self._client.end_offsets(_theirs(partitions), seconds * 1000))

    def position(self, partition: Partition) -> int | None:
        state = self._client._subscription.assignment.get(TopicPartition(*partition))  # position() may block
        return state.position.offset if state and state.position else None

    def seek(self, partition: Partition, offset: int) -> None:
        with translated(f"seek in {partition}"):
            self._client.seek(TopicPartition(*partition), offset)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(autocommit=False, timeout_ms=2000)
        with contextlib.suppress(Exception):
            self._client._client.close()  # which the call above does not reach if leaving the group fails

    def _set_paused(self, partitions: Collection[Partition], paused: bool) -> None:
        for partition in _theirs(partitions):  # pause() and resume() raise for one that a rebalance has just taken
            if state := self._client._subscription.assignment.get(partition):
                state.paused = paused


def _theirs(partitions: Iterable[Partition]) -> list[Any]:
    return [TopicPartition(*partition) for partition in partitions]


def _ours(offsets: Mapping[Any, int]) -> dict[Partition, int]:
    return {Partition(*partition): offset for partition, offset in offsets.items()}


def _only_message(fetched: Mapping[Any, Sequence[Any]]) -> Message | None:
    for partition, (record,) in fetched.items():
        return Message(Partition(*partition), record.offset, record.timestamp, record.key, record.value, record.headers)
    return None
