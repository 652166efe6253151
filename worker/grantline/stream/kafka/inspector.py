"""Asks the brokers about topics, offsets and transactions, over connections on which no large message is queued."""

import time
from collections.abc import Awaitable, Callable, Collection
from functools import partial
from typing import Any

from kafka import OffsetSpec, errors
from kafka.admin import AbortTransactionSpec
from kafka.protocol.metadata import MetadataRequest
from kafka.structs import TopicPartition

from grantline.stream.kafka.failures import translated
from grantline.stream.kafka.messages import Checkpoint, Partition
from grantline.stream.kafka.ports import OpenTransaction, TopicState, Transaction
from grantline.stream.kafka.settings import CALL_SECONDS

_RETRY_SECONDS = 0.1


class Inspector:
    """The library's admin client, with a deadline and retries, of which it has none."""

    def __init__(self, client: Any) -> None:
        self._client, self._manager = client, client._manager

    def topics(self, names: Collection[str], seconds: float = CALL_SECONDS) -> dict[str, TopicState]:
        async def describe() -> Any:  # as describe_topics() does, at a fraction of the cost
            asked = [MetadataRequest.MetadataRequestTopic(name=name) for name in names]
            return await self._manager.send(MetadataRequest(topics=asked, allow_auto_topic_creation=False))

        return {
            topic.name: TopicState(
                str(topic.topic_id or ""),
                {
                    Partition(topic.name, each.partition_index): each.leader_epoch if each.leader_id >= 0 else None
                    for each in topic.partitions
                },
            )
            for topic in self._ask("describe the topics", describe, seconds).topics
            if not topic.error_code
        }

    def first_offsets(self, partitions: Collection[Partition]) -> dict[Partition, int]:
        return self._offsets(partitions, OffsetSpec.EARLIEST, "read_uncommitted", CALL_SECONDS)

    def end_offsets(
        self, partitions: Collection[Partition], seconds: float = CALL_SECONDS, *, committed: bool = True
    ) -> dict[Partition, int]:
        isolation = "read_committed" if committed else "read_uncommitted"
        return self._offsets(partitions, OffsetSpec.LATEST, isolation, seconds)

    def committed(self, group: str, partitions: Collection[Partition]) -> dict[Partition, Checkpoint]:
        """Unlike a consumer, it does not wait for open transactions."""
        asked = {group: [TopicPartition(*partition) for partition in partitions]}
        found = self._ask("read the group's offsets", partial(self._client._async_list_group_offsets, asked))[group]
        return {Partition(*p): Checkpoint.of(at.offset, at.metadata or "") for p, at in found.items() if at.offset >= 0}

    def is_ending(self, transactional_id: str) -> bool:
        async def describe() -> bool:
            try:
                found = await self._client._async_describe_transactions([transactional_id])
            except (errors.TransactionalIdNotFoundError, errors.UnsupportedVersionError):
                return False
            return bool(found[transactional_id].state.startswith("Prepare"))

        return bool(self._ask("describe a transaction", describe))

    def transactions(self, producer_ids: Collection[int]) -> dict[int, Transaction]:
        listing = partial(self._client._async_list_transactions, producer_id_filters=producer_ids)
        return {
            each.producer_id: Transaction(each.transactional_id, each.state.value)
            for of_broker in self._ask("list the transactions", listing).values()
            for each in of_broker
        }

    def producers(self, partitions: Collection[Partition]) -> tuple[set[int], set[OpenTransaction]]:
        theirs = [TopicPartition(*partition) for partition in partitions]
        found = self._ask("describe the producers", partial(self._client._async_describe_producers, theirs))
        states = [(Partition(*partition), each) for partition in found for each in found[partition].active_producers]
        return {each.producer_id for _, each in states}, {
            OpenTransaction(
                partition,
                each.current_transaction_start_offset,
                each.producer_id,
                each.producer_epoch,
                max(each.coordinator_epoch, 0),
            )
            for partition, each in states
            if each.current_transaction_start_offset >= 0
        }

    def write_marker(self, hanging: OpenTransaction, *, commit: bool) -> None:
        partition = TopicPartition(*hanging.partition)
        spec = AbortTransactionSpec(partition, hanging.producer_id, hanging.producer_epoch, hanging.coordinator_epoch)

        async def write() -> None:  # abort_transaction(), but with either outcome
            (leader,) = await self._client._async_get_leader_for_partitions([partition])
            request = self._client._abort_transaction_request(spec)
            request.markers[0].transaction_result = commit
            self._client._abort_transaction_process_response(await self._manager.send(request, node_id=leader), spec)

        self._ask("write a transaction marker", write)

    def close(self) -> None:
        self._client.close()

    def _offsets(
        self, partitions: Collection[Partition], spec: int, level: str, seconds: float
    ) -> dict[Partition, int]:
        specs = {TopicPartition(*partition): spec for partition in partitions}
        listing = partial(self._client._async_list_partition_offsets, specs, level, seconds * 1000)
        return {Partition(*each): at.offset for each, at in self._ask("read offsets", listing, seconds).items()}

    def _ask(self, doing: str, question: Callable[[], Awaitable[Any]], seconds: float = CALL_SECONDS) -> Any:
        deadline = time.monotonic() + seconds
        with translated(doing):
            while True:
                try:
                    left_ms = max(deadline - time.monotonic(), _RETRY_SECONDS) * 1000
                    return self._manager.run(self._manager.wait_for, self._manager.call_soon(question), left_ms)
                except (errors.RetriableError, errors.UnknownBrokerIdError):
                    if time.monotonic() > deadline:
                        raise
                self._manager.cluster._coordinators.clear()  # the library never forgets one that has moved
                self._manager.cluster.request_update()
                time.sleep(_RETRY_SECONDS)
