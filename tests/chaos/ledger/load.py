"""Publishers and indexers who send each request again until some server has answered it."""

import random
import threading
import uuid
from contextlib import closing, suppress
from urllib.parse import quote

import httpx
import orjson

from grantline.stream.kafka.messages import Outgoing

_BATCH = 100
_AHEAD = 4000  # events that may be on their way to the ledger
_EVENTS_AN_ARTICLE = 2.5


class Load:
    def __init__(self, deployment, urls, token, seed, events):
        self._deployment, self._urls, self._chance = deployment, urls, random.Random(seed)
        self._http = httpx.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False)
        revisions = list(range(1, events + 1))
        self._chance.shuffle(revisions)  # so that many come late
        self.events = [self._event(revision, int(events / _EVENTS_AN_ARTICLE)) for revision in revisions]
        self.sent, self.stored, self.retries, self.stopping = 0, 0, 0, threading.Event()
        self.acknowledged, self.undone, self.by_topic = {}, set(), set()

    def send_events(self):
        """A tenth go through the API, and the rest straight to Kafka."""
        topic = self._deployment.topics.input
        with closing(self._deployment.cluster.producer(1 << 20)) as producer:
            for start in range(0, len(self.events), _BATCH):
                while start > self.stored + _AHEAD:
                    self._pause(0.1)
                batch = self.events[start : start + _BATCH]
                if start // _BATCH % 10:
                    producer.deliver(
                        [Outgoing(topic, each["article_id"].encode(), orjson.dumps(each)) for each in batch], 120
                    )
                else:
                    self.ask("POST", "/submissions", content=b"\n".join(map(orjson.dumps, batch))).raise_for_status()
                self.sent += len(batch)

    def give_verdicts(self, count):
        """They keep step with the events. One in twenty is undone, and a tenth as many again go by the topic."""
        with closing(self._deployment.cluster.producer(1 << 20)) as producer:
            while len(self.acknowledged) < count:
                if not (self.sent and self.stored) or len(self.acknowledged) / count > self.stored / len(self.events):
                    self._pause(0.5)
                    continue
                article_id = self.events[self._chance.randrange(min(self.sent, self.stored))]["article_id"]
                if record := self.ask("GET", f"/articles/{quote(article_id, safe='')}").json().get("record"):
                    self._judge(record, producer)
                else:
                    self._pause(0.02)

    def ask(self, method, path, **arguments):
        while True:
            with suppress(httpx.TransportError):
                response = self._http.request(method, f"{self._chance.choice(self._urls)}/api{path}", **arguments)
                if response.status_code != 503:
                    assert response.status_code < 500, response.text
                    return response
            self.retries += 1
            self._pause(0.2)

    def _pause(self, seconds):
        if self.stopping.wait(seconds):
            raise InterruptedError

    def _judge(self, record, producer):
        article_id, lot = record["article_id"], self._chance.random()
        grants = [{"number": f"V-{uuid.uuid4().hex[:8]}", "fundref": "10.13039/100000001"}]
        if lot < 0.1:
            feedback = {"feedback_id": uuid.uuid4().hex, "record": record, "grants": grants}
            producer.deliver(
                [Outgoing(self._deployment.topics.feedback, article_id.encode(), orjson.dumps(feedback))], 120
            )
            self.by_topic.add(feedback["feedback_id"])
            return
        verdict = {"article_id": article_id, "record_id": record["record_id"], "grants": grants}
        response = self.ask("POST", "/verdicts", json=verdict)
        if response.status_code != 409:
            feedback_id = response.raise_for_status().json()["feedback_id"]
            self.acknowledged[feedback_id] = article_id
            if lot > 0.95:
                self.ask("DELETE", f"/verdicts/{feedback_id}", params={"article_id": article_id})
                self.undone.add(feedback_id)

    def _event(self, revision, articles):
        number, lot = self._chance.randrange(articles), self._chance.random()
        event = {"article_id": f"10.5555/soak.{number}", "revision": revision, "publisher": f"press-{number % 7}"}
        if lot < 0.05:
            return event | {"deleted": True}
        if lot < 0.08:
            return event | {"content_base64": "UEsDBGN1dA=="}  # the start of a zip, which is refused
        if lot < 0.1:
            return event | {"title": "Fin regrowth"}
        serial = 100_000 + number + (lot < 0.3)  # most revisions leave the funding as it was
        return event | {"content": f"Draft {revision}.\n\nAcknowledgments\n\nSupported by NIH grant R01GM{serial}."}
