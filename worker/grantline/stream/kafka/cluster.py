"""The way in: describes and creates topics, and opens consumers and producers."""

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import Any

import kafka
from kafka import errors
from kafka.admin import ConfigResource
from kafka.coordinator.assignors.range import RangePartitionAssignor
from kafka.net.compat import KafkaNetClient
from kafka.structs import TopicPartition

from grantline.errors import UsageError
from grantline.stream.kafka import settings
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.consumer import Consumer
from grantline.stream.kafka.failures import explain, is_refusal, translated
from grantline.stream.kafka.inspector import Inspector
from grantline.stream.kafka.messages import Partition
from grantline.stream.kafka.patches.network import WatchedNetwork
from grantline.stream.kafka.producer import Producer

_REFUSED_SETTING = (errors.InvalidConfigurationError.errno, errors.PolicyViolationError.errno)


class KafkaCluster:
    """Opens clients to one cluster, and answers questions about its topics."""

    def __init__(self, connection: Connection) -> None:
        connection.check_settings({**kafka.KafkaConsumer.DEFAULT_CONFIG, **kafka.KafkaProducer.DEFAULT_CONFIG})
        self._connection = connection

    def partitions(self, topics: Collection[str]) -> list[Partition]:
        with self._admin("describe the topics") as admin:
            return _partitions(admin, topics)

    def message_limits(self, topics: Collection[str]) -> dict[str, int]:
        return {
            topic: min(int(limit or settings.KAFKA_DEFAULT_MESSAGE_BYTES), settings.MAX_MESSAGE_BYTES)
            for topic, limit in self._setting(topics, "max.message.bytes").items()
        }

    def is_compacted(self, topic: str) -> bool:
        return "compact" in (self._setting([topic], "cleanup.policy").get(topic) or "")

    def configure(self, topic: str, config: Mapping[str, str]) -> None:
        """Leaves the topic's other settings as they are."""
        with self._admin(f"change the settings of {topic}") as admin:
            answer = admin.alter_configs([ConfigResource("topic", topic, dict(config))])["topic"][topic]
        if answer != "OK":
            raise UsageError(f"Kafka refused to set {dict(config)} on the topic {topic}: {answer}")

    def create_topics(
        self, configs: Mapping[str, Mapping[str, str]], partitions: int, replicas: int | None
    ) -> dict[str, dict[str, str]]:
        """Returns the new topics, with the settings that the cluster let each have. Others are left as they are."""
        shape = {"num_partitions": partitions, "replication_factor": replicas or -1}
        created = {}
        with self._admin("create the topics") as admin:

            def create(name: str, config: Mapping[str, str], trial: bool = False) -> Any:
                wanted = {name: {**shape, "configs": dict(config)}}
                return admin.create_topics(wanted, validate_only=trial, raise_errors=False)["topics"][0]

            def allows(name: str, config: Mapping[str, str]) -> bool:
                return create(name, config, trial=True)["error_code"] not in _REFUSED_SETTING

            for name, config in configs.items():
                granted = dict(config) if allows(name, config) else _nearest_allowed(config, partial(allows, name))
                result = create(name, granted)
                if not result["error_code"]:
                    created[name] = granted
                elif result["error_code"] != errors.TopicAlreadyExistsError.errno:
                    cause = result["error_message"] or errors.for_code(result["error_code"]).message
                    raise UsageError(f"Kafka refused to create the topic {name}: {cause}")
            admin.wait_for_topics(list(configs), timeout_ms=60_000)
        return created

    def group_consumer(self, group: str, topics: Collection[str]) -> Consumer:
        config = {**settings.GROUP_CONSUMER, "partition_assignment_strategy": [RangePartitionAssignor]}
        return Consumer(self._open(kafka.KafkaConsumer, config, group_id=group), subscribe=topics)

    def reader(self, starts: Mapping[Partition, int | None]) -> Consumer:
        """Reads outside any group, from these offsets. None, or an offset that is gone, means the first there is."""
        client = self._open(kafka.KafkaConsumer, settings.READER)
        client.assign([TopicPartition(*partition) for partition in starts])
        reader = Consumer(client)
        for partition, offset in starts.items():
            if offset is not None:
                reader.seek(partition, offset)
        return reader

    def producer(self, batch_bytes: int) -> Producer:
        return Producer(self._open(kafka.KafkaProducer, settings.producer(batch_bytes)))

    def inspector(self) -> Inspector:
        return Inspector(self._open(kafka.KafkaAdminClient, settings.COMMON))

    def transactional_producer(
        self, transactional_id: str, batch_bytes: int, seconds: float = settings.COMMIT_SECONDS
    ) -> Producer:
        """Each of its commits has so many seconds."""
        timeouts = settings.for_a_long_commit(seconds) if seconds > settings.COMMIT_SECONDS else {}
        config = settings.transactional_producer(batch_bytes)
        client = self._open(kafka.KafkaProducer, config, transactional_id=transactional_id, **timeouts)
        producer = Producer(client, seconds)
        with contextlib.ExitStack() as on_failure, translated("start a transactional producer"):
            on_failure.callback(producer.close)
            client.init_transactions()
            on_failure.pop_all()
        return producer

    def _setting(self, topics: Collection[str], name: str) -> dict[str, str | None]:
        """For each topic that exists. It is None without the right to describe the topic's configuration."""
        with self._admin("describe the topics") as admin:
            found = {partition.topic for partition in _partitions(admin, topics)}
            asked = [ConfigResource("topic", topic, [name]) for topic in found]
            configs = admin.describe_configs(asked, config_filter="all").get("topic", {})
        return {topic: configs.get(topic, {}).get(name, {}).get("value") for topic in found}

    @contextlib.contextmanager
    def _admin(self, doing: str) -> Iterator[Any]:
        with contextlib.closing(self._open(kafka.KafkaAdminClient, settings.COMMON)) as admin, translated(doing):
            yield admin

    def _open(self, kind: Any, defaults: Mapping[str, Any], **fixed: object) -> Any:
        config = {**defaults, **self._connection.config(), **fixed}
        network = WatchedNetwork(KafkaNetClient, errors.KafkaConnectionError, final=is_refusal)
        try:
            known = {name: value for name, value in config.items() if name in kind.DEFAULT_CONFIG}
            return kind(**{**known, "kafka_client": network})
        except Exception as error:
            network.close()  # a constructor that fails leaves its thread and its sockets behind
            raise explain(network.failure or error, self._connection) from error


def _nearest_allowed(config: Mapping[str, str], allows: Callable[[Mapping[str, str]], bool]) -> dict[str, str]:
    """Lowers each setting that is refused, or else leaves it to the broker."""
    granted: dict[str, str] = {}
    for name, wanted in config.items():
        lesser = [str(each) for each in settings.LESSER_TOPIC_SETTINGS.get(name, ()) if not 0 <= int(wanted) <= each]
        if value := next((each for each in (wanted, *lesser) if allows({**granted, name: each})), None):
            granted[name] = value
    return granted


def _partitions(admin: Any, topics: Collection[str]) -> list[Partition]:
    described = admin.describe_topics(list(topics))
    for topic in described:
        if topic["error_code"] == errors.TopicAuthorizationFailedError.errno:
            raise errors.TopicAuthorizationFailedError(topic["name"])
    return sorted(
        Partition(topic["name"], each["partition_index"]) for topic in described for each in topic["partitions"]
    )
