"""SASL OAUTHBEARER on a real broker, with a token endpoint on loopback. The broker checks claims, and no signature."""

import base64
import http.server
import threading
import time
from urllib.parse import parse_qs

import orjson
import pytest

from grantline.errors import UsageError
from grantline.stream.kafka.cluster import KafkaCluster
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.oauth import OAuthSettings, Tokens
from grantline.stream.kafka.ports import BrokerError
from tests.stream.articles import event, keys
from tests.stream.deployment import Deployment

SECRET = "client-secret-58"


def token(seconds):
    now = time.time()
    parts = ({"alg": "none"}, {"sub": "worker", "iat": now - 600, "exp": now + seconds})
    return ".".join(base64.urlsafe_b64encode(orjson.dumps(part)).decode().rstrip("=") for part in parts) + "."


@pytest.fixture
def issuer():
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            server.forms.append(parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            is_known = self.headers["Authorization"] == "Basic " + base64.b64encode(f"app:{SECRET}".encode()).decode()
            server.issued.append(token(server.seconds))
            self.send_response(server.status if is_known else 401)
            self.end_headers()
            self.wfile.write(orjson.dumps({"access_token": server.issued[-1], "expires_in": server.seconds}))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.forms, server.issued, server.seconds, server.status = [], [], 600, 200
        server.url = f"http://127.0.0.1:{server.server_port}/token"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_worker_logs_in_with_one_token_and_logs_no_secret(own_broker, issuer):
    deployment = Deployment(own_broker.bootstrap)
    where = [f"--bootstrap={own_broker.addresses['TLSLOGIN']}", f"--tls-ca={own_broker.certificates / 'ca.crt'}"]
    login = ["--sasl-mechanism=oauthbearer", "--sasl-username=app", f"--oauth-token-url={issuer.url}"]
    extras = ["--oauth-scope=kafka", "--oauth-extension=logicalCluster=one", "--log-level=debug"]
    with deployment.worker(*where, *login, *extras, GRANTLINE_SASL_PASSWORD=SECRET) as replica:
        deployment.send(event("a"))
        assert keys(deployment.output(1)) == ["a"]
        assert not [secret for secret in (SECRET, *issuer.issued) if secret in replica.command.output]
    assert issuer.forms == [{"grant_type": ["client_credentials"], "scope": ["kafka"]}]


def test_a_token_file_is_read_at_each_login(own_broker, tmp_path):
    oauth = OAuthSettings(token_file=tmp_path / "token")
    cluster = KafkaCluster(
        Connection(own_broker.addresses["LOGIN"], "SASL_PLAINTEXT", sasl_mechanism="OAUTHBEARER", oauth=oauth)
    )
    oauth.token_file.write_text(token(-60))
    with pytest.raises(UsageError, match="refused the login of the token"):
        cluster.partitions(["any"])
    oauth.token_file.write_text(token(600) + "\n")
    assert cluster.partitions(["any"]) == []


def test_a_token_is_renewed_before_it_expires(issuer, monkeypatch):
    tokens, now = Tokens(OAuthSettings(issuer.url), "app", SECRET), [0]
    monkeypatch.setattr("grantline.stream.kafka.oauth.time", type("Clock", (), {"monotonic": lambda: now[0]}))
    for now[0], issued in ((0, 1), (299, 1), (301, 2)):
        assert (tokens.token(), len(issuer.issued)) == (issuer.issued[-1], issued)


def test_a_wrong_secret_is_the_operators_fault_and_an_outage_is_waited_out(issuer):
    with pytest.raises(UsageError, match="refused a token to app: HTTP Error 401"):
        Tokens(OAuthSettings(issuer.url), "app", "wrong").token()
    issuer.status = 503
    with pytest.raises(BrokerError, match="cannot get a token"):
        Tokens(OAuthSettings(issuer.url), "app", SECRET).token()


def test_the_secret_is_never_sent_unencrypted_beyond_this_machine():
    with pytest.raises(UsageError, match="must start with https://"):
        OAuthSettings("http://login.invalid/token")
