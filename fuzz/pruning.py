"""Checks that skipping changes nothing that the pipeline reads, and measures what it saves.

python -m fuzz.pruning EVENTS.jsonl.xz...
"""

import lzma
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from typing import Any

import orjson
from lxml import etree

from grantline.article import Article, Zone
from grantline.pipeline import scanner
from grantline.readers import read_article

PARSER = etree.XMLParser(resolve_entities=False, recover=True)


def what_matters(article: Article) -> list[object]:
    always = (Zone.FUNDING, Zone.ACKNOWLEDGMENTS)
    candidates = [block for block in article.blocks if block.zone is not Zone.REFERENCES]
    blocks = [block for block in candidates if block.zone in always or scanner().matches(block.text)]
    return [*blocks, *article.awards, *article.warnings]


def yardstick(line: bytes) -> None:
    etree.fromstring(orjson.loads(line)["content"].encode(), PARSER)


def cpu_seconds(work: Callable[[Any], object], items: list[Any]) -> float:
    start = time.process_time()
    for item in items:
        work(item)
    return time.process_time() - start


def compare(path: str) -> int:
    articles = different = 0
    reading_seconds = yardstick_seconds = 0.0
    read_skipping = partial(read_article, scanner=scanner())
    with lzma.open(path) as lines:
        while batch := list(islice(lines, 200)):
            events = [orjson.loads(line) for line in batch]
            articles += len(events)
            yardstick_seconds += cpu_seconds(yardstick, batch)
            reading_seconds += cpu_seconds(read_skipping, [event["content"] for event in events])
            for event in events:
                got, expected = (what_matters(read(event["content"])) for read in (read_skipping, read_article))
                if got != expected:
                    different += 1
                    print(event["article_id"], [item for item in got + expected if (item in got) != (item in expected)])
    ratio = reading_seconds / yardstick_seconds
    print(f"{path}: {different} of {articles} differ; reading costs {ratio:.2f} of decoding and one lxml parse")
    return different


if __name__ == "__main__":
    read_article(f"<article><article-meta/>{' ' * 10_000}</article>", scanner=scanner())  # Compiles the patterns.
    sys.exit(1 if sum(map(compare, sys.argv[1:])) else 0)
