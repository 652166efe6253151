"""The only module that imports `kafka`. It bounds every call in time and turns every failure into one of ours.

Where the library's public call can hang or mislead, its private parts are used instead. That is why its version is
pinned exactly; tests/stream/kafka/test_client_traps.py shows each fault on a real broker.
"""

import contextlib
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import kafka
from kafka import codec, errors
from kafka.admin import ConfigResource
from kafka.coordinator.assignors.range import RangePartitionAssignor
from kafka.net.compat import KafkaNetClient
from kafka.record import default_records, memory_records
from kafka.structs import MemberState, OffsetAndMetadata, TopicPartition

from grantline.errors import GrantlineError, UsageError
from grantline.stream.kafka import settings
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Checkpoint, Message, Outgoing, Partition
from grantline.stream.kafka.network import WatchedNetwork
from grantline.stream.kafka.ports import BrokerError, Membership, OutOfRange, Reassigned, TooLarge
from grantline.stream.kafka.settings import CALL_SECONDS
from grantline.stream.kafka.unpacking import unpack

_LOGIN_ERRORS = (
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.IllegalSaslStateError,
)
_SETTING_ERRORS = (errors.AuthorizationError, errors.KafkaConfigurationError, errors.InvalidSessionTimeoutError)


class _Batch(default_records.DefaultRecordBatch):  # type: ignore[misc]
    def __iter__(self) -> Iterator[Any]:
        return self if self.is_control_batch else unpack(self, codec.snappy_decode)


memory_records.DefaultRecordBatch = _Batch  # the library has no setting for it


@contextlib.contextmanager
def _translated(doing: str) -> Iterator[None]:
    try:
        yield
    except (GrantlineError, Reassigned, OutOfRange):
        raise
    except (*_LOGIN_ERRORS, *_SETTING_ERRORS) as error:
        raise UsageError(f"Kafka refused to {doing}: {error}") from error
    except Exception as error:  # the library also lets ValueError, KeyError and RuntimeError out
        cause = "no answer in time" if isinstance(error, errors.KafkaTimeoutError) else repr(error)
        raise BrokerError(f"could not {doing}: {cause}") from error


