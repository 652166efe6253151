"""Serves the backlog to Prometheus and to an autoscaler."""

import orjson

from grantline.errors import UsageError
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.ports import BrokerError
from grantline.stream.monitoring.endpoints import Answer
from grantline.stream.monitoring.logs import log
from grantline.stream.monitoring.metrics import Catalogue
from grantline.stream.tools.backlog import read_backlog

LOOK_SECONDS = 15.0


class BacklogExporter(Catalogue):
    """Holds the last reading. After one that failed it shows nothing, so that an old figure cannot pass for good."""

    def __init__(self, cluster: KafkaCluster, group: str, topic: str) -> None:
        super().__init__()
        self._cluster, self._group, self._topic = cluster, group, topic
        self._gauges = [  # in the order of a Backlog's fields
            self._gauge("lag_messages", "Offsets still to read.", "topic", "partition"),
            self._gauge("oldest_waiting_seconds", "The age of the next event.", "topic", "partition"),
            self._gauge("backlog_seconds", "The time that one replica would need for the lag.", "topic", "partition"),
        ]
        self._answer: Answer = 503, "starting"
        self.pages = {"/healthz": lambda: (200, "ok"), "/backlog": lambda: self._answer}

    def look(self) -> None:
        try:
            backlog = read_backlog(self._cluster, self._group, self._topic)
        except (BrokerError, UsageError) as error:
            log.warning("the backlog cannot be read", cause=str(error))
            self._answer = 503, str(error)
            for gauge in self._gauges:
                gauge.clear()
            return
        for partition, figures in backlog.items():
            for gauge, figure in zip(self._gauges, figures, strict=True):
                gauge.labels(*partition).set(figure)
        total = sum(each.work_seconds for each in backlog.values())
        self._answer = 200, orjson.dumps({"work_seconds": round(total, 3)}).decode()
