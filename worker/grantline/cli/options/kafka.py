"""The options of every command that talks to Kafka: the cluster, its security, and the topics' names."""

import functools
import os
from pathlib import Path
from typing import Any

import click
import orjson

from grantline.cli.options.variable import Command, option
from grantline.errors import UsageError
from grantline.stream.kafka.connection import SASL_MECHANISMS, SECURITY_PROTOCOLS, Connection
from grantline.stream.kafka.oauth import OAuthSettings
from grantline.stream.kafka.topics import Topics

EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


group_option = option("--group", "The workers' consumer group.", default="grantline")


def metrics_options(command: Command) -> Command:
    host = option("--metrics-host", "The address of /metrics and the health checks.", default="127.0.0.1")
    port = option("--metrics-port", "Their port; 0 takes any free one.", type=click.IntRange(0, 65535), default=9464)
    return host(port(command))


def kafka_options(command: Command) -> Command:
    """Adds the options to a command, which receives them as two arguments, `connection` and `topics`."""

    @option("--bootstrap", "Brokers, as HOST:PORT with commas between them.", default="localhost:9092")
    @option("--input-topic", "Article events.", default=Topics.input)
    @option("--output-topic", "Grant records.", default=Topics.output)
    @option("--dead-letter-topic", "Events that were refused.", default=Topics.dead_letters)
    @option("--triage-topic", "Records of events without content.", default=Topics.triage)
    @option("--feedback-topic", "Indexers' verdicts.", default=Topics.feedback)
    @option("--funding-topic", "Each article's answer, as `serve` publishes it.", default=Topics.funding)
    @option("--selected-topic", "A copy of each record that triage selects.")
    @option(
        "--security-protocol",
        "By default SASL_SSL with a login, SSL with a --tls option, else PLAINTEXT.",
        type=click.Choice(SECURITY_PROTOCOLS, case_sensitive=False),
    )
    @option("--tls-ca", "Certificates to trust (PEM), in place of the system's.", type=EXISTING_FILE)
    @option("--tls-cert", "The client's certificate (PEM), for mutual TLS.", type=EXISTING_FILE)
    @option("--tls-key", "The client's private key (PEM).", type=EXISTING_FILE)
    @option("--tls-key-password-file", "Or set GRANTLINE_TLS_KEY_PASSWORD.", type=EXISTING_FILE)
    @option("--tls-crl", "A certificate revocation list (PEM).", type=EXISTING_FILE)
    @option("--sasl-mechanism", "How to log in.", type=click.Choice(SASL_MECHANISMS, case_sensitive=False))
    @option("--sasl-username", "Whom to log in as.")
    @option("--sasl-password-file", "Or set GRANTLINE_SASL_PASSWORD.", type=EXISTING_FILE)
    @option("--oauth-token-url", "For OAUTHBEARER; the user and password are then the client's id and secret.")
    @option("--oauth-token-file", "For OAUTHBEARER, a token that something else renews.", type=EXISTING_FILE)
    @option("--oauth-scope", "The scope to ask for.")
    @option("--oauth-extension", "A SASL extension; repeat for more.", multiple=True, metavar="NAME=VALUE")
    @option("--kafka-setting", "A kafka-python setting; repeat for more.", multiple=True, metavar="NAME=VALUE")
    @functools.wraps(command)
    def bundled(**given: Any) -> Any:
        topics = Topics(
            input=given.pop("input_topic"),
            output=given.pop("output_topic"),
            dead_letters=given.pop("dead_letter_topic"),
            triage=given.pop("triage_topic"),
            feedback=given.pop("feedback_topic"),
            funding=given.pop("funding_topic"),
            selected=given.pop("selected_topic"),
        )
        plain = ("security_protocol", "tls_ca", "tls_cert", "tls_key", "tls_crl", "sasl_mechanism", "sasl_username")
        oauth = OAuthSettings(
            given.pop("oauth_token_url"),
            given.pop("oauth_token_file"),
            given.pop("oauth_scope"),
            dict(map(_extension, given.pop("oauth_extension"))),
        )
        connection = Connection(
            given.pop("bootstrap"),
            tls_key_password=_secret(given.pop("tls_key_password_file"), "GRANTLINE_TLS_KEY_PASSWORD"),
            sasl_password=_secret(given.pop("sasl_password_file"), "GRANTLINE_SASL_PASSWORD"),
            oauth=oauth,
            client_settings=dict(map(_client_setting, given.pop("kafka_setting"))),
            **{name: given.pop(name) for name in plain},
        )
        return command(connection=connection, topics=topics, **given)

    return bundled


def _secret(file: Path | None, variable: str) -> str | None:
    """Never an option's value, which every user of the host could read in the process list."""
    if file is None:
        return os.environ.get(variable)
    try:
        return file.read_text(encoding="utf-8").rstrip("\r\n")
    except (OSError, UnicodeDecodeError):
        raise UsageError(f"cannot read {file} as UTF-8 text") from None


def _extension(given: str) -> tuple[str, str]:
    name, equals, value = given.partition("=")
    if not equals:
        raise UsageError("--oauth-extension takes NAME=VALUE, such as logicalCluster=lkc-123")
    return name, value


def _client_setting(given: str) -> tuple[str, Any]:
    name, equals, text = given.partition("=")
    if not equals:
        raise UsageError("--kafka-setting takes NAME=VALUE, such as session_timeout_ms=20000")
    name = name.replace(".", "_")  # so that the Java client's spelling works too
    try:
        return name, text if name.startswith("client_") else orjson.loads(text.lower().replace("none", "null"))
    except orjson.JSONDecodeError:
        return name, text
