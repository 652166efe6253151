"""What users have stored still opens."""

import shutil
from contextlib import closing
from pathlib import Path

import orjson
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from grantline.answers.answer import as_record
from grantline.exports import export
from grantline.ledger import accounts, articles, submissions
from grantline.ledger.ledger import Ledger
from grantline.ledger.settling.rows import settle
from grantline.ledger.store.database import Database
from grantline.ledger.store.tables import metadata
from grantline.ledger.sync.relay import Relay
from grantline.stream.kafka.messages import Outgoing
from tests.ledger.site import TOPICS, numbers

SAMPLES = Path(__file__).parents[2] / "samples"


def test_the_migrations_open_the_sample_database(tmp_path):
    with closing(Database(f"sqlite:///{shutil.copy(SAMPLES / 'v2/ledger.db', tmp_path)}")) as database:
        ledger, acme, sent = Ledger(database), accounts.authenticate(database, "sample-token"), []
        Relay(database, TOPICS, dict.fromkeys(TOPICS.configs(), 1 << 20), sent.extend).send()
        assert [message.topic for message in sent] == [TOPICS.feedback, TOPICS.funding]
        with database.writing() as connection:
            assert compare_metadata(MigrationContext.configure(connection), metadata) == []
            settle(connection, range(1, 6))  # from the stored facts, by today's code
        answers = articles.search(ledger, acme, articles.Search()).answers
        assert [(answer["state"], numbers(answer)) for answer in answers] == [
            ("checked", ["R01 GM918270"]),
            ("checked", []),
            ("withdrawn", []),
            ("refused", []),
            ("review", ["AB-1234"]),
        ]
        first = submissions.list_submissions(ledger, acme)[-1].submission_id
        assert submissions.get_submission(ledger, acme, first)["articles"][0]["state"] == "checked"


def test_the_first_releases_records_and_feedback_make_answers(site):
    records, verdicts = (
        (SAMPLES / "v1" / name).read_bytes().splitlines() for name in ("grant-records.jsonl", "feedback.jsonl")
    )
    for value in verdicts:
        site.kafka.append(Outgoing(TOPICS.feedback, b"k", value))
    judged = [orjson.loads(verdict)["record"] for verdict in verdicts]
    assert "skipped" not in site.publish(*map(orjson.loads, records), *judged)
    assert "refused" not in {row.state for row in site.rows("articles")}
    for verdict in map(orjson.loads, verdicts):
        answer = site.answer(verdict["record"]["article_id"])
        assert (answer["state"], numbers(answer)) == ("checked", [each["number"] for each in verdict["grants"]])
        assert export(as_record(answer), "medline").count("<Grant>") == sum(
            bool(each["funder"]) for each in verdict["grants"]
        )
