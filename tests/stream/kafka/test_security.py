"""TLS, mutual TLS, SASL and access rights, against a real broker."""

import kafka
import pytest

from grantline.errors import GrantlineError, UsageError
from grantline.stream.kafka import settings as client_settings
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import SASL_MECHANISMS, Connection
from grantline.stream.tools.submit import Submitter
from grantline.stream.tools.tail import read_topics
from tests.stream.articles import event, keys
from tests.stream.deployment import Deployment
from tests.stream.kafka.certificates import KEY_PASSWORD
from tests.stream.kafka.rights import as_guest
from tests.stream.real_kafka import RealCluster
from tests.support.names import unique


def connect(broker, listener, mechanism="PLAIN", **changes):
    folder, fields = broker.certificates, {}
    if listener != "LOGIN":
        fields |= {"tls_ca": "ca.crt"}
    else:
        fields |= {"security_protocol": "SASL_PLAINTEXT"}
    if listener == "MUTUAL":
        fields |= {"tls_cert": "client.crt", "tls_key": "client.key", "tls_key_password": KEY_PASSWORD}
    if "LOGIN" in listener:
        fields |= {"sasl_mechanism": mechanism, "sasl_username": "worker", "sasl_password": broker.password}
    fields |= changes
    files = {name: folder / fields[name] for name in ("tls_ca", "tls_cert", "tls_key", "tls_crl") if fields.get(name)}
    return Connection(broker.addresses[listener], **fields | files)


@pytest.mark.parametrize(
    ("listener", "fields"),
    [
        ("TLS", {}),
        ("TLS", {"tls_crl": "clean.crl"}),
        ("MUTUAL", {}),
        ("TLSLOGIN", {"mechanism": "PLAIN"}),
        *(("LOGIN", {"mechanism": mechanism}) for mechanism in SASL_MECHANISMS if mechanism != "OAUTHBEARER"),
    ],
    ids=str,
)
def test_messages_go_both_ways(own_broker, listener, fields):
    connection, topic = connect(own_broker, listener, **fields), unique("secured")
    RealCluster(own_broker.bootstrap).create(topic)
    with Submitter(connection, topic) as submitter:
        submitter.send(b"key", b"value")
    assert keys(read_topics(connection, [topic])) == ["key"]


@pytest.mark.parametrize(
    ("listener", "fields", "cause"),
    [
        ("TLS", {"tls_ca": "stranger.crt"}, "certificate verify failed"),
        ("TLS", {"tls_crl": "revoked.crl"}, "certificate revoked"),
        ("MUTUAL", {"tls_cert": None, "tls_key": None}, "TLS with Kafka"),
        ("MUTUAL", {"tls_key_password": "wrong"}, "cannot use --tls-cert"),
        ("LOGIN", {"sasl_password": "wrong"}, "refused the login of worker"),
        ("TLSLOGIN", {"mechanism": "SCRAM-SHA-512", "sasl_password": "wrong"}, "refused the login of worker"),
    ],
    ids=str,
)
def test_a_refusal_names_its_cause(own_broker, listener, fields, cause):
    with pytest.raises(UsageError, match=cause):
        KafkaCluster(connect(own_broker, listener, **fields)).partitions(["any"])


def test_by_default_no_password_goes_to_a_listener_without_tls(own_broker):
    with pytest.raises(GrantlineError, match="--security-protocol SASL_PLAINTEXT"):
        KafkaCluster(connect(own_broker, "LOGIN", security_protocol=None)).partitions(["any"])


def test_the_librarys_own_crl_setting_is_broken(own_broker):
    folder = own_broker.certificates
    tls = {
        "security_protocol": "SSL",
        "ssl_cafile": folder / "ca.crt",
        "bootstrap_servers": own_broker.addresses["TLS"],
    }
    kafka.KafkaProducer(**tls).close()
    with pytest.raises(kafka.errors.KafkaTimeoutError):
        kafka.KafkaProducer(**tls, ssl_crlfile=folder / "clean.crl", bootstrap_timeout_ms=1000)


def test_a_worker_runs_over_mutual_tls_and_over_scram_and_logs_no_secret(own_broker, tmp_path):
    deployment, folder = Deployment(own_broker.bootstrap), own_broker.certificates
    (tmp_path / "password").write_text(own_broker.password + "\n")
    mutual = ["--tls-cert", folder / "client.crt", "--tls-key", folder / "client.key"]
    scram = [
        "--sasl-mechanism",
        "scram-sha-512",
        "--sasl-username",
        "worker",
        "--sasl-password-file",
        tmp_path / "password",
    ]
    for count, (listener, options) in enumerate([("MUTUAL", mutual), ("TLSLOGIN", scram)], 1):
        common = ["--bootstrap", own_broker.addresses[listener], "--tls-ca", folder / "ca.crt", "--log-level", "debug"]
        with deployment.worker(*common, *options, GRANTLINE_TLS_KEY_PASSWORD=KEY_PASSWORD) as replica:
            deployment.send(event(listener))
            assert listener in keys(deployment.output(count))
            assert replica.command.stop() == 0
            assert "Bootstrap complete" in replica.command.output
            assert KEY_PASSWORD not in replica.command.output and own_broker.password not in replica.command.output


def plain_login(broker, user):
    address = f"--bootstrap={broker.addresses['LOGIN']}"
    return [address, "--security-protocol=SASL_PLAINTEXT", "--sasl-mechanism=PLAIN", f"--sasl-username={user}"]


def test_a_refused_login_ends_the_worker_with_one_line(own_broker):
    login = plain_login(own_broker, "worker")
    result = Deployment(own_broker.bootstrap).command(
        "run", *login, "--log-level", "error", GRANTLINE_SASL_PASSWORD="guess-93"
    )
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "refused the login of worker" in line, "guess-93" in line) == (2, True, False)


def test_the_rights_that_the_docs_list_are_enough(own_broker):
    deployment = Deployment(own_broker.bootstrap)
    topics, guest = deployment.topics, connect(own_broker, "LOGIN", sasl_username="guest")
    with pytest.raises(UsageError, match=f"TopicAuthorizationFailed.*{topics.input}"):
        KafkaCluster(guest).message_limits([topics.input])

    as_guest(own_broker, deployment)
    with deployment.worker(*plain_login(own_broker, "guest"), GRANTLINE_SASL_PASSWORD=own_broker.password):
        deployment.send(event("a"))
        assert keys(deployment.output(1)) == ["a"]
    limits = KafkaCluster(guest).message_limits([topics.output])
    assert limits == {topics.output: client_settings.KAFKA_DEFAULT_MESSAGE_BYTES}
