"""Checks that skipping changes nothing that the pipeline reads, and measures what it saves.

python fuzz/pruning.py EVENTS.jsonl.xz...
"""

import lzma
import sys
import time
from collections import Counter

import orjson
from lxml import etree

from grantline.article import Article, Zone
from grantline.pipeline import scanner
from grantline.readers import read_article


def what_matters(article: Article) -> list[object]:
    always = (Zone.FUNDING, Zone.ACKNOWLEDGMENTS)
    candidates = [block for block in article.blocks if block.zone is not Zone.REFERENCES]
    blocks = [block for block in candidates if block.zone in always or scanner().matches(block.text)]
    return [*blocks, *article.awards, *article.warnings]


def compare(path: str) -> int:
    seconds: Counter[str] = Counter()
    articles = different = 0
    parser = etree.XMLParser(resolve_entities=False, recover=True)
    with lzma.open(path) as lines:
        for line in lines:
            start = time.process_time()
            event = orjson.loads(line)
            etree.fromstring(event["content"].encode(), parser)
            parsed = time.process_time()
            skipping = read_article(event["content"], scanner=scanner())
            seconds.update(yardstick=parsed - start, reading=time.process_time() - parsed)
            got, expected = what_matters(skipping), what_matters(read_article(event["content"]))
            articles += 1
            if got != expected:
                different += 1
                print(event["article_id"], [item for item in got + expected if (item in got) != (item in expected)])
    ratio = seconds["reading"] / seconds["yardstick"]
    print(f"{path}: {different} of {articles} differ; reading costs {ratio:.2f} of decoding and one lxml parse")
    return different


if __name__ == "__main__":
    read_article("<article><body/></article>", scanner=scanner())  # Compiles the patterns.
    sys.exit(1 if sum(map(compare, sys.argv[1:])) else 0)
