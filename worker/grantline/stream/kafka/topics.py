"""The topics: their names, their configuration and their creation."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import astuple, dataclass

from grantline.errors import UsageError
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.settings import DAY_MS, MIB

PARTITIONS = 12
_CONSEQUENCES = {
    "max.message.bytes": "larger messages are refused",
    "retention.ms": "Kafka deletes older messages",
    "delete.retention.ms": "Kafka forgets older withdrawals",
    "cleanup.policy": "Kafka may delete messages that are still needed",
}
_LEGAL_NAME = re.compile(r"(?!\.\.?$)[A-Za-z0-9._-]{1,249}")


@dataclass(frozen=True)
class Topics:
    """Names the topics of one deployment."""

    input: str = "article-events"
    output: str = "grant-records"
    dead_letters: str = "article-dead-letters"
    triage: str = "article-triage"
    feedback: str = "grant-feedback"
    funding: str = "article-funding"
    selected: str | None = None  # a copy of each record that triage selected

    def __post_init__(self) -> None:
        names = [name for name in astuple(self) if name is not None]
        for name in names:
            if not _LEGAL_NAME.fullmatch(name):
                raise UsageError(f"{name!r} is not a topic name: use up to 249 letters, digits, '.', '_' and '-'")
            if names.count(name) > 1:
                raise UsageError(f"the topic {name} is named for two purposes; each needs its own")

    def configs(self) -> dict[str, dict[str, str]]:
        kept = {"cleanup.policy": "delete", "retention.ms": -1, "max.message.bytes": 16 * MIB}
        configs = {
            self.input: {**kept, "retention.ms": 30 * DAY_MS},
            # Compaction keeps an article's last message, which is not the one that stands if a revision came late.
            self.output: kept,
            self.dead_letters: {**kept, "max.message.bytes": 17 * MIB},  # the largest event, and our headers
            self.triage: kept,
            self.feedback: kept,
            # A withdrawal's tombstone holds the article's last version, which a rebuilt ledger goes on from.
            self.funding: {
                "cleanup.policy": "compact",
                "delete.retention.ms": 365 * DAY_MS,
                "max.message.bytes": 33 * MIB,  # the largest record, and its findings once more
            },
            **({self.selected: kept} if self.selected else {}),
        }
        return {name: {key: str(value) for key, value in config.items()} for name, config in configs.items()}


def create_topics(
    connection: Connection, topics: Topics, partitions: int = PARTITIONS, replicas: int | None = None
) -> dict[str, str]:
    """Says what was done for each topic. Without `replicas` the broker's default holds."""
    cluster, configs = KafkaCluster(connection), topics.configs()
    created = cluster.create_topics(configs, partitions, replicas)
    done = {name: _creation(configs[name], created[name]) if name in created else "exists" for name in configs}
    if cluster.is_compacted(topics.output):
        cluster.configure(topics.output, {"cleanup.policy": "delete", "retention.ms": "-1"})
        done[topics.output] = "exists, and is no longer compacted"
    return done


def _creation(wanted: Mapping[str, str], granted: Mapping[str, str]) -> str:
    concessions = [
        f"; {name}={value} was refused, so it has {granted.get(name, 'the default')} and {_CONSEQUENCES[name]}"
        for name, value in wanted.items()
        if granted.get(name) != value
    ]
    return "created" + "".join(concessions)


def require_topics(wanted: Iterable[str], existing: Collection[str]) -> None:
    if missing := [name for name in wanted if name not in existing]:
        raise UsageError(f"there is no topic called {' or '.join(missing)}; `grantline topics` creates the topics")