class KafkaCluster:
    def __init__(self, connection: Connection) -> None:
        connection.check_settings({**kafka.KafkaConsumer.DEFAULT_CONFIG, **kafka.KafkaProducer.DEFAULT_CONFIG})
        self._connection = connection

    def partitions(self, topics: Collection[str]) -> list[Partition]:
        with self._admin("describe the topics") as admin:
            return _partitions(admin, topics)

    def message_limits(self, topics: Collection[str]) -> dict[str, int]:
        with self._admin("describe the topics") as admin:
            found = {partition.topic for partition in _partitions(admin, topics)}
            asked = [ConfigResource("topic", topic, ["max.message.bytes"]) for topic in found]
            configs = admin.describe_configs(asked, config_filter="all").get("topic", {})
        # Without the right to describe a topic's configuration, the answer for it is empty.
        limits = {topic: configs.get(topic, {}).get("max.message.bytes", {}).get("value") for topic in found}
        return {
            topic: min(int(limit or settings.KAFKA_DEFAULT_MESSAGE_BYTES), settings.MAX_MESSAGE_BYTES)
            for topic, limit in limits.items()
        }

    def create_topics(
        self, configs: Mapping[str, Mapping[str, str]], partitions: int, replicas: int | None
    ) -> set[str]:
        """Returns the names that are new. Topics that exist are left as they are."""
        shape = {"num_partitions": partitions, "replication_factor": replicas or -1}
        with self._admin("create the topics") as admin:
            wanted = {name: {**shape, "configs": config} for name, config in configs.items()}
            results = admin.create_topics(wanted, raise_errors=False)["topics"]
            for result in results:
                if result["error_code"] not in (0, errors.TopicAlreadyExistsError.errno):
                    cause = result["error_message"] or errors.for_code(result["error_code"]).message
                    raise UsageError(f"Kafka refused to create the topic {result['name']}: {cause}")
            admin.wait_for_topics(list(configs), timeout_ms=60_000)
        return {result["name"] for result in results if not result["error_code"]}

    def group_consumer(self, group: str, topics: Collection[str]) -> "Consumer":
        config = {**settings.GROUP_CONSUMER, "partition_assignment_strategy": [RangePartitionAssignor]}
        return Consumer(self._open(kafka.KafkaConsumer, config, group_id=group), subscribe=topics)

    def reader(self, starts: Mapping[Partition, int | None]) -> "Consumer":
        """Reads outside any group, from these offsets. None, or an offset that is gone, means the first there is."""
        client = self._open(kafka.KafkaConsumer, settings.READER)
        client.assign([TopicPartition(*partition) for partition in starts])
        reader = Consumer(client)
        for partition, offset in starts.items():
            if offset is not None:
                reader.seek(partition, offset)
        return reader

    def producer(self, batch_bytes: int) -> "Producer":
        return Producer(self._open(kafka.KafkaProducer, settings.producer(batch_bytes)))

    def transactional_producer(self, transactional_id: str, batch_bytes: int) -> "Producer":
        config = settings.transactional_producer(batch_bytes)
        client = self._open(kafka.KafkaProducer, config, transactional_id=transactional_id)
        producer = Producer(client)
        with contextlib.ExitStack() as on_failure, _translated("start a transactional producer"):
            on_failure.callback(producer.close)
            client.init_transactions()
            on_failure.pop_all()
        return producer

    @contextlib.contextmanager
    def _admin(self, doing: str) -> Iterator[Any]:
        with contextlib.closing(self._open(kafka.KafkaAdminClient, settings.COMMON)) as admin, _translated(doing):
            yield admin

    def _open(self, kind: Any, defaults: Mapping[str, Any], **identity: str) -> Any:
        config = {**defaults, **self._connection.config(), **identity}
        network = WatchedNetwork(KafkaNetClient, errors.KafkaConnectionError, final=_is_refusal)
        try:
            known = {name: value for name, value in config.items() if name in kind.DEFAULT_CONFIG}
            return kind(**{**known, "kafka_client": network})
        except Exception as error:
            network.close()  # a constructor that fails leaves its thread and its sockets behind
            raise self._explain(network.failure or error) from error

    def _explain(self, cause: Exception) -> GrantlineError:
        where = f"Kafka at {self._connection.bootstrap}"
        if isinstance(cause, _LOGIN_ERRORS):
            return UsageError(f"{where} refused the login of {self._connection.sasl_username}: {cause}")
        if _is_refusal(cause):
            return UsageError(f"TLS with {where} failed; check the --tls options: {cause}")
        if isinstance(cause, errors.KafkaConfigurationError | TypeError | ValueError):
            return UsageError(f"a client setting is wrong: {cause}")
        return BrokerError(f"cannot reach {where} over {self._connection.protocol}: {cause}")


def _is_refusal(failure: Exception) -> bool:
    # A TLS error about an early EOF is also what a broker that is stopping causes.
    return isinstance(failure, _LOGIN_ERRORS) or ("[SSL" in str(failure) and "EOF" not in str(failure))


def _partitions(admin: Any, topics: Collection[str]) -> list[Partition]:
    described = admin.describe_topics(list(topics))
    for topic in described:
        if topic["error_code"] == errors.TopicAuthorizationFailedError.errno:
            raise errors.TopicAuthorizationFailedError(topic["name"])
    return sorted(
        Partition(topic["name"], each["partition_index"]) for topic in described for each in topic["partitions"]
    )


class _AssignmentNote(kafka.ConsumerRebalanceListener):  # type: ignore[misc]
    """It runs on the I/O thread, where no blocking call is allowed, so it only takes note."""

    changed = False

    def on_partitions_revoked(self, revoked: object) -> None:
        pass

    def on_partitions_assigned(self, assigned: object) -> None:
        self.changed = True


