"""Measures how each reader's time grows with size, and how fast over-limit input is refused under a 1 GB cap.

python -m tests.fuzz.scaling
"""

import resource
import sys
import time

from grantline.errors import Refusal
from grantline.pipeline import scanner
from grantline.readers import read_article
from grantline.readers.pdf import process
from tests.readers.documents import OVER_LIMIT, of_every_format

USUAL_PARAGRAPHS = 150


def cpu_seconds() -> float:
    process.shared.close()  # A child's time counts once it has ended.
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def seconds_for(content: bytes, times: int) -> float:
    start = cpu_seconds()
    for _ in range(times):
        read_article(content, scanner=scanner())
    return cpu_seconds() - start


if __name__ == "__main__":
    usual, large = of_every_format(USUAL_PARAGRAPHS), of_every_format(10 * USUAL_PARAGRAPHS)
    for name in usual:
        # The same amount of text each time, as many usual articles or as a tenth as many large ones.
        runs = 1 if name == "pdf" else 10
        once = min(seconds_for(usual[name], 10 * runs) for _ in range(3)) / (10 * runs)
        tenfold = min(seconds_for(large[name], runs) for _ in range(3)) / runs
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
