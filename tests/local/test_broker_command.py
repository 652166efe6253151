import socket
import sys

import pytest

from grantline.local.jars import KAFKA_VERSION
from grantline.local.ports import LOOPBACK, free_port, is_free
from tests.support.commands import grantline, running
from tests.support.waiting import wait_for


@pytest.mark.kafka
def test_it_keeps_its_data_and_never_outlives_its_command(tmp_path):
    port, data = free_port(), tmp_path / "données \\ 🐟"
    create_topics = ("topics", f"--bootstrap={LOOPBACK}:{port}", "--partitions=1")
    with running("broker", "--port", port, "--data", data) as broker:
        broker.wait_for_output(f"Kafka is ready at {LOOPBACK}:{port}")
        assert "article-events\tcreated" in grantline(*create_topics).stdout
        rival = grantline("broker", "--port", free_port(), "--data", data)
        assert (rival.returncode, "another broker is using" in rival.stderr) == (2, True)
        assert broker.stop() == 0
        assert is_free(port)
    with running("broker", "--port", port, "--data", data) as broker:
        broker.wait_for_output("Kafka is ready")
        assert "article-events\texists" in grantline(*create_topics).stdout
        assert f"Starting Apache Kafka {KAFKA_VERSION}\nKafka is ready" in broker.output
        broker.process.kill() if sys.platform == "linux" else broker.stop()
        wait_for(lambda: is_free(port), "Kafka to end with its command")


@pytest.mark.kafka
def test_a_wrong_property_is_named(tmp_path):
    result = grantline("broker", "--port", free_port(), "--data", tmp_path, "--property", "num.io.threads=many")
    assert result.returncode == 1
    assert "Invalid value many for configuration num.io.threads" in result.stderr.splitlines()[-1]


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server((LOOPBACK, 0)) as occupant:
        port = occupant.getsockname()[1]
        result = grantline("broker", "--port", port, "--data", tmp_path)
    assert result.returncode == 2
    assert f"cannot listen on port {port}" in result.stderr


def test_a_busy_preferred_port_gives_way_to_a_free_one():
    with socket.create_server((LOOPBACK, 0)) as occupant:
        busy = occupant.getsockname()[1]
        assert free_port(busy) != busy
