"""What is asked of Docker, against a stand-in for its client."""

from unittest.mock import MagicMock

import pytest

from grantline.errors import Unavailable
from grantline.local.choice import throwaway_broker
from tests.support.container import kafka_container


@pytest.fixture
def docker(programs, tmp_path):
    calls = tmp_path / "calls"

    def install(**answers):
        """Commands without an answer fail."""
        programs(
            "docker",
            f"print(*sys.argv[1:], file=open({str(calls)!r}, 'a'))\n"
            f"print({answers!r}.get(sys.argv[1]) or sys.exit('it went wrong'))",
        )
        return lambda: {line.split()[0]: line.split() for line in calls.read_text().splitlines()}

    return install


def test_a_container_is_published_on_loopback_and_removed_after_an_interrupt(docker, tmp_path):
    calls = docker(version="28", run="1f", logs="Kafka Server started", rm="1f")
    with pytest.raises(KeyboardInterrupt), throwaway_broker(tmp_path, print) as address:
        raise KeyboardInterrupt
    assert address.startswith("127.0.0.1:")
    assert f"--publish={address}:9092" in calls()["run"]
    assert f"--env=KAFKA_ADVERTISED_LISTENERS=HOST://{address},PLAINTEXT://localhost:9094" in calls()["run"]
    assert f"--name={calls()['rm'][-1]}" in calls()["run"]


@pytest.mark.parametrize(
    ("answers", "told"),
    [
        ({}, "`docker run` failed: it went wrong"),
        ({"run": "1f", "logs": "Out of memory", "inspect": "false"}, "did not start in its container: Out of memory"),
    ],
)
def test_after_a_failed_container_the_jars_are_tried(docker, tmp_path, answers, told):
    calls, notices = docker(version="28", **answers), []
    with pytest.raises(Unavailable, match="needs Java"), throwaway_broker(tmp_path, notices.append):
        pass
    assert told in notices[-1]
    assert "rm" in calls()


def test_a_client_without_an_engine_is_passed_over(docker, tmp_path):
    calls = docker()
    with pytest.raises(Unavailable, match="needs Java"), throwaway_broker(tmp_path, print):
        pass
    assert list(calls()) == ["version"]


def test_the_tests_own_container_is_published_on_loopback(monkeypatch):
    client = MagicMock()
    client.create.return_value.configure_mock(status="running", **{"logs.return_value": b"Kafka Server started"})
    monkeypatch.setattr("testcontainers.core.container.DockerClient", lambda: client)
    monkeypatch.setattr("testcontainers.core.container.Reaper", MagicMock())
    with kafka_container() as address:
        host, port = address.split(":")
    assert client.create.call_args.kwargs["ports"] == {"9092": (host, int(port))}
    assert host == "127.0.0.1"
    client.create.return_value.remove.assert_called_once()
