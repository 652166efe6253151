"""Apache Kafka's own image as a local broker, where a Docker engine answers."""

import shutil
import subprocess
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from grantline.errors import Unavailable
from grantline.local.jars import KAFKA_VERSION
from grantline.local.ports import LOOPBACK
from grantline.local.properties import broker_properties

IMAGE = f"apache/kafka:{KAFKA_VERSION}"
STARTED = "Kafka Server started"
CLIENT_PORT = 9092
_START_SECONDS = 180


def docker_answers() -> bool:
    if not shutil.which("docker"):
        return False
    try:
        _docker("version", "--format", "{{.Server.Version}}", timeout=10)
    except (Unavailable, subprocess.TimeoutExpired):
        return False
    return True


def container_environment(port: int) -> dict[str, str]:
    """The image's settings, for a container whose CLIENT_PORT is published as `port` on the host's loopback."""
    # The broker reaches itself through a listener of its own, since the published port exists only outside.
    properties = broker_properties(1, {1: "localhost:9093"}) | {
        "listeners": f"HOST://:{CLIENT_PORT},CONTROLLER://localhost:9093,PLAINTEXT://localhost:9094",
        "advertised.listeners": f"HOST://{LOOPBACK}:{port},PLAINTEXT://localhost:9094",
        "listener.security.protocol.map": "HOST:PLAINTEXT,CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT",
    }
    return {"KAFKA_" + name.upper().replace(".", "_"): value for name, value in properties.items()}


@contextmanager
def container_broker(port: int) -> Iterator[str]:
    """Yields the broker's address, and removes the container with its data afterwards."""
    name = f"grantline-{uuid.uuid4().hex[:8]}"
    settings = [f"--env={variable}={value}" for variable, value in container_environment(port).items()]
    try:
        _docker("run", "--detach", f"--name={name}", f"--publish={LOOPBACK}:{port}:{CLIENT_PORT}", *settings, IMAGE)
        _wait_until_ready(name)
        yield f"{LOOPBACK}:{port}"
    finally:
        subprocess.run(["docker", "rm", "--force", "--volumes", name], capture_output=True, check=False)


def _wait_until_ready(name: str) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while STARTED not in (log := _docker("logs", name)):
        if time.monotonic() > deadline or _docker("inspect", "--format", "{{.State.Running}}", name) != "true":
            raise Unavailable(f"Kafka did not start in its container: {_last_line(log)}")
        time.sleep(0.5)


def _docker(*arguments: str, timeout: float | None = None) -> str:
    result = subprocess.run(["docker", *arguments], capture_output=True, text=True, timeout=timeout, check=False)
    if result.returncode:
        raise Unavailable(f"`docker {arguments[0]}` failed: {' '.join(result.stderr.split())}")
    return result.stdout.strip()


def _last_line(log: str) -> str:
    return log.rpartition("\n")[2]
