"""Carries model files through Kafka, to workers that share no volume.

The topic is compacted and has one partition. A file travels in pieces small enough for any cluster, keyed by its name
and their number, and all in one transaction. Each piece names the whole file's checksum, which tells it from the
surplus pieces of a longer file that had the name before.
"""

import contextlib
import hashlib
import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator

from grantline.errors import UsageError
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.messages import Message, Outgoing
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.kafka.settings import MAX_COMMIT_SECONDS, MIB
from grantline.stream.monitoring.logs import log
from grantline.stream.tools.tail import read_topics

MODEL_TOPIC = "grantline-models"
PIECE_BYTES = MIB // 2
_LOOK_SECONDS = 2.0
_CHECKSUM = "grantline-sha256"
_PIECES = "grantline-pieces"
_NAME = r"\w[\w.-]{0,99}"  # it becomes a file's, so it cannot lead out of its folder
_KEY = re.compile(rf"({_NAME})/(\d{{1,6}})", re.ASCII)


def push_model(connection: Connection, topic: str, name: str, packed: bytes) -> None:
    if not re.fullmatch(_NAME, name, re.ASCII):
        raise UsageError(f"{name!r} is not a plain file name, such as grants.model")
    cluster = KafkaCluster(connection)
    if not cluster.partitions([topic]):
        cluster.create_topics({topic: {"cleanup.policy": "compact"}}, 1, None)
    pieces = [packed[start : start + PIECE_BYTES] for start in range(0, len(packed), PIECE_BYTES)]
    marks = [(_CHECKSUM, hashlib.sha256(packed).hexdigest().encode()), (_PIECES, str(len(pieces)).encode())]
    messages = [Outgoing(topic, f"{name}/{number}".encode(), piece, marks, 0) for number, piece in enumerate(pieces)]
    producer = cluster.transactional_producer(f"grantline-push-{topic}", PIECE_BYTES, MAX_COMMIT_SECONDS)
    with contextlib.closing(producer):
        producer.commit(messages, {}, None)


def latest_models(connection: Connection, topic: str) -> Iterable[tuple[str, bytes]]:
    """With their names. There are none until the first push has made the topic."""
    exists = KafkaCluster(connection).partitions([topic])
    return dict(_files(read_topics(connection, [topic]) if exists else ())).items()


def follow_models(connection: Connection, topic: str) -> Iterator[tuple[str, bytes]]:
    """The latest models, and again whenever the topic has changed or was made anew. It waits out an outage."""
    cluster, seen = KafkaCluster(connection), None
    while True:
        try:
            with contextlib.closing(cluster.inspector()) as inspector:
                while True:
                    found = inspector.topics([topic]).get(topic)
                    state = found and (found.id, inspector.end_offsets(found.leader_epochs))
                    if state != seen:
                        yield from latest_models(connection, topic)
                        seen = state
                    time.sleep(_LOOK_SECONDS)
        except BrokerError as error:
            log.warning("models cannot be pulled; retrying", cause=str(error))
            time.sleep(_LOOK_SECONDS)


def _files(messages: Iterable[Message]) -> Iterator[tuple[str, bytes]]:
    gathered: defaultdict[tuple[str, str | None], dict[int, bytes]] = defaultdict(dict)
    for message in messages:
        if not (key := _KEY.fullmatch(message.key_text or "")):
            continue
        name, checksum = key[1], message.header(_CHECKSUM)
        pieces = gathered[name, checksum]
        pieces[int(key[2])] = message.value or b""
        if str(len(pieces)) == message.header(_PIECES):
            packed = b"".join(piece for _, piece in sorted(gathered.pop((name, checksum)).items()))
            if hashlib.sha256(packed).hexdigest() == checksum:
                yield name, packed
