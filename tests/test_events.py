import base64

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grantline.errors import Reason, Refusal
from grantline.events import Event, encode_event, parse_event


def parse(**fields):
    return parse_event(orjson.dumps({"article_id": "a", **fields}))


def refusal_of(value, key=None):
    with pytest.raises(Refusal) as caught:
        parse_event(value, key)
    return caught.value


def test_every_field_is_read_and_unknown_ones_are_ignored():
    known = {"format": "text", "title": "T", "abstract": "A", "publisher": "P", "revision": 3}
    assert parse(content="x", mesh=["Mice"], grants=[1], **known) == Event("a", "x", mesh=("Mice",), **known)


def test_the_id_is_copied_verbatim_and_a_number_becomes_its_digits():
    assert parse(article_id=" 10.5555/É ", content="x").article_id == " 10.5555/É "
    assert parse(article_id=0, content="x").article_id == "0"
    assert parse(article_id=12.0, content="x", revision=2.0) == Event("12", "x", revision=2)


def test_null_and_an_empty_alternative_stand_for_absent():
    assert parse(content="", content_path="a.xml", content_base64=None, deleted=None) == Event("a", None, "a.xml")


def test_a_withdrawal_needs_nothing_else_and_its_content_is_not_read():
    assert parse(deleted=True, content_base64="!") == Event("a", deleted=True)


@pytest.mark.parametrize("encode", [base64.b64encode, base64.urlsafe_b64encode, base64.encodebytes])
def test_base64_as_tools_write_it(encode):
    content = bytes(range(256))
    for text in (encode(content).decode(), encode(content).decode().rstrip("=\n")):
        assert parse(content_base64=text).content == content


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_json_in_any_utf(encoding):
    assert parse_event('{"article_id": "é", "content": "ü"}\r\n'.encode(encoding)) == Event("é", "ü")


@pytest.mark.parametrize(
    "document",
    [b"<article/>", b"\n <html>", b"%PDF-1.7\n\xff", b"PK\x03\x04\xff", "<a/>".encode("utf-16"), b"\xef\xbb\xbf<a/>"],
)
def test_a_bare_document_takes_its_id_from_the_key(document):
    assert parse_event(document, b"k") == Event("k", document)
    assert "no message key" in refusal_of(document).detail
    assert "UTF-8" in refusal_of(document, b"\xff").detail


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"article_id": None}, '"article_id" is missing'),
        ({"article_id": " "}, "blank"),
        ({"article_id": True}, "not true or false"),
        ({"article_id": 10.5}, "fractional"),
        ({"article_id": "x" * 1025}, "limit is 1,024"),
        ({"publisher": "x" * 1025}, '"publisher" has 1,025'),
        ({"content": 5}, '"content" must be a string'),
        ({"content_path": "a"}, "both given"),
        ({"content": None}, "nothing to read"),
        ({"content": None, "content_base64": "<article/>"}, "not base64"),
        ({"content": None, "content_base64": "é"}, "not base64"),
        ({"mesh": "Mice"}, '"mesh" must be an array'),
        ({"mesh": [1]}, "only strings"),
        ({"deleted": "false"}, '"deleted" must be true or false'),
        ({"revision": [1]}, '"revision" must be a string or a whole number'),
        ({"title": {}}, '"title" must be a string'),
    ],
)
def test_a_wrong_field_is_named(fields, words):
    refusal = refusal_of(orjson.dumps({"article_id": "a", "content": "x", **fields}))
    assert refusal.reason is Reason.INVALID_EVENT
    assert words in refusal.detail


@pytest.mark.parametrize(
    ("value", "reason", "words"),
    [
        (None, Reason.INVALID_EVENT, '"deleted": true'),
        (b"[]", Reason.INVALID_EVENT, "not an array"),
        (b'{"article_id": "a", "content": "%PDF-', Reason.INVALID_EVENT, "not valid JSON at character"),
        (b'{"article_id": 123456789012345678901234, "content": "x"}', Reason.INVALID_EVENT, "very large"),
        (b'{"article_id": "a", "content": ""}', Reason.EMPTY_CONTENT, '"content" is empty'),
        ('{"article_id": "é"}'.encode("cp1252"), Reason.BAD_ENCODING, "save it as UTF-8"),
    ],
)
def test_a_message_that_is_no_event_says_why(value, reason, words):
    refusal = refusal_of(value, b"key")
    assert (refusal.reason, words in refusal.detail) == (reason, True)


LABELS = st.text(min_size=1).filter(str.strip)
EVENTS = st.builds(
    Event,
    article_id=LABELS,
    content=st.text(min_size=1) | st.binary(min_size=1),
    title=st.none() | st.text(),
    mesh=st.lists(st.text()).map(tuple),
    revision=st.none() | LABELS | st.integers(0, 2**63),
)


@settings(derandomize=True, deadline=None)
@given(EVENTS)
def test_an_encoded_event_reads_back_the_same(event):
    assert parse_event(encode_event(event)) == event


@settings(derandomize=True, deadline=None)
@given(st.binary(), st.none() | st.binary())
def test_any_bytes_give_an_event_or_a_refusal(value, key):
    try:
        assert parse_event(value, key).article_id
    except Refusal as refusal:
        assert refusal.detail
