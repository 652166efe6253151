import sys

import pytest


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Empties PATH, and returns a function that puts a stand-in program there, written in Python."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("JAVA_HOME", raising=False)

    def install(name, source):
        (folder / name).write_text(f"#!{sys.executable}\nimport pathlib, sys\n{source}\n")
        (folder / name).chmod(0o755)

    return install
