"""Measures how each reader's time grows with size, and how fast over-limit input is refused under a 1 GB cap.

python fuzz/scaling.py
"""

import resource
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from grantline.errors import Refusal
from grantline.pipeline import scanner
from grantline.readers import read_article
from tests.readers.documents import of_every_format
from tests.readers.test_limits import OVER_LIMIT

USUAL_PARAGRAPHS = 150


def seconds_to_read(content: bytes) -> float:
    """The best of several runs, by the clock, so that a PDF's child process counts."""
    times = []
    for _ in range(7):
        start = time.perf_counter()
        read_article(content, scanner=scanner())
        times.append(time.perf_counter() - start)
    return min(times)


if __name__ == "__main__":
    usual, large = of_every_format(USUAL_PARAGRAPHS), of_every_format(10 * USUAL_PARAGRAPHS)
    for name in usual:
        once, tenfold = seconds_to_read(usual[name]), seconds_to_read(large[name])
        print(f"{name:10}{once * 1000:7.1f} ms; ten times the size takes {tenfold / once:.1f} times as long")
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
    for build in OVER_LIMIT.values():
        content, start = build(), time.process_time()
        try:
            read_article(content, scanner=scanner())
        except Refusal as refusal:
            print(f"{time.process_time() - start:5.2f} s of CPU: {refusal}")
        else:
            sys.exit("over-limit input was read")
