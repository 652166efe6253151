import csv
import io

import orjson
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.stream.tools import corrections
from tests.answers.examples import feedback_fields, grant, label, record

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


def test_a_follower_hears_of_later_verdicts(deployment, monkeypatch):
    monkeypatch.setattr(corrections, "_FRESH_SECONDS", 0)
    known = corrections.Corrections(deployment.cluster.connection, deployment.topics.feedback, follow=True)
    assert known.apply(PUBLISHED) == PUBLISHED
    send(deployment, deployment.topics.feedback, feedback_fields(PUBLISHED))
    assert known.apply(PUBLISHED)["grants"] == []


def test_the_topic_need_not_exist(deployment):
    assert corrections.Corrections(deployment.cluster.connection, "no-such", follow=False).apply(PUBLISHED) == PUBLISHED
