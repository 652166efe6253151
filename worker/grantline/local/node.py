"""One Apache Kafka process, run from its jars."""

import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grantline.errors import Unavailable
from grantline.local import jars, processes
from grantline.local.ports import LOOPBACK

_START_SECONDS = 180
_STARTED = b"Kafka Server started"
_CLUSTER_ID = "Z3JhbnRsaW5lLWxvY2FsIQ"  # fixed, so that a data folder can be opened again
_JVM_FLAGS = (
    "-Xms128m",
    "-Xmx768m",
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # the optimising compiler costs a short-lived broker more than it saves
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",  # says _STARTED
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSS",
)


@dataclass
class Node:
    """A broker and controller, which can be stopped and started on the same data."""

    id: int
    port: int
    folder: Path
    properties: Mapping[str, str]
    format_arguments: Sequence[str] = ()
    version: str = jars.KAFKA_VERSION
    _process: processes.Process | None = field(default=None, init=False)
    _log_start: int = field(default=0, init=False)

    @property
    def address(self) -> str:
        return f"{LOOPBACK}:{self.port}"

    @property
    def log(self) -> Path:
        return self.folder / "broker.log"

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def launch(self) -> None:
        """Returns before the node is ready, because no node of a cluster is until most have been launched."""
        java = [jars.find_java(), *_JVM_FLAGS, "-cp", jars.classpath(self.version)]
        storage, settings = self.folder / "storage", self.folder / "server.properties"
        properties = {**self.properties, "log.dirs": str(storage)}
        settings.write_text("".join(f"{name}={_escape(value)}\n" for name, value in properties.items()))
        if not (storage / "meta.properties").exists():
            arguments = ["format", "--cluster-id", _CLUSTER_ID, "--config", str(settings), *self.format_arguments]
            result = subprocess.run([*java, "kafka.tools.StorageTool", *arguments], capture_output=True, check=False)
            if result.returncode:
                raise Unavailable(f"Kafka could not prepare {storage}: {_cause(result.stdout + result.stderr)}")
        self._log_start = self.log.stat().st_size if self.log.exists() else 0
        self._process = processes.spawn([*java, "kafka.Kafka", str(settings)], self.log)

    def wait_until_ready(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while _STARTED not in self._output():
            self.require_running()
            if time.monotonic() > deadline:
                raise Unavailable(f"Kafka did not start within {_START_SECONDS} seconds; see {self.log}")
            time.sleep(0.1)

    def require_running(self) -> None:
        if not self.running:
            raise Unavailable(f"Kafka stopped: {_cause(self._output())}; see {self.log}")

    def stop(self) -> None:
        if self._process:
            processes.stop(self._process)

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def _output(self) -> bytes:
        with self.log.open("rb") as log:
            log.seek(self._log_start)
            return log.read()


def _escape(value: str) -> str:
    """Java reads a properties file as Latin-1, with escapes in UTF-16 code units."""

    def code_units(match: re.Match[str]) -> str:
        return "\\u" + match[0].encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")

    return re.sub(r"[^ -~]|\\", code_units, value)


def _cause(output: bytes) -> str:
    """The message of the innermost Java exception."""
    text = output.decode(errors="replace")
    messages: list[str] = re.findall(r"(?:Exception|Error): (.+)", text)
    return messages[-1] if messages else "it gave no reason"
