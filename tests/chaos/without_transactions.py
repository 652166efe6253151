"""`grantline`, broken on purpose: it writes its output outside any transaction, and commits the offsets afterwards."""

from collections.abc import Mapping, Sequence

from grantline.cli.main import main
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.messages import Checkpoint, Outgoing, Partition
from grantline.stream.kafka.ports import Membership
from grantline.stream.kafka.producer import Producer
from grantline.stream.kafka.settings import COMMIT_SECONDS

_transactional_producer = KafkaCluster.transactional_producer


class AtLeastOnce:
    def __init__(self, output: Producer, offsets: Producer) -> None:
        self._output, self._offsets = output, offsets

    def commit(
        self, messages: Sequence[Outgoing], offsets: Mapping[Partition, Checkpoint], membership: Membership
    ) -> None:
        self._output.deliver(messages, COMMIT_SECONDS)
        self._offsets.commit([], offsets, membership)

    def close(self) -> None:
        self._output.close()
        self._offsets.close()


def _at_least_once(cluster: KafkaCluster, transactional_id: str, batch_bytes: int, seconds: float) -> AtLeastOnce:
    offsets = _transactional_producer(cluster, transactional_id, batch_bytes, seconds)
    return AtLeastOnce(cluster.producer(batch_bytes), offsets)


if __name__ == "__main__":
    KafkaCluster.transactional_producer = _at_least_once  # type: ignore[method-assign, assignment]
    main()
