import csv
import io
from contextlib import closing

import orjson
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.stream.tools.corrections import Corrections
from grantline.stream.tools.feed import Feed
from tests.answers.examples import feedback_fields, grant, label, record
from tests.ledger.site import numbers

PUBLISHED = record(grant("AB-1"), grant("AB-2", status="review"))


def run(deployment, *arguments):
    result = CliRunner().invoke(main, arguments, env={name: str(value) for name, value in deployment.env.items()})
    assert result.exit_code == 0, result.output
    return result.stdout


def send(deployment, topic, value):
    deployment.cluster.append(topic, b"a1", orjson.dumps(value))


def test_every_export_has_the_verdict_and_a_sheet_still_judges_the_model(deployment, tmp_path):
    send(deployment, deployment.topics.output, PUBLISHED)
    send(deployment, deployment.topics.feedback, "junk")
    send(deployment, deployment.topics.feedback, feedback_fields(PUBLISHED, label("AB-2")))
    deposit = run(deployment, "tail", "--to", "medline")
    assert "AB-2" in deposit and "AB-1" not in deposit
    assert orjson.loads(run(deployment, "tail", "--to", "json")) == PUBLISHED

    (row,) = csv.DictReader(io.StringIO(run(deployment, "tail", "--to", "csv").lstrip("\N{BYTE ORDER MARK}")))
    with (sheet := tmp_path / "sheet.csv").open("w", newline="") as file:
        csv.writer(file).writerows([row, (row | {"checked": "x"}).values()])
    again = orjson.loads(run(deployment, "feedback", "--dry-run", str(sheet)))
    assert (again["record"], [each["number"] for each in again["grants"]]) == (PUBLISHED, ["AB-2"])


def test_a_follower_gets_the_standing_record_again_whenever_a_verdict_changes_it(deployment):
    topics, standing, late = deployment.topics, PUBLISHED | {"revision": 2}, record(grant("AB-9"), revision=1)
    send(deployment, topics.output, standing)
    feed = Feed(deployment.cluster.connection, topics, topics.output, only_standing=True, with_verdicts=True)
    send(deployment, topics.output, late)
    verdict = feedback_fields(standing, label("AB-2"))
    undo = feedback_fields(standing, partial=True, supersedes=verdict["feedback_id"])
    for value in ("junk", feedback_fields(record(article_id="unknown")), verdict, verdict, undo):
        send(deployment, topics.feedback, value)
    with closing(feed.future()) as future:
        printed = [*feed.past(), next(future), next(future)]
    assert [numbers(each) for each in printed] == [["AB-1", "AB-2"], ["AB-2"], ["AB-1", "AB-2"]]


def test_the_topic_need_not_exist(deployment):
    assert Corrections(deployment.cluster.connection, "no-such").apply(PUBLISHED) == PUBLISHED
