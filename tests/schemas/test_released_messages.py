"""Topics outlive releases, so messages as version 1 wrote them must stay readable. Never edit the samples."""

import json
from pathlib import Path

import pytest

from grantline.exports import TARGETS, export
from grantline.sources import read_events
from grantline.standing import Source
from grantline.stream.kafka.messages import Message, Partition
from grantline.stream.tools.dead_letters import DeadLetter

SAMPLES = Path(__file__).parents[1] / "samples/v1"


def test_events_are_read():
    article, metadata, withdrawal = (event for _, event in read_events(SAMPLES / "article-events.jsonl"))
    assert (article.revision, metadata.mesh, withdrawal.deleted) == (2, ("Mice, Knockout",), True)


@pytest.mark.parametrize("to", TARGETS)
def test_records_are_exported(to):
    records = map(json.loads, (SAMPLES / "grant-records.jsonl").read_text().splitlines())
    assert "GM123456" in export(records, to, depositor_name="Example Press", depositor_email="press@example.org")


def test_a_dead_letter_of_version_1_is_read_whole():
    stored = json.loads((SAMPLES / "dead-letter.json").read_text())
    headers = [(name, value.encode()) for name, value in stored["headers"].items()]
    message = Message(
        Partition("article-dead-letters", 0), 5, 0, stored["key"].encode(), stored["value"].encode(), headers
    )
    assert DeadLetter.of(message) == DeadLetter(
        position="article-dead-letters/0@5",
        source=Source("article-events", 7, 41, 1767225600000),
        reason="empty_content",
        detail='"content" is empty',
        article_id="10.5555/sample.9",
        publisher="Quill Press",
        truncated=False,
    )
