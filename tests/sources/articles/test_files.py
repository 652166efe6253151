import bz2
import gzip
import hashlib
import lzma
import os
import random
import tarfile
import zipfile

import pytest

from grantline.errors import Reason, Refusal
from grantline.sources import Labels, read_paths, streams
from tests.sources.packing import FUNDED, PNG, jats, tarred, write, zipped

CHECKSUM = hashlib.sha256(FUNDED).hexdigest()[:16]


def read(*paths, publisher=None):
    """The id of each event, less any checksum, or the reason of each refusal, and the notices."""
    notices = []
    values = [value for _, value in read_paths(paths, Labels(publisher), notices.append)]
    return [
        value.reason if isinstance(value, Refusal) else value.article_id.split("@")[0] for value in values
    ], "\n".join(notices)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (jats(doi="10.5555/ABC", pmc="7", pmid="8"), "10.5555/abc"),
        (jats(pmc="7", pmid="8"), "PMC7"),
        (jats(pmid="8"), "8"),
        (jats(), "Press/paper.xml"),
    ],
)
def test_ids_come_from_the_doi_the_pmcid_the_pmid_or_the_name(tmp_path, content, expected):
    assert read(*write(tmp_path, {"paper.xml": content}), publisher="Press") == ([expected], "")


def test_in_separate_runs_only_the_same_file_gets_the_same_id(tmp_path):
    files = {"a/manuscript.txt": FUNDED, "b/manuscript.txt": FUNDED, "c/manuscript.txt": b"Other text."}
    first, copy, other = (event.article_id for path in write(tmp_path, files) for _, event in read_paths([path]))
    assert first == copy == f"manuscript.txt@{CHECKSUM}" != other


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip.compress), ("xz", lzma.compress), ("bz2", bz2.compress)])
def test_compression_changes_neither_id_nor_content(tmp_path, suffix, pack):
    [(_, event)] = read_paths(write(tmp_path, {f"paper.txt.{suffix}": pack(FUNDED)}))
    assert (event.article_id, event.content, event.format) == (f"paper.txt@{CHECKSUM}", FUNDED, "text")


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: gzip.compress(tarred(members)), None])
def test_a_package_gives_its_articles_and_names_what_it_passes_over(tmp_path, pack):
    articles = {"a.nxml": jats(pmid="1"), "b/inner.zip": zipped({"c.xml.gz": gzip.compress(jats(pmid="2"))})}
    others = {"figure.png": PNG, "figure2": PNG, "table.csv": FUNDED, "__MACOSX/._a.nxml": b"\0", "meta": b'{"a": 1}'}
    members = {**articles, **others}
    write(tmp_path, {"package": pack(members)} if pack else {f"package/{name}": data for name, data in members.items()})
    ids, notices = read(tmp_path / "package")
    assert ids == ["1", "2"]
    assert notices.count("passed over") == len(others)


def test_an_article_under_a_figures_name_is_read_and_an_unreadable_manuscript_is_refused(tmp_path):
    write(tmp_path, {"a.png": jats(pmid="1"), "b.doc": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)})
    assert read(tmp_path) == (["1", Reason.UNSUPPORTED_FORMAT], "")


def test_a_figure_or_events_named_on_their_own_are_refused(tmp_path):
    paths = write(tmp_path, {"figure.png": PNG, "events": b'{"article_id": "a", "content": "R01GM123456"}'})
    assert read(*paths)[0] == [Reason.UNSUPPORTED_FORMAT] * 2


def test_a_docx_is_an_article_though_it_is_a_zip(tmp_path):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    body = f'<w:document xmlns:w="{namespace}"><w:body><w:p><w:r><w:t>Text.</w:t></w:r></w:p></w:body></w:document>'
    docx = zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": body})
    [(_, event)] = read_paths(write(tmp_path, {"package.zip": zipped({"paper.docx": docx})}))
    assert (event.article_id.split("@")[0], event.content) == ("package.zip/paper.docx", docx)


def test_a_file_of_many_articles_gives_an_event_each(tmp_path):
    many = b"<pmc-articleset>" + jats(pmid="1") + jats() + jats(pmid="3") + b"</pmc-articleset>"
    assert read(*write(tmp_path, {"set.xml.gz": gzip.compress(many)})) == (["1", "set.xml", "3"], "")


