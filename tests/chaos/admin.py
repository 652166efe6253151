"""What the cluster says of itself. These answers aim and pace the faults; the checker relies on none of them.

They come through kafka-python, because librdkafka cannot find a transaction's coordinator, and its admin client
can abort the process.
"""

from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

import kafka

from tests.chaos import log

T = TypeVar("T")


class Admin:
    """Each question gives None while the cluster cannot answer it."""

    def __init__(self, bootstrap: str) -> None:
        self._servers = bootstrap.split(",")

    def members(self) -> dict[str, set[int]] | None:
        """The input partitions of each client id, unless the group is rebalancing."""
        group = self._ask(lambda client: client.describe_groups([log.GROUP])[log.GROUP])
        if not group or group["group_state"] != "Stable":
            return None
        return {
            member["client_id"]: {
                number
                for assigned in member["member_assignment"]["assigned_partitions"]
                if assigned["topic"] == log.INPUT
                for number in assigned["partitions"]
            }
            for member in group["members"]
        }

    def committed_offsets(self) -> dict[int, int] | None:
        inputs = [kafka.TopicPartition(log.INPUT, number) for number in range(log.PARTITIONS)]
        found = self._ask(lambda client: client.list_group_offsets({log.GROUP: inputs})[log.GROUP])
        if found is None:
            return None
        return {each.partition: max(found[each].offset, 0) if each in found else 0 for each in inputs}

    def is_drained(self) -> bool:
        latest = {kafka.TopicPartition(log.INPUT, n): kafka.OffsetSpec.LATEST for n in range(log.PARTITIONS)}
        ends = self._ask(lambda client: client.list_partition_offsets(latest))
        return ends is not None and self.committed_offsets() == {p.partition: end.offset for p, end in ends.items()}

    def is_in_sync(self) -> bool:
        topics = self._ask(lambda client: client.describe_topics())
        return topics is not None and all(
            len(each["isr_nodes"]) == len(each["replica_nodes"]) for topic in topics for each in topic["partitions"]
        )

    def delete_input(self) -> bool:
        """Call it until it says that the topic is gone."""
        self._ask(lambda client: client.delete_topics([log.INPUT]))
        return bool(self._ask(lambda client: log.INPUT not in client.list_topics()))

    def leader(self, topic: str, partition: int) -> int | None:
        described = self._ask(lambda client: client.describe_topics([topic])[0]["partitions"]) or ()
        leaders = (each["leader_id"] for each in described if each["partition_index"] == partition)
        return next((node for node in leaders if node > 0), None)

    def group_coordinator(self) -> int | None:
        return self._ask(lambda client: client._manager.run(client._find_coordinator_id, log.GROUP))

    def transaction_coordinator(self, name: str) -> int | None:
        return self._ask(lambda client: client.describe_transactions([name])[name].coordinator_id)

    def _ask(self, question: Callable[[Any], T]) -> T | None:
        try:
            # A new client each time, which cannot remember a coordinator that has since been killed.
            with closing(kafka.KafkaAdminClient(bootstrap_servers=self._servers, request_timeout_ms=10_000)) as client:
                return question(client)
        except kafka.errors.KafkaError:
            return None
