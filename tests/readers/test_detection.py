import gzip
import unicodedata

import pytest

from grantline.errors import Reason, Refusal
from grantline.readers import read_article
from tests.readers.documents import STATEMENT, blocks, html, jats, of_every_format

ACCENTED = "Fundação – grant DBI–1234567"


@pytest.mark.parametrize("name", list(of_every_format()))
def test_the_content_decides_the_format(name):
    content = of_every_format()[name]
    right, wrong = read_article(content, name), read_article(content, "epub")
    assert (right.format, right.blocks[-1]) == (name, (STATEMENT, "funding"))
    assert wrong.blocks == right.blocks
    assert wrong.warnings == [*right.warnings, f"the format was given as 'epub', but the content is {name}"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("<article><h1>Cells</h1><p>They grew.</p></article>", "html"),
        ("<P>They grew.", "html"),
        ('<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml"><body>They grew.</body></html>', "html"),
        ("HTTP/1.1 200 OK\n\n" + html("They grew."), "html"),
        ("<5 cells grew, and <b cells did not.", "text"),
    ],
)
def test_close_calls(content, name):
    assert read_article(content).format == name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("declared", ["UTF-8", "ISO-8859-1", "UTF-16", "nonsense"])
def test_encodings_and_wrong_declarations(encoding, declared):
    for content in (
        f'<?xml version="1.0" encoding="{declared}"?>' + jats(body=f"<p>{ACCENTED}</p>"),
        html(ACCENTED, head=f'<meta charset="{declared}">'),
        ACCENTED,
    ):
        assert blocks(content.encode(encoding)) == [("body", ACCENTED)]


def test_accents_stored_apart_are_composed():
    assert blocks(unicodedata.normalize("NFD", ACCENTED)) == [("body", ACCENTED)]


def test_a_true_declaration_is_followed_and_a_guess_is_told():
    declared = read_article(('<?xml version="1.0" encoding="koi8-r"?>' + jats(body="грант")).encode("koi8-r"))
    assert (declared.blocks[0].text, declared.warnings) == ("грант", [])
    assert "Windows-1252" in read_article(ACCENTED.encode("cp1252")).warnings[0]


@pytest.mark.parametrize(
    ("content", "reason", "cause"),
    [
        (" \n", Reason.EMPTY_CONTENT, "empty"),
        (b"\xef\xbb\xbf", Reason.EMPTY_CONTENT, "empty"),
        (gzip.compress(b"text", mtime=0), Reason.UNSUPPORTED_FORMAT, "compressed"),
        (b"\x89PNG\r\n", Reason.UNSUPPORTED_FORMAT, "image"),
        (bytes(range(256)), Reason.UNSUPPORTED_FORMAT, "binary"),
        (STATEMENT.encode("utf-16-le"), Reason.UNSUPPORTED_FORMAT, "byte order mark"),
        ("Warning: slow\n" + jats(), Reason.MALFORMED, "before its first tag"),
    ],
)
def test_refusals_name_the_cause(content, reason, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        read_article(content)
    assert refusal.value.reason is reason
