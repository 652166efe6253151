from pathlib import Path

import pytest
from click.testing import CliRunner

from grantline.cli.commands import run
from grantline.cli.main import main
from grantline.stream.kafka.connection import Connection


def test_every_option_of_run_is_a_variable_and_is_in_the_docs():
    docs = (Path(__file__).parents[3] / "docs/worker.md").read_text()
    for option in run.command.params:
        assert f"`{option.opts[0]}`" in docs
        assert option.envvar == f"GRANTLINE_{option.opts[0].removeprefix('--').replace('-', '_').upper()}"


@pytest.mark.parametrize(
    ("arguments", "line"),
    [
        ("--bootstrap 127.0.0.1", "--bootstrap takes HOST:PORT"),
        ("--bootstrap PLAINTEXT://127.0.0.1:1", "--bootstrap takes HOST:PORT"),
        ("--output-topic article-events", "named for two purposes"),
        ("--input-topic a/b", "is not a topic name"),
        ("--kafka-setting enable.auto.commit=true", "enable_auto_commit cannot be changed"),
        ("--kafka-setting isolation_level=read_uncommitted", "isolation_level cannot be changed"),
        ("--kafka-setting group_instance_id=a", "group_instance_id cannot be changed"),
        ("--kafka-setting partition_assignment_strategy=sticky", "partition_assignment_strategy cannot be changed"),
        ("--kafka-setting sasl_plain_password=secret", "use --sasl-password-file"),
        ("--kafka-setting colour=blue", "no setting called colour"),
        ("--kafka-setting session_timeout_ms=soon", "session_timeout_ms takes a number"),
        ("--kafka-setting secret", "takes NAME=VALUE"),
        ("--sasl-mechanism PLAIN --sasl-username me", "GRANTLINE_SASL_PASSWORD"),
        ("--sasl-mechanism OAUTHBEARER", "goes together with --oauth-token-url"),
        ("--oauth-extension secret", "takes NAME=VALUE"),
        ("--score-floor 0.5", "needs --labelled-set"),
        ("--selected-topic chosen", "needs --triage-model"),
    ],
)
def test_a_wrong_setting_gets_one_line(arguments, line, monkeypatch):
    monkeypatch.setattr(run, "configure_logs", lambda _: None)
    monkeypatch.setattr(run, "serve", lambda *_: None)
    result = CliRunner().invoke(main, ["run", *arguments.split()])
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert line in result.stderr
    assert "secret" not in result.stderr


def test_other_settings_reach_the_clients(monkeypatch):
    clusters = []
    monkeypatch.setattr(run, "configure_logs", lambda _: None)
    monkeypatch.setattr(run, "serve", lambda cluster, *_: clusters.append(cluster))
    settings = "session.timeout.ms=20000 ssl_check_hostname=False client_id=7"
    CliRunner().invoke(main, ["run"], env={"GRANTLINE_KAFKA_SETTING": settings}, catch_exceptions=False)
    expected = {"session_timeout_ms": 20000, "ssl_check_hostname": False, "client_id": "7"}
    assert expected.items() <= clusters[0]._connection.config().items()


@pytest.mark.parametrize(("chosen", "used"), [(None, "SASL_SSL"), ("SASL_PLAINTEXT", "SASL_PLAINTEXT")])
def test_a_password_is_encrypted_unless_the_operator_says_otherwise(chosen, used):
    connection = Connection("127.0.0.1:1", chosen, sasl_mechanism="PLAIN", sasl_username="me", sasl_password="secret")
    assert connection.config()["security_protocol"] == used
