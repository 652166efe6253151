"""`python -m tests.bench.ledger`"""

import os
import random
import statistics
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import quote, urlencode

import click
import httpx
from sqlalchemy import select

from grantline.ledger import accounts
from grantline.ledger.store import tables
from grantline.ledger.store.database import Database
from grantline.local.cluster import local_cluster
from grantline.stream.kafka.messages import Outgoing
from tests.bench.ledger import filling
from tests.stream.deployment import Deployment
from tests.support.postgres import running_postgres
from tests.support.waiting import wait_for

# With the last two, filling a table that was just emptied writes no log.
_POSTGRESQL = {
    "fsync": "on",
    "shared_buffers": "1GB",
    "default_toast_compression": "lz4",
    "wal_level": "minimal",
    "max_wal_senders": 0,
}


@click.command(context_settings={"show_default": True})
@click.option("--articles", type=click.IntRange(filling.PATTERNS), default=1_000_000)
@click.option("--requests", type=click.IntRange(20), default=200, help="Of each kind.")
@click.option("--ingest", type=click.IntRange(1), default=10_000, help="Records to add afterwards, through Kafka.")
@click.option("--only", type=click.Choice(["sqlite", "postgresql"]))
@click.option("--bootstrap", help="A broker to use, in place of one of its own.")
def main(articles, requests, ingest, only, bootstrap):
    """Time a real server's replies over HTTP, one at a time, and then its ingestion."""
    for kind in [only] if only else ["sqlite", "postgresql"]:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            deployment = Deployment(bootstrap or stack.enter_context(local_cluster(folder / "kafka")).bootstrap, 12)
            postgres = None
            if kind == "postgresql":
                postgres = stack.enter_context(running_postgres(**_POSTGRESQL))
            url = postgres.new_database() if postgres else f"sqlite:///{folder}/ledger.db"
            filling.fill(database := Database(url), articles)
            server = stack.enter_context(deployment.server(url))
            server.wait_for_metric(1, "ledger_leading")
            click.echo(f"\n{kind}, {articles:,} articles: median and p95 in ms, and the mean number of answers")
            _time_requests(server, database, articles, requests)
            click.echo(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
            _time_ingestion(server, deployment, database, range(articles, articles + ingest), postgres)


def _time_requests(server, database, articles, requests):
    chance, funders = random.Random(1), filling.funders()

    def page(**wanted):
        return f"?{urlencode(wanted)}"

    def one():
        return "/" + quote(filling.article_id(chance.randrange(articles)), safe="")

    def serial():
        return filling.serial(chance.randrange(articles))

    indexer = _token(database, "indexer", accounts.Role.INDEXER)
    publisher = _token(database, filling.PUBLISHERS[40], accounts.Role.PUBLISHER)
    kinds = {
        "an article": (indexer, one),
        "its MEDLINE deposit": (indexer, lambda: f"{one()}?to=medline"),
        "a grant": (indexer, lambda: page(grant=f"5R01GM{serial()}-02")),
        "a funder": (indexer, lambda: page(funder=chance.choice(funders))),
        "the NIH, with children": (indexer, lambda: page(funder=funders[0])),
        "a publisher": (indexer, lambda: page(publisher=chance.choice(filling.PUBLISHERS))),
        "a state, deep in": (indexer, lambda: page(state="review", cursor=chance.randrange(articles))),
        "the NIH, as a small publisher": (publisher, lambda: page(funder=funders[0])),
        "the NIH, in a state that none has": (indexer, lambda: page(funder=funders[0], state="checked")),
    }
    with httpx.Client(base_url=f"http://127.0.0.1:{server.port}", trust_env=False, timeout=60) as http:
        for name, (token, address) in kinds.items():
            seconds, found = [], []
            for _ in range(requests):
                response = http.get(f"/api/articles{address()}", headers={"Authorization": f"Bearer {token}"})
                seconds.append(response.raise_for_status().elapsed.total_seconds() * 1000)
                found.append(response.content.count(b'"version":'))
            median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
            click.echo(f"{name:36}{median:8.1f}{p95:8.1f}{statistics.mean(found):8.1f}")


def _time_ingestion(server, deployment, database, numbers, postgres):
    """From the first record until the last answer has been seen on its topic."""

    def cpu_seconds():
        processes = [server.command.process.pid, *([postgres.pid] if postgres else [])]
        return sum(map(_cpu_seconds, processes))

    def is_done():
        time.sleep(0.5)
        with database.reading() as connection:
            has_all = connection.scalar(select(tables.outcomes.c.id).where(tables.outcomes.c.id > numbers[-1]))
            return has_all and not connection.scalar(select(tables.outbox.c.id).limit(1))

    patterns = list(filling.patterns())
    messages = [
        Outgoing(
            deployment.topics.output,
            filling.article_id(each).encode(),
            filling.copy_of(patterns[each % len(patterns)], each).encode(),
        )
        for each in numbers
    ]
    started, before = time.monotonic(), cpu_seconds()
    with closing(deployment.cluster.producer(1 << 20)) as producer:
        producer.deliver(messages, 300)
    wait_for(is_done, "ingestion", 3600)
    cost, rate = (cpu_seconds() - before) / len(numbers) * 1000, len(numbers) / (time.monotonic() - started)
    click.echo(f"ingestion: {cost:.2f} CPU ms a record, the database's included; {rate:.0f} a second by the clock")
    click.echo(f"load average {os.getloadavg()[0]:.1f}")


def _cpu_seconds(pid):
    """Of a process and its children, dead or alive."""
    ticks = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return ticks / os.sysconf("SC_CLK_TCK") + sum(map(_cpu_seconds, children))


def _token(database, name, role):
    return accounts.issue_token(database, accounts.add_account(database, name, role).name)


main()
