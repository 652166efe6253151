"""`grantline serve` in a process of its own."""

import socket
import subprocess
import sys
from contextlib import closing

import httpx
import orjson

from grantline.ledger import accounts
from grantline.ledger.store.database import Database
from grantline.local.ports import LOOPBACK, free_port
from tests.ledger.site import numbers
from tests.stream.deployment import Deployment
from tests.support.waiting import wait_for
from tests.web.client import article, encoded

ID = "10.5555/50%2F off?#é"


def client(server, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=f"http://{LOOPBACK}:{server.port}", headers=headers, trust_env=False, timeout=120)


def test_a_verdict_that_is_given_while_kafka_is_down_outlives_a_kill(bootstrap, tmp_path):
    deployment, url, path = Deployment(bootstrap), f"sqlite:///{tmp_path}/ledger.db", f"/api/articles/{encoded(ID)}"
    with closing(Database(url)) as database:
        token = accounts.issue_token(database, accounts.add_account(database, "root", accounts.Role.ADMIN).name)

    with deployment.worker(), deployment.server(url) as server, client(server, token) as http:
        assert server.logs("listening")[0]["host"] == LOOPBACK
        assert http.post("/api/submissions", params={"id": ID}, content=article()).status_code == 202
        record = wait_for(lambda: http.get(path).json()["record"], "the record")
        with socket.create_connection((LOOPBACK, server.port), timeout=60) as raw:
            head = f"POST /api/submissions HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {token}\r\n"
            raw.sendall(f"{head}Content-Length: {1 << 40}\r\n\r\n".encode())
            assert raw.recv(12) == b"HTTP/1.1 413"
        assert server.command.stop() == 0

    nowhere = f"{LOOPBACK}:{free_port()}"
    quick = ("--kafka-setting=bootstrap_timeout_ms=200",)
    with deployment.server(url, *quick, GRANTLINE_BOOTSTRAP=nowhere) as server, client(server, token) as http:
        assert http.post("/api/submissions", params={"id": "another"}, content=article()).status_code == 503
        assert [http.get(each).status_code for each in ("/healthz", "/readyz", path)] == [200] * 3
        verdict = {"article_id": ID, "record_id": record["record_id"], "grants": [{"number": "AB-1", "funder": "Quay"}]}
        given = http.post("/api/verdicts", json=verdict).raise_for_status().json()

    with deployment.server(url):
        (sent,) = deployment.cluster.wait_for_messages(deployment.topics.feedback, 1)
        last = orjson.loads(deployment.cluster.wait_for_messages(deployment.topics.funding, 2)[-1].value)
    assert orjson.loads(sent.value)["feedback_id"] == given["feedback_id"]
    assert last == given["answer"] and numbers(last) == ["AB-1"]


def test_only_a_server_needs_a_database_and_a_web_framework():
    commands = ", ".join(f"grantline.cli.commands.{name}" for name in ("extract", "run", "submit", "tail"))
    code = f"import sys, {commands}; print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not loaded & {"sqlalchemy", "fastapi", "grantline.ledger", "grantline.web"}
