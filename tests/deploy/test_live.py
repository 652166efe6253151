"""Real Prometheus scrapes two real workers and a server, while an indexer corrects their records."""

import csv
import io
import math
from contextlib import ExitStack
from types import SimpleNamespace

import orjson
import pytest

from grantline.local.ports import free_port
from tests.deploy.product import dashboard_queries
from tests.deploy.prometheus import scraping
from tests.deploy.tools import find, run
from tests.feedback.examples import MODEL, grant, message, record
from tests.stream.articles import FUNDED, event, other_model
from tests.stream.deployment import Deployment
from tests.support.commands import http_get, running
from tests.support.waiting import wait_for
from tests.triage.tiny import tiny_triage_model

ARTICLES = 40
TAGGED = f"""<article><front><article-meta><funding-group><award-group><funding-source>NIH</funding-source>
<award-id>R01GM123456</award-id></award-group></funding-group></article-meta></front>
<back><ack><p>{FUNDED}</p></ack></back></article>"""
# What the indexer finds, by the article's number.
RIGHT, FALSE, ONE_MORE, OTHER_FUNDER, FALSE_ON_SECOND_LOOK = KINDS = range(5)


@pytest.fixture(scope="module")
def live(bootstrap, tmp_path_factory):
    program, folder = find("prometheus"), tmp_path_factory.mktemp("live")
    deployment = Deployment(bootstrap, partitions=4)
    files = {
        "shadow-model": other_model("candidate")[0],
        "triage-model": tiny_triage_model(Tumor=["sarcoma"]),
        "labelled-set": event("labelled", grants=[{"number": "R01GM123456"}])[1],
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    options = [f"--{name}={folder / name}" for name in files]
    options += ["--audit-share=0.5", "--shadow-share=1", "--accept-threshold=0.5"]
    with ExitStack() as stack:
        workers = [stack.enter_context(deployment.worker(*options)) for _ in range(2)]
        server = stack.enter_context(deployment.server(f"sqlite:///{folder}/ledger.db"))
        lag_port = free_port()
        stack.enter_context(running("lag", "--serve", f"--metrics-port={lag_port}", env=deployment.env))
        ports = [worker.port for worker in workers], [server.port], [lag_port]
        prometheus = stack.enter_context(scraping(program, folder, *ports))
        prometheus.wait_for({(): 4}, "sum(up)")
        prometheus.wait_for({(): 2}, "count(grantline_assigned_partitions == 2)")
        # A rate needs a sample from before the events, and a publisher's series begin with its first one.
        deployment.send((b"broken", b"{"))
        prometheus.wait_for({(): 1}, "sum(grantline_publisher_articles_total)")
        events = [event(f"article-{count}", TAGGED, title="A sarcoma") for count in range(ARTICLES)]
        deployment.send(*events, (b"broken", b"{"))
        records = [orjson.loads(published.value) for published in deployment.output(ARTICLES)]
        send_feedback(deployment, workers, folder / "checked.csv")
        yield SimpleNamespace(prometheus=prometheus, workers=workers, server=server, records=records)


def kind_of(article_id):
    return int(article_id.removeprefix("article-")) % len(KINDS)


def corrected(rows, false_kinds):
    for row in rows:
        kind = kind_of(row["article_id"])
        if kind in false_kinds:
            yield row | {"number": ""}
        else:
            yield row | {"checked": "x"} | ({"funder": "Wellcome Trust"} if kind == OTHER_FUNDER else {})
        if kind == ONE_MORE:
            yield {"article_id": row["article_id"], "number": "EF-5678"}


def send_feedback(deployment, workers, sheet):
    """The sheet goes twice, then once more with corrections. Verdicts on an older model follow as JSON Lines."""
    exported = deployment.command("tail", "--to", "csv").stdout.removeprefix("\N{BYTE ORDER MARK}")
    rows = list(csv.DictReader(io.StringIO(exported)))
    for false_kinds, times in (([FALSE], 2), ([FALSE, FALSE_ON_SECOND_LOOK], 1)):
        with sheet.open("w", encoding="cp1252", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=";")
            writer.writeheader()
            writer.writerows(corrected(rows, false_kinds))
        done = deployment.command("feedback", *[sheet] * times)
        assert done.returncode == 0, done.stderr
    older = record(grant("A-1"), *(grant(f"B-{count}", status="review") for count in range(3)))
    lines = [message("1", older, "A-1", "B-0", "B-1"), message("2", older, "A-1", "B-0", "C-1", supersedes="1")]
    (path := sheet.with_suffix(".jsonl")).write_bytes(b"\n".join([*lines, lines[0]]))
    assert deployment.command("feedback", path).returncode == 0
    sent = 3 * ARTICLES + 3
    wait_for(lambda: sum(worker.metric("feedback_messages_total") for worker in workers) == sent, "all the feedback")
    assert len(deployment.command("feedback", "--export").stdout.splitlines()) == sent


def test_promql_gives_the_precision_and_recall_of_the_verdicts(live):
    precision = {(MODEL, "false", "accepted", "number"): 1, (MODEL, "false", "review", "number"): 1 / 3}
    overall, recall = {(MODEL, "false", "number"): 2 / 4}, {(MODEL, "false", "number"): 2 / 3}
    [model] = {published["model"] for published in live.records}
    assert {tuple(grant["status"] for grant in published["grants"]) for published in live.records} == {("accepted",)}
    for audit in ("true", "false"):
        kinds = [kind_of(each["article_id"]) for each in live.records if each["audit"] == (audit == "true")]
        right = len(kinds) - kinds.count(FALSE) - kinds.count(FALSE_ON_SECOND_LOOK)
        for field, value in (("number", right / len(kinds)), ("funder", (right - kinds.count(OTHER_FUNDER)) / right)):
            precision[model, audit, "accepted", field] = overall[model, audit, field] = value
        recall[model, audit, "number"] = right / (right + kinds.count(ONE_MORE))
        recall[model, audit, "funder"] = overall[model, audit, "funder"]

    assert all(worker.metric("feedback_verdicts_total") for worker in live.workers)
    live.prometheus.wait_for(precision, "status:grantline_precision:ratio7d", "model", "audit", "status", "field")
    live.prometheus.wait_for(overall, "model:grantline_precision:ratio7d", "model", "audit", "field")
    live.prometheus.wait_for(recall, "model:grantline_recall:ratio7d", "model", "audit", "field")


def test_every_dashboard_query_returns_data(live):
    def has_data(query):
        values = live.prometheus.query(query.replace("$__rate_interval", "5m")).values()
        return values and all(map(math.isfinite, values))

    def empty():
        http_get(live.server.port, "/api/articles")
        return [(title, query) for title, query in dashboard_queries() if not has_data(query)]

    wait_for(lambda: not empty(), lambda: f"data for {empty()}")
    assert live.prometheus.rule_errors() == {}


def test_promtool_passes_the_metrics(live):
    page = http_get(live.workers[0].port, "/metrics")[1]
    assert "grantline_feedback_verdicts_total{" in page
    for each in (page, http_get(live.server.port, "/metrics")[1]):
        run(find("promtool"), "check", "metrics", input=each)