def test_links_and_pipes_neither_loop_nor_block(tmp_path):
    write(tmp_path, {"a.txt": FUNDED, "b.tar": tarred({"link.txt": "../a.txt"})})
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "nowhere.xml").symlink_to("missing")
    os.mkfifo(tmp_path / "pipe")
    ids, notices = read(tmp_path)
    assert ids == ["a.txt", Reason.BAD_CONTENT_PATH]
    assert notices.count("passed over") == 3


def test_what_is_missing_or_empty_is_refused_and_the_rest_is_read(tmp_path):
    (tmp_path / "folder").mkdir()
    paths = [tmp_path / "missing", tmp_path / "folder", *write(tmp_path, {"empty.xml": b"", "a.txt": FUNDED})]
    assert read(*paths)[0] == [Reason.BAD_CONTENT_PATH, Reason.EMPTY_CONTENT, Reason.EMPTY_CONTENT, "a.txt"]


def test_a_name_that_is_not_text_gives_an_id_that_is(tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe9\x1b.txt"): FUNDED})
    assert read(tmp_path)[0] == ["caf\\udce9\\x1b.txt"]


@pytest.mark.parametrize("length", [1024, 1100, 1540], ids=["between members", "in a header", "in a member"])
def test_a_tar_that_is_cut_short_says_so_after_what_it_had(tmp_path, length):
    whole = tarred({"a.xml": jats(pmid="1"), "b.xml": jats(pmid="2")})
    ids, _ = read(*write(tmp_path, {"cut.tar": whole[:length]}))
    assert (ids[0], set(ids[1:])) == ("1", {Reason.MALFORMED})


def test_an_endless_chain_of_tar_headers_is_refused(tmp_path):
    header = tarfile.TarInfo("a")
    header.type = tarfile.GNUTYPE_LONGNAME
    assert read(*write(tmp_path, {"chain.tar": header.tobuf() * 3000}))[0] == [Reason.MALFORMED]


def test_a_damaged_zip_member_costs_only_itself(tmp_path):
    packed = zipped({"a.txt": FUNDED, "b.xml": jats(pmid="2")}, zipfile.ZIP_STORED).replace(b"123456", b"654321", 1)
    assert read(*write(tmp_path, {"p.zip": packed}))[0] == [Reason.MALFORMED, "2"]


def test_zip_members_that_need_a_password_or_unbounded_memory_are_refused(tmp_path):
    locked = bytearray(zipped({"a.txt": FUNDED}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    paths = write(tmp_path, {"locked.zip": locked, "bzip.zip": zipped({"a.txt": FUNDED}, zipfile.ZIP_BZIP2)})
    assert read(*paths)[0] == [Reason.ENCRYPTED, Reason.UNSUPPORTED_FORMAT]


@pytest.mark.parametrize(
    "pack",
    [
        lambda: gzip.compress(b"a " * 4_000_000),
        lambda: zipped({f"{n}.txt": b"a " * 4_000_000 for n in range(3)}),
        lambda: gzip.compress(tarred({"figure.png": bytes(8_000_000)})),
        lambda: lzma.compress(tarred({f".{n}": b"" for n in range(500)})),
    ],
    ids=["gzip", "zip", "a member that is passed over", "empty members"],
)
def test_expansion_past_the_limit_ends_the_file_with_one_refusal(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(streams, "FREE_EXPANSION_BYTES", 1 << 20)
    monkeypatch.setattr(streams, "MAX_EXPANSION_RATIO", 20)
    assert read(*write(tmp_path, {"packed": pack()}))[0] == [Reason.OVER_LIMIT]


@pytest.mark.parametrize(("layers", "expected"), [(6, "a"), (7, Reason.OVER_LIMIT)])
def test_layers_are_limited(tmp_path, layers, expected):
    packed = FUNDED
    for _ in range(layers):
        packed = gzip.compress(packed)
    assert read(*write(tmp_path, {"a": packed}))[0] == [expected]


@pytest.mark.parametrize("pack", [zipped, tarred, lambda members: lzma.compress(tarred(members))])
def test_no_damage_raises(tmp_path, pack):
    whole, generator = pack({"a.xml": jats(pmid="1"), "é" * 60 + ".txt": FUNDED}), random.Random(1)
    outcomes = set()
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[generator.randrange(len(whole.rstrip(b"\0")))] = generator.randrange(256)
        outcomes.update(read(*write(tmp_path, {"p": damaged}))[0])
    assert Reason.MALFORMED in outcomes
    assert Reason.INTERNAL_ERROR not in outcomes
