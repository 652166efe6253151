import gzip
import json
import os
import pickle
import pty
import subprocess
import sys
from functools import partial

import pytest
from click.testing import CliRunner
from lxml import etree

from grantline.cli.display.progress import progress
from grantline.cli.main import main
from grantline.cli.options.pipeline import PipelineOptions
from grantline.extraction import Job
from grantline.grants.model import DEFAULT_MODEL
from grantline.pipeline import Pipeline, Settings
from grantline.sources import Labels, article_entries
from grantline.sources.content_root import read_content
from tests.sources.packing import FUNDED, PNG, jats, tarred, write
from tests.support.commands import grantline

COMMAND = [sys.executable, "-m", "grantline", "extract"]


def extract(*arguments, input=None):
    return CliRunner().invoke(main, ["extract", *map(str, arguments)], input=input, catch_exceptions=False)


def events(*rows):
    return "".join(json.dumps({"content": FUNDED.decode(), **row}) + "\n" for row in rows)


def ids(result):
    return [json.loads(line)["article_id"] for line in result.stdout.splitlines()]


def test_a_file_gives_a_record_on_stdout_and_nothing_else(tmp_path):
    result = extract(*write(tmp_path, {"a.xml": jats(doi="10.5555/A")}), "--publisher", "Press")
    record = json.loads(result.stdout)
    assert (record["article_id"], record["publisher"]) == ("10.5555/a", "Press")
    assert [grant["number"] for grant in record["grants"]] == ["R01GM123456"]
    assert (result.exit_code, result.stderr) == (0, "")


def test_an_id_and_a_revision_name_one_article(tmp_path):
    paths = write(tmp_path, {"a.txt": FUNDED, "b.xml": jats(doi="10.5555/b")})
    record = json.loads(extract(paths[1], "--id", "MS-1", "--revision", "v2").stdout)
    assert (record["article_id"], record["revision"]) == ("MS-1", "v2")
    several = extract(tmp_path, "--id", "MS-1")
    assert (several.exit_code, several.stdout, "there are several" in several.stderr) == (2, "", True)


def test_each_file_that_is_named_gets_a_record_and_a_shared_id_a_notice(tmp_path):
    result = extract(*write(tmp_path, {"1.xml": jats(doi="10.5555/a"), "2.xml": jats(doi="10.5555/A")}))
    assert ids(result) == ["10.5555/a"] * 2
    assert result.stderr.startswith(f"{tmp_path}/2.xml: has the id '10.5555/a', as {tmp_path}/1.xml has")


def test_a_wrong_extension_gives_a_warning_and_the_right_result(tmp_path):
    record = json.loads(extract(*write(tmp_path, {"a.pdf": jats()})).stdout)
    assert len(record["grants"]) == 1
    assert "pdf" in " ".join(record["warnings"]).lower()


def test_standard_input_may_be_an_article_or_a_package():
    [first], [second] = ids(extract(input=FUNDED)), ids(extract("-", input=b"Other text."))
    assert first.startswith("stdin-")
    assert first != second
    result = extract("-", input=gzip.compress(tarred({"a.txt": FUNDED, "b.png": PNG})))
    assert ([each[:6] for each in ids(result)], result.exit_code) == (["a.txt@"], 0)
    assert "standard input/b.png: passed over" in result.stderr


@pytest.mark.parametrize("step", ["_read", "_finding"])
def test_refusals_and_our_own_faults_are_reported_and_the_rest_is_done(monkeypatch, tmp_path, step):
    sound = getattr(Pipeline, step)
    monkeypatch.setattr(Pipeline, step, lambda self, *given: sound(self, *given) if "'c'" in repr(given) else 1 / 0)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "events").write_text("{nope\n" + events({"article_id": "b"}, {"article_id": "c"}))
    result = extract("--events", "events")
    assert (ids(result), result.exit_code) == (["c"], 1)
    assert "events:1: refused: invalid_event" in result.stderr
    assert "events:2 (b): refused: internal_error: ZeroDivisionError" in result.stderr
    assert result.stderr.endswith("1 read, 2 refused.\n")


def test_a_withdrawn_article_gets_a_notice_and_no_record():
    result = extract("--events", "-", input=events({"article_id": "a\x1b[2J", "deleted": True}))
    assert (result.stdout, result.exit_code) == ("", 0)
    assert result.stderr == "standard input:1 (a\\x1b[2J): withdrawn, so it has no record\n"


def test_an_empty_file_of_events_is_remarked_on():
    assert extract("--events", "-", input="\n").stderr == "No article was found.\n"


