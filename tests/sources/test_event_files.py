import gzip
import io
import json
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grantline.errors import Reason, Refusal
from grantline.events import Event
from grantline.sources import event_files, json_values, read_events, read_rows

ROWS = [{"article_id": "é", "content": 'a "}{" \\', "label": {"x": []}}, {"article_id": 2, "content": "\u2028b"}]
EVENTS = [Event("é", 'a "}{" \\'), Event("2", "\u2028b")]
FIRST, SECOND = (json.dumps(row, ensure_ascii=False) for row in ROWS)
LAYOUTS = {
    "lines": f"{FIRST}\n{SECOND}\n",
    "no last line end": f"{FIRST}\n{SECOND}",
    "crlf and blank lines": f"\r\n{FIRST}\r\n \r\n{SECOND}\r\n\r\n",
    "cr": f"{FIRST}\r{SECOND}\r",
    "array": f"[{FIRST},{SECOND}]",
    "indented array": json.dumps(ROWS, indent=4),
    "indented objects": "".join(json.dumps(row, indent=2) + "\r\n" for row in ROWS),
}


@pytest.fixture
def read(tmp_path):
    def read(data):
        (tmp_path / "events").write_bytes(data)
        return [value.reason if isinstance(value, Refusal) else value for _, value in read_events(tmp_path / "events")]

    return read


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_events_as_people_save_them(read, layout, encoding, pack):
    assert read(pack(LAYOUTS[layout].encode(encoding))) == EVENTS


def test_a_bad_line_is_named_and_costs_only_itself(tmp_path):
    (tmp_path / "e").write_bytes(b'{"article_id": \n\n' + FIRST.encode("cp1252") + b"\n" + SECOND.encode())
    (broken_at, broken), (encoded_at, encoded), (_, good) = read_events(tmp_path / "e")
    assert (broken_at, broken.reason) == (f"{tmp_path}/e:1", Reason.INVALID_EVENT)
    assert (encoded_at, encoded.reason) == (f"{tmp_path}/e:3", Reason.BAD_ENCODING)
    assert good == EVENTS[1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", []),
        ("[]", []),
        (f'[{{"article_id": nope}}, {SECOND}]', [Reason.INVALID_EVENT, EVENTS[1]]),
        (f"[{FIRST}, 5, {SECOND}]", [EVENTS[0], Reason.INVALID_EVENT]),
        (f"[{FIRST}, {SECOND[:-9]}", [EVENTS[0], Reason.INVALID_EVENT]),
        (f"[{FIRST},", [EVENTS[0], Reason.INVALID_EVENT]),
        ("<article>\n<p/>\n</article>", [Reason.INVALID_EVENT]),
    ],
)
def test_faults_in_an_array_are_not_silent(read, text, expected):
    assert read(text.encode()) == expected


def test_a_compressed_file_that_is_cut_short_says_so(read):
    assert read(lzma.compress(LAYOUTS["lines"].encode())[:-10])[-1] is Reason.MALFORMED


def test_an_event_over_the_limit_is_refused_and_the_next_line_is_read(read, monkeypatch):
    monkeypatch.setattr(event_files, "MAX_VALUE_BYTES", 100)
    monkeypatch.setattr(json_values, "MAX_VALUE_BYTES", 100)
    large = json.dumps({"article_id": "a", "content": "x" * 300})
    assert read(f"{large}\n{SECOND}".encode()) == [Reason.OVER_LIMIT, EVENTS[1]]
    assert read(f"[{large}]".encode()) == [Reason.OVER_LIMIT]


@pytest.mark.parametrize("bomb", [b"\n" * 1_000_000, b"[" + b"{" * 300_000], ids=["lines", "braces"])
def test_endless_blank_lines_or_braces_are_refused(read, bomb):
    assert read(gzip.compress(bomb)) == [Reason.OVER_LIMIT]


def test_rows_keep_their_other_fields(tmp_path):
    (tmp_path / "e").write_text(LAYOUTS["indented array"])
    assert [json.loads(row) for _, row in read_rows(tmp_path / "e")] == ROWS


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(3)


TEXT = st.text('{}[]",\\ a\n')
VALUES = st.recursive(TEXT | st.integers(), lambda inner: st.lists(inner) | st.dictionaries(TEXT, inner), max_leaves=6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.dictionaries(TEXT, VALUES, max_size=3), max_size=4))
def test_objects_are_cut_right_wherever_a_read_ends(objects):
    assert list(map(json.loads, json_values.split_objects(Trickle(json.dumps(objects).encode())))) == objects
