import gzip
import hashlib
import json

import pytest
from click.testing import CliRunner

from grantline.cli.main import main
from grantline.sources import streams
from tests.exports.records import grant, record
from tests.tagging.articles import WELLCOME
from tests.tagging.packages import ARTICLE, AWARD, MEMBERS, tarred, untarred, unzipped, zipped


@pytest.fixture(autouse=True)
def issue(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "issue").mkdir()
    for name, content in MEMBERS.items():
        (tmp_path / name).write_bytes(content)
    return tmp_path / "issue"


def run(*arguments, input=None):
    return CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)


def test_one_file_goes_to_stdout_and_the_input_stays(issue):
    result = run("tag", "issue/a.xml")
    assert (result.exit_code, result.stderr) == (0, "")
    assert AWARD in result.stdout_bytes
    assert (issue / "a.xml").read_bytes() == ARTICLE


def test_a_folder_is_written_elsewhere_or_in_place_and_a_bad_file_costs_only_itself(issue):
    (issue / "cut.xml").write_bytes(ARTICLE[:-40])
    result = run("tag", "issue", "--out", "tagged")
    assert result.exit_code == 1
    assert "cut.xml: refused: malformed" in result.stderr
    assert [path.name for path in (issue.parent / "tagged").iterdir()] == ["a.xml"]
    run("tag", "issue", "--in-place")
    assert AWARD in (issue / "a.xml").read_bytes()
    assert (issue / "cut.xml").read_bytes() == ARTICLE[:-40]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["issue"], "need --out"),
        (["issue", "--out", "issue"], "would overwrite the input"),
        (["issue/a.xml", "--out", "issue/../issue/a.xml"], "would overwrite the input"),
        (["issue", "issue/a.xml", "--out", "tagged"], "Two inputs"),
        (["-", "--in-place"], "has no name"),
    ],
)
def test_no_input_is_overwritten_unless_asked(issue, arguments, message):
    result = run("tag", *arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert (issue / "a.xml").read_bytes() == ARTICLE


@pytest.mark.parametrize(("pack", "unpack"), [(zipped, unzipped), (tarred, untarred)])
def test_a_package_comes_back_whole_and_of_its_kind(pack, unpack):
    tagged = run("tag", "-", input=pack(MEMBERS | {"inner.zip": zipped(MEMBERS)})).stdout_bytes
    members = unpack(tagged)
    assert list(members) == [*MEMBERS, "inner.zip"]
    assert unzipped(members.pop("inner.zip")) == members == MEMBERS | {"issue/a.xml": members["issue/a.xml"]}
    assert AWARD in members["issue/a.xml"]
    assert run("tag", "-", input=tagged).stdout_bytes == tagged


@pytest.mark.parametrize(("pack", "unpack"), [(zipped, unzipped), (tarred, untarred)])
def test_the_checksums_in_a_package_stay_true(pack, unpack):
    def with_manifests(article):
        listing = f"{hashlib.sha256(article).hexdigest()}  a.xml\n{'0' * 64}  other.pdf\n".encode()
        return {
            "tagmanifest-sha1.txt": f"{hashlib.sha1(listing).hexdigest()}  manifest-sha256.txt\n".encode(),
            "manifest-sha256.txt": listing,
            "a.xml": article,
            "mets.xml": f'<mets><file CHECKSUM="{hashlib.md5(article).hexdigest().upper()}"/></mets>'.encode(),
        }

    members = unpack(run("tag", "-", input=pack(with_manifests(ARTICLE))).stdout_bytes)
    assert AWARD in members["a.xml"] and members == with_manifests(members["a.xml"])


def test_a_supplement_that_cannot_be_read_is_named_and_kept():
    extras = {"broken.zip": b"PK\x03\x04", "data.xml": b"<data><cut", "reads.fastq.gz": b"\x1f\x8b"}
    result = run("tag", "-", input=zipped(MEMBERS | extras))
    members = unzipped(result.stdout_bytes)
    assert AWARD in members["issue/a.xml"]
    assert extras.items() <= members.items()
    assert "data.xml: passed over" in result.stderr
    assert "broken.zip: refused" in result.stderr
    assert "fastq" not in result.stderr


def damaged_tar():
    plain = bytearray(gzip.decompress(tarred(MEMBERS)))
    plain[plain.index(b"manifest.xml")] = 0xFF
    return bytes(plain)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"%PDF-1.4", "no JATS"),
        (zipped(MEMBERS)[:-30], "damaged"),
        (damaged_tar(), "damaged"),
        (gzip.compress(b" " * (4 << 20)), "expands"),
    ],
    ids=["a PDF", "a cut zip", "a damaged tar", "a bomb"],
)
def test_what_cannot_come_back_whole_is_refused(content, message, monkeypatch):
    monkeypatch.setattr(streams, "FREE_EXPANSION_BYTES", 1 << 20)
    result = run("tag", "-", input=content)
    assert (result.exit_code, result.stdout_bytes) == (1, b"")
    assert message in result.stderr


def test_a_checked_answer_takes_the_place_of_the_models(tmp_path):
    published = record(article_id="10.5555/TAGGED", content_sha256=hashlib.sha256(ARTICLE).hexdigest())
    answer = {
        "record": published,
        "grants": [grant("C-7", WELLCOME)],
        "funders": [],
        "databanks": [],
        "no_funding": None,
    }
    (tmp_path / "answers.jsonl").write_text(json.dumps(answer))
    tagged = run("tag", "issue/a.xml", "--answers", "answers.jsonl").stdout_bytes
    assert b"<award-id>C-7<" in tagged
    assert AWARD not in tagged
    revised = run("tag", "-", "--answers", "answers.jsonl", input=ARTICLE.replace(b"Moss grows", b"Moss spreads"))
    assert AWARD in revised.stdout_bytes and "other funding statements" in revised.stderr
    (tmp_path / "answers.jsonl").write_text('{"article_id": "a"}')
    assert "neither an answer nor a record" in run("tag", "issue/a.xml", "--answers", "answers.jsonl").stderr


def test_the_checks_exit_status_tells_findings_from_failure(issue):
    result = run("check", "issue", "--to", "table")
    assert result.exit_code == 1
    assert result.stdout.split()[5:8] == ["10.5555/tagged", "untagged", "209999/Z/17/Z"]
    assert run("check", "issue", "--ignore", "untagged").exit_code == 0
    run("tag", "issue", "--in-place")
    result = run("check", "issue")
    assert (result.exit_code, json.loads(result.stdout)["findings"]) == (0, [])
    assert run("check", "issue", "manifest.xml").exit_code == 2
