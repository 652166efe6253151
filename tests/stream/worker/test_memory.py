"""`pytest -s` prints the figures. BACKLOG_ARTICLES makes the run longer."""

import os
import re
import sys
from pathlib import Path

import pytest

from tests.stream.articles import FUNDED, event
from tests.stream.deployment import Deployment
from tests.support.waiting import wait_for

ARTICLES = int(os.environ.get("BACKLOG_ARTICLES", "600"))
# It compresses to almost nothing, so that a limit on the bytes fetched does not help.
PARAGRAPH = f"<p>{'The birds sang at dawn and again at dusk. ' * 240}</p>"
ARTICLE = f"<article><body>{PARAGRAPH * 100}</body><back><ack><p>{FUNDED}</p></ack></back></article>"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.timeout(300 + ARTICLES // 2)
def test_memory_stays_flat_under_a_backlog_of_1_mb_articles(bootstrap):
    deployment = Deployment(bootstrap, partitions=12)
    assert len(ARTICLE) > 1_000_000
    for start in range(0, ARTICLES, 50):
        deployment.send(*(event(str(number), ARTICLE) for number in range(start, min(start + 50, ARTICLES))))

    with deployment.worker() as replica:

        def peak_megabytes_after(count):
            wait_for(lambda: replica.metric("articles_total", outcome="record") >= count, timeout=120 + count / 2)
            status = Path(f"/proc/{replica.command.process.pid}/status").read_text()
            return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6

        early, late = peak_megabytes_after(ARTICLES // 4), peak_megabytes_after(ARTICLES)
    print(f"peak memory: {early:.0f} MB after {ARTICLES // 4} articles, {late:.0f} MB after {ARTICLES}")
    assert late < min(500, early + 50)
