"""How soon the next article is on screen: `python -m tests.bench.desk --bootstrap HOST:PORT`.

Chromium times it, from the key that confirms one article to the first frame after the next is drawn. That includes
saving the verdict. The CPU time of the server and of the page's thread is given too, since a busy machine changes it
less. A fifth of the invented articles are in doubt.
"""

import os
import statistics
import tempfile
from pathlib import Path
from urllib.parse import urlencode

import click
import orjson
from sqlalchemy import delete

from grantline.ledger.store.tables import outbox
from grantline.ledger.sync.projection import project
from grantline.stream.kafka.messages import Message, Partition
from tests.answers.examples import NIGMS, NIH, NSF, WELLCOME, grant, record
from tests.web.desk.office import Office, chromium

BATCH = 1000
FILTERS = {"none": {}, "publisher": {"publisher": "press 5"}, "funder": {"funder": NIH}}
NEXT_ARTICLE = """() => new Promise((resolve) => {
  const started = performance.now();
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  const watcher = new MutationObserver(() => drawn(watcher.disconnect()));
  watcher.observe(document.querySelector("#title"), { childList: true });
  document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
})"""


def invented(number):
    status = "accepted" if number % 5 else "review"
    grants = grant(f"AB-{number}", (NSF, NIGMS, WELLCOME)[number % 3], status), grant(f"CD-{number}")
    return record(*grants, article_id=f"10.5555/{number}", title=f"Article {number}", publisher=f"press {number % 21}")


def fill(office, count):
    """As the ledger does from its topic, less the sending of each answer."""
    topics = office.deployment.topics
    for start in range(0, count, BATCH):
        records = {number: invented(number) for number in range(start, min(start + BATCH, count))}
        messages = [
            Message(Partition(topics.output, 0), number, number, each["article_id"].encode(), orjson.dumps(each), [])
            for number, each in records.items()
        ]
        with office.database.writing() as connection:
            project(connection, messages, topics, is_live=True)
            connection.execute(delete(outbox))


def cpu_seconds(office, devtools):
    user, system = Path(f"/proc/{office.server.process.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK") + metrics["ThreadTime"]


@click.command()
@click.option("--bootstrap", required=True)
@click.option("--database", help="An empty one. By default a SQLite file.")
@click.option("--articles", default=100_000)
@click.option("--verdicts", default=60, help="With each filter.")
def main(bootstrap, database, articles, verdicts):
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Office(bootstrap, Path(folder), browser, database) as office,
    ):
        office.publish(invented(articles))  # so that the ledger is built, and does not settle all of them again
        with office.outage():
            fill(office, articles)
        page = office.sit(office.hire("indexer"))
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable")
        for name, query in FILTERS.items():
            page.goto(f"/review?{urlencode(query)}")
            page.wait_for_selector("#sitting[data-state=open]")
            before = cpu_seconds(office, devtools)
            times = [page.evaluate(NEXT_ARTICLE) for _ in range(verdicts)]
            cpu = 1000 * (cpu_seconds(office, devtools) - before) / verdicts
            median, p95 = statistics.median(times), statistics.quantiles(times, n=20)[-1]
            click.echo(f"filter {name}: median {median:.0f} ms, p95 {p95:.0f} ms, CPU {cpu:.0f} ms")


if __name__ == "__main__":
    main()