class Consumer:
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
        with _translated("read messages"):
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
        with _translated("read messages"):
            try:
                fetched, _ = self._client._fetcher.fetched_records(max_records=1)
            except errors.OffsetOutOfRangeError:
                return None  # the next poll meets it again, between batches
            if not fetched:
                self._client._fetcher.send_fetches()  # so that the next batch arrives while this one commits
        return _only_message(fetched)

    def membership(self) -> Membership | None:
        group = self._client.group_metadata()
        # An evicted member reports generation -1, which the broker would take as "do not check".
        return group if group.state == MemberState.STABLE and group.generation_id >= 0 and group.member_id else None

    def must_rejoin(self) -> bool:
        return bool(self._client._coordinator.need_rejoin())

    def assignment(self) -> list[Partition]:
        return sorted(Partition(*partition) for partition in self._client.assignment())

    def committed(self, partitions: Collection[Partition]) -> dict[Partition, Checkpoint]:
        coordinator = self._client._coordinator
        # A request that outlived a short poll stays cached, and its old answer would be given to this call.
        coordinator._offset_fetch_futures.clear()
        with _translated("read the group's offsets, which an open or hanging transaction holds back"):
            found = coordinator.fetch_committed_offsets(_theirs(partitions), settings.STABLE_OFFSETS_SECONDS * 1000)
        return {Partition(*partition): Checkpoint(at.offset, at.metadata or "") for partition, at in found.items()}

    def first_offsets(self, partitions: Collection[Partition]) -> dict[Partition, int]:
        with _translated("read the first offsets"):
            return _ours(self._client.beginning_offsets(_theirs(partitions), CALL_SECONDS * 1000))

    def end_offsets(self, partitions: Collection[Partition], seconds: float = CALL_SECONDS) -> dict[Partition, int]:
        with _translated("read the end offsets"):
            return _ours(self._client.end_offsets(_theirs(partitions), seconds * 1000))

    def position(self, partition: Partition) -> int | None:
        state = self._client._subscription.assignment.get(TopicPartition(*partition))  # position() may block
        return state.position.offset if state and state.position else None

    def seek(self, partition: Partition, offset: int) -> None:
        with _translated(f"seek in {partition}"):
            self._client.seek(TopicPartition(*partition), offset)

    def close(self) -> None:
        with contextlib.suppress(Exception):
            self._client.close(autocommit=False, timeout_ms=2000)
        with contextlib.suppress(Exception):
            self._client._client.close()  # which the call above does not reach if leaving the group fails


def _theirs(partitions: Iterable[Partition]) -> list[Any]:
    return [TopicPartition(*partition) for partition in partitions]


def _ours(offsets: Mapping[Any, int]) -> dict[Partition, int]:
    return {Partition(*partition): offset for partition, offset in offsets.items()}


def _only_message(fetched: Mapping[Any, Sequence[Any]]) -> Message | None:
    for partition, (record,) in fetched.items():
        return Message(Partition(*partition), record.offset, record.timestamp, record.key, record.value, record.headers)
    return None


class Producer:
    def __init__(self, client: Any) -> None:
        self._client = client

    def deliver(self, messages: Sequence[Outgoing], seconds: float) -> None:
        """Returns only when the broker has acknowledged every message, which flush() does not promise."""
        deadline = time.monotonic() + seconds
        with _translated("deliver messages"):
            sent = [self._client.send(m.topic, m.value, m.key, list(m.headers), m.partition) for m in messages]
            self._client.flush(_left(deadline))
            for message, future in zip(messages, sent, strict=True):
                if isinstance(future.exception, errors.MessageSizeTooLargeError):
                    raise TooLarge(message)
            for future in sent:
                future.get(_left(deadline))

    def commit(
        self, messages: Sequence[Outgoing], offsets: Mapping[Partition, Checkpoint], membership: Membership
    ) -> None:
        deadline = time.monotonic() + settings.COMMIT_SECONDS
        transaction = self._client._transaction_manager
        with contextlib.ExitStack() as on_failure, _translated("commit a transaction"):
            # The offsets of a failed transaction would ride along with this producer's next one.
            on_failure.callback(self.close)
            self._client.begin_transaction()
            self.deliver(messages, _left(deadline))
            if offsets:
                theirs = {TopicPartition(*partition): OffsetAndMetadata(*at) for partition, at in offsets.items()}
                self._await(transaction.send_offsets_to_transaction(theirs, membership), deadline)
            self._await(transaction.begin_commit(), deadline)
            on_failure.pop_all()

    def _await(self, request: Any, deadline: float) -> None:
        """The public calls do just this, but wait for ever."""
        self._client._sender.wakeup()
        if not request.wait(_left(deadline) * 1000):
            raise BrokerError("the transaction coordinator did not answer in time")

    def close(self) -> None:
        """Drops whatever is unsent. The public close() flushes first, and leaves its thread running if that fails."""
        self._client._closed = True
        self._client._unregister_cleanup()
        with contextlib.suppress(Exception):
            self._client._sender.force_close()


def _left(deadline: float) -> float:
    return max(deadline - time.monotonic(), 0.001)