def test_content_path_is_read_under_the_content_root(tmp_path):
    write(tmp_path, {"a.txt": FUNDED})
    by_path = events({"article_id": "a", "content": None, "content_path": "a.txt"})
    inline = extract("--events", "-", input=events({"article_id": "a"}))
    assert extract("--events", "-", "--content-root", tmp_path, input=by_path).stdout == inline.stdout
    assert "no --content-root" in extract("--events", "-", input=by_path).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        ["a", "--events", "-"],
        ["--events", "missing"],
        ["-j0"],
        ["--id", " "],
        ["--events", "-", "--id", "a"],
        ["--to", "x"],
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert extract(*arguments).exit_code == 2


def test_a_deposit_is_whole_even_when_an_article_is_refused(tmp_path):
    result = extract(*write(tmp_path, {"a.txt": FUNDED, "b.txt": b""}), "--to", "medline", "--accept-threshold", 0.5)
    assert etree.fromstring(result.stdout_bytes).findtext(".//GrantID") == "R01 GM123456"
    assert "Grants exported: 1; held back" in result.stderr


def test_jobs_change_neither_the_records_nor_the_messages_nor_their_order(tmp_path):
    rows = [{"article_id": n, "content": "Text. " * (n % 7 * 100) + FUNDED.decode() * bool(n % 50)} for n in range(200)]
    [path] = write(tmp_path, {"events": b"\xef\xbb\xbf" + events(*rows[:9]).encode()})
    write(tmp_path, {"plain": b"\r\n" + events(*rows).encode()})
    write(tmp_path, {f"folder/{n:03}.xml": jats(pmid=n // 2, x=n) for n in range(150)})
    for arguments in (["--events", path], ["--events", tmp_path / "plain"], [tmp_path / "folder"]):
        one, three = extract(*arguments), grantline("extract", "--jobs", 3, *arguments)
        assert one.stdout and one.stderr
        assert (three.stdout, three.stderr, three.returncode) == (one.stdout, one.stderr, one.exit_code)


def test_a_job_that_is_not_forked_gets_the_same_models(tmp_path):
    job = Job(PipelineOptions(DEFAULT_MODEL, None, Settings()).load(), partial(read_content, None))
    sources = list(article_entries(write(tmp_path, {"a.txt": FUNDED}), Labels()))
    assert list(pickle.loads(pickle.dumps(job)).run(sources)) == list(job.run(sources))


def test_a_record_comes_out_before_the_pipe_ends_and_a_closed_pipe_is_no_crash():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "--events", "-"], text=True, **pipes) as process:
        print(events({"article_id": "a"}), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["article_id"] == "a"
        process.stdout.close()
        process.stdin.write(events({"article_id": "b"}))
        process.stdin.close()
        assert process.stderr.read() == ""


def test_a_terminal_gets_a_table_in_which_text_stays_text(tmp_path):
    [path] = write(tmp_path, {"e": events({"article_id": "[red]\x07"}, {"article_id": "b", "content": "No."}).encode()})
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "--events", path], stdout=theirs, check=True, env=os.environ | {"COLUMNS": "120"})
    shown = ""
    while "no grants" not in shown:
        shown += os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert all(shown.count(text) == 1 for text in ("Funder", "[red]\\x07", "R01GM123456"))


@pytest.mark.parametrize("is_terminal", [True, False])
def test_a_bar_shows_on_a_terminal_alone(capsys, monkeypatch, is_terminal):
    monkeypatch.setattr("grantline.cli.display.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert list(progress([1, 2, 3], "Counting")) == [1, 2, 3]
    shown = capsys.readouterr()
    assert (shown.out, "Counting" in shown.err) == ("", is_terminal)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_deposit_has_only_the_records_that_stand(jobs):
    given = events(
        {"article_id": "late", "revision": 10},
        {"article_id": "late", "revision": 9, "content": "Nobody paid."},
        {"article_id": "gone"},
        {"article_id": "gone", "content": None, "deleted": True},
        {"article_id": "back", "content": None, "deleted": True},
        {"article_id": "back", "revision": 2},
        {"article_id": "back", "revision": 1, "content": None, "deleted": True},
        {"article_id": "back", "content": None, "title": "Metadata displaces nothing"},
        {"article_id": "back", "content": "", "revision": 3},
    )
    result = extract("--events", "-", "--to", "medline", "--accept-threshold", 0.5, "--jobs", jobs, input=given)
    deposit = etree.fromstring(result.stdout_bytes)
    assert [(each.get("article-id"), len(each)) for each in deposit] == [("late", 1), ("back", 1)]
    assert "input:2 (late): left out" in result.stderr and "input:3 (gone): left out" in result.stderr
