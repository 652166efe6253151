"""What a large award list costs a worker: `python -m tests.bench.awards EVENTS.jsonl --file LIST`.

LIST is generated first if it does not exist, and that is a run of its own. Its numbers fill the ranges that five large
funders use, so that many of the articles' numbers are found and the others are searched for among the authors' awards.
"""

import random
import resource
import string
import time
from itertools import islice
from pathlib import Path

import click
import orjson

from grantline.award_lists.listing import Listing
from grantline.award_lists.matching import AwardLists
from grantline.award_lists.opening import open_awards
from grantline.award_lists.packing import pack
from grantline.events import Event
from grantline.grants.numbers.institutes import INSTITUTES
from grantline.loading import load_pipeline
from grantline.pipeline import Settings

CODES = ("CA", "AI", "HL", "GM", "NS", "DK", "AG", "HD", "MH", "DA")
FIRST_NUMBERS = {"100000001": 1_300_000, "501100000780": 200_000, "501100001809": 81_300_000, "100010269": 100_000}


def generated(count):
    """Half are NIH's. A title has nine words, and an award one or two people."""
    chance = random.Random(1)
    words = ["".join(chance.choices(string.ascii_lowercase, k=chance.randint(3, 11))) for _ in range(20_000)]
    titles = [" ".join(chance.choices(words, k=9)) for _ in range(50_000)]
    people = [tuple(chance.choices(words, k=2)) for _ in range(500_000)]
    others = [(f"10.13039/{funder}", first) for funder, first in FIRST_NUMBERS.items()]
    for index in range(count):
        half, is_nih = divmod(index, 2)
        if is_nih:
            serial, code = half // len(CODES), CODES[half % len(CODES)]
            number = INSTITUTES[code].fundref, f"R01 {code}{serial:06}", f"{code}{serial:06}", "R01"
        else:
            funder, first = others[half % len(others)]
            serial = str(first + half // len(others))
            number = funder, serial, serial, ""
        holders = tuple(chance.choices(people, k=1 + (index % 3 == 0)))
        yield Listing(*number, "generated", chance.choice(titles), holders, "2010-01-01", "2020-12-31", 2010)


class TimedLists(AwardLists):
    seconds = 0.0

    def check(self, *arguments):
        started = time.process_time()
        super().check(*arguments)
        self.seconds += time.process_time() - started


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


@click.command()
@click.argument("events", type=click.File("rb"))
@click.option("--file", required=True, type=Path)
@click.option("--awards", default=3_000_000)
@click.option("--articles", default=300)
def main(events, file, awards, articles):
    if not file.exists():
        with file.open("wb") as out:
            print(f"packed {pack(generated(awards), out):,} awards in {time.process_time():.0f} s of CPU; run again")
        return
    rows = [orjson.loads(line) for line in islice(events, articles)]
    sample = [Event(row["article_id"], row["content"]) for row in rows]
    load_pipeline(None, None, Settings()).process(sample[0])  # so that the registry's loading is not the lists'

    memory, clock, cpu = resident_mb(), time.perf_counter(), time.process_time()
    lists = TimedLists([open_awards(file, print)])
    clock, cpu, memory = time.perf_counter() - clock, time.process_time() - cpu, resident_mb() - memory
    print(f"{file.stat().st_size / 1e6:.0f} MB opened in {clock:.2f} s ({cpu:.2f} s of CPU), for {memory:.0f} MB")

    pipeline = load_pipeline(None, None, Settings(award_lists=lists))
    pipeline.process(sample[0])
    lists.seconds, started = 0.0, time.process_time()
    grants = [grant for event in sample for grant in pipeline.process(event).require_record()["grants"]]
    rest = time.process_time() - started - lists.seconds
    print(f"{len(sample)} articles, {len(grants)} grants, {sum(bool(each['award']) for each in grants)} listed")
    added, before = (1000 * seconds / len(sample) for seconds in (lists.seconds, rest))
    print(f"the lists add {added:.2f} ms to an article's {before:.1f} ms of CPU: {added / before:.1%}")


if __name__ == "__main__":
    main()
