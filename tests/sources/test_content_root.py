import errno
import gzip
import os

import pytest

from grantline.errors import Reason, Refusal, Unavailable
from grantline.readers import limits
from grantline.sources import content_root
from grantline.sources.content_root import read_content
from tests.sources.packing import write


@pytest.fixture
def root(tmp_path):
    files = {"root/in/a.txt": b"inside", "root/a.gz": gzip.compress(b"inside"), "root-2/b.txt": b"outside"}
    write(tmp_path, {**files, "root/cut.gz": gzip.compress(b"inside")[:-4]})
    (tmp_path / "root/link-in").symlink_to("in/a.txt")
    (tmp_path / "root/link-out").symlink_to("../root-2")
    (tmp_path / "root/loop").symlink_to("loop")
    os.mkfifo(tmp_path / "root/pipe")
    (tmp_path / "mount").symlink_to("root")
    return tmp_path / "mount"


def load(path, root):
    return read_content(root, path)


@pytest.mark.parametrize("path", ["in/a.txt", "in/../in/a.txt", "link-in", "a.gz", "{root}/in/a.txt"])
def test_a_file_under_the_root_becomes_the_content(root, path):
    assert load(path.format(root=root), root) == b"inside"


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("../root-2/b.txt", "outside"),
        ("../root-2/missing", "outside"),
        ("link-out/b.txt", "outside"),
        ("{root}/../root-2/b.txt", "outside"),
        ("https://example.invalid/a.xml", "no URL is fetched"),
        ("a\0", "NUL"),
        ("missing", "No such file"),
        ("in", "directory"),
        ("loop", "symbolic links"),
        ("pipe", "not a regular file"),
        ("x" * 5000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_path_is_the_events_fault(root, path, words):
    with pytest.raises(Refusal, match=words) as caught:
        load(path.format(root=root), root)
    assert caught.value.reason is Reason.BAD_CONTENT_PATH


def test_a_folder_that_becomes_a_link_after_the_check_is_not_followed(root, monkeypatch):
    read_file = content_root._read_file

    def swap_then_read(*arguments):
        (root / "in").rename(root / "was-in")
        (root / "in").symlink_to("../root-2")
        return read_file(*arguments)

    monkeypatch.setattr(content_root, "_read_file", swap_then_read)
    with pytest.raises(Refusal, match="cannot be read"):
        load("in/b.txt", root)


def test_a_damaged_or_oversized_file_is_refused(root, monkeypatch):
    with pytest.raises(Refusal, match="malformed"):
        load("cut.gz", root)
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 5)
    with pytest.raises(Refusal, match="over_limit"):
        load("a.gz", root)


def test_without_a_root_a_path_is_refused():
    with pytest.raises(Refusal, match="--content-root"):
        load("a.txt", None)


def test_a_root_that_is_missing_empty_or_failing_is_not_the_events_fault(root, tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    for away in ("missing", "empty"):
        with pytest.raises(Unavailable):
            load("a.txt", tmp_path / away)

    def stale(*arguments, **named):
        raise OSError(errno.ESTALE, "Stale file handle")

    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="Stale"):
        patch.setattr(os, "open", stale)
        load("in/a.txt", root)
