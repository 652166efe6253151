import contextlib
import os
import signal
from types import SimpleNamespace

import pytest

from grantline.grants.model import GrantModel
from grantline.local.cluster import Listener, local_cluster
from grantline.local.ports import free_port
from tests.stream.deployment import Deployment
from tests.stream.kafka.certificates import make_certificates

PASSWORD = "login-secret-47"
LOADED = {}


@pytest.fixture(autouse=True)
def models_load_once(monkeypatch):
    """Most of these tests start several workers, and loading the model is most of what that costs."""

    def load(file):
        if file.checksum not in LOADED:
            LOADED[file.checksum] = GrantModel(file)
        return LOADED[file.checksum]

    monkeypatch.setattr("grantline.stream.worker.models.GrantModel", load)


@pytest.fixture
def deployment(bootstrap):
    return Deployment(bootstrap)


@pytest.fixture(scope="session")
def own_broker(tmp_path_factory):
    """A broker that tests may freeze and restart, with a further listener for each kind of security."""
    folder = tmp_path_factory.mktemp("own-kafka")
    make_certificates(folder)
    protocols = {"TLS": "SSL", "MUTUAL": "SSL", "LOGIN": "SASL_PLAINTEXT", "TLSLOGIN": "SASL_SSL"}
    listeners = [Listener(name, protocol, free_port()) for name, protocol in protocols.items()]
    modules = "org.apache.kafka.common.security"
    scram = f"{modules}.scram.ScramLoginModule required;"
    logins = {
        "plain": f'{modules}.plain.PlainLoginModule required user_worker="{PASSWORD}" user_guest="{PASSWORD}";',
        "scram-sha-256": scram,
        "scram-sha-512": scram,
        "oauthbearer": f'{modules}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";',
    }
    properties = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(folder / "broker.pem"),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": str(folder / "ca.crt"),
        "listener.name.mutual.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(logins).upper(),
        **{
            f"listener.name.{listener}.{mechanism}.sasl.jaas.config": config
            for listener in ("login", "tlslogin")
            for mechanism, config in logins.items()
        },
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:worker;User:CN=client",
        "transaction.partition.verification.enable": "false",  # so that a hanging transaction can be staged
        "transaction.abort.timed.out.transaction.cleanup.interval.ms": "1000",
    }
    users = [f"--add-scram=SCRAM-SHA-{bits}=[name=worker,password={PASSWORD}]" for bits in (256, 512)]
    with local_cluster(folder / "data", listeners=listeners, properties=properties, format_arguments=users) as cluster:
        (node,) = cluster.nodes

        @contextlib.contextmanager
        def frozen():
            node._process.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, node._process.pid, os.WSTOPPED)  # until then, some of its threads still answer
            try:
                yield
            finally:
                node._process.send_signal(signal.SIGCONT)

        @contextlib.contextmanager
        def down():
            node.stop()  # after a kill, it would wait at the start until its old session has expired
            try:
                yield
            finally:
                node.launch()
                node.wait_until_ready()

        yield SimpleNamespace(
            bootstrap=cluster.bootstrap,
            addresses={listener.name: f"127.0.0.1:{listener.port}" for listener in listeners},
            certificates=folder,
            password=PASSWORD,
            down=down,
            frozen=frozen,
        )


def pytest_collection_modifyitems(items):
    for item in items:
        if "own_broker" in item.fixturenames:
            item.add_marker(pytest.mark.kafka)
