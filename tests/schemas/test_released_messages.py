"""Topics outlive releases, so messages as version 1 wrote them must stay readable. Never edit the samples."""

import json
from pathlib import Path

import pytest

from grantline.exports import TARGETS, export
from grantline.sources import read_events

SAMPLES = Path(__file__).parents[1] / "samples/v1"


def test_events_are_read():
    article, metadata, withdrawal = (event for _, event in read_events(SAMPLES / "article-events.jsonl"))
    assert (article.revision, metadata.mesh, withdrawal.deleted) == (2, ("Mice, Knockout",), True)


@pytest.mark.parametrize("to", TARGETS)
def test_records_are_exported(to):
    records = map(json.loads, (SAMPLES / "grant-records.jsonl").read_text().splitlines())
    assert "GM123456" in export(records, to)
