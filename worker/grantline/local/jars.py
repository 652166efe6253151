"""Finds Java, and fetches Apache Kafka's jars through Maven once for each user."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from grantline.errors import Unavailable

# Not the newest: 4.3 and 4.4 lose transaction markers. Run `python -m tests.chaos.markers VERSION` before raising it.
KAFKA_VERSION = "4.2.2"
OLDEST_JAVA = 17
_COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
_INSTALL = "(Debian and Ubuntu: apt install default-jre-headless maven; macOS: brew install maven)"


def find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")
    if not java:
        raise Unavailable(f"a local broker needs Java {OLDEST_JAVA} or later, and Maven {_INSTALL}")
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "((\d+)[^"]*)"', banner)
    if not version or int(version[2]) < OLDEST_JAVA:
        found = f"is version {version[1]}" if version else "does not run"
        raise Unavailable(f"a local broker needs Java {OLDEST_JAVA} or later, and {java} {found} {_INSTALL}")
    return java


def _jar_folder(version: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return cache.absolute() / "grantline" / f"kafka-{version}"


def starting_notice(version: str = KAFKA_VERSION) -> str:
    first_run = "" if _jar_folder(version).is_dir() else " (the first run fetches it through Maven)"
    return f"Starting Apache Kafka {version}{first_run}"


def classpath(version: str = KAFKA_VERSION) -> str:
    folder = _jar_folder(version)
    if not folder.is_dir():
        try:
            _fetch(folder, version)
        except OSError as error:
            raise Unavailable(f"cannot keep Kafka's jars in {folder}: {error.strerror}; set XDG_CACHE_HOME") from error
    return str(folder / "*")


def _fetch(folder: Path, version: str) -> None:
    maven = shutil.which("mvn")
    if not maven:
        raise Unavailable(f"a local broker needs Maven, to fetch Apache Kafka {version} once {_INSTALL}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Staged and renamed, so that an interrupted download never passes for a whole one.
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetch-") as staging:
        shutil.copy(Path(__file__).with_name("pom.xml"), staging)
        settings = [f"-Dkafka.version={version}", "-DincludeScope=runtime", "-DoutputDirectory=jars"]
        command = [maven, "--batch-mode", "--quiet", _COPY_JARS, *settings]
        result = subprocess.run(command, cwd=staging, capture_output=True, text=True, check=False)
        if result.returncode:
            cause = (result.stdout + result.stderr).strip().partition("\n")[0]
            raise Unavailable(f"Maven could not fetch Apache Kafka {version}: {cause}")
        try:
            Path(staging, "jars").rename(folder)
        except OSError:
            if not folder.is_dir():  # otherwise another process finished the same download first
                raise
