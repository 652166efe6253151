"""The files that `grantline feedback` sends, told apart by their content."""

from collections.abc import Iterator
from pathlib import Path

from grantline.errors import Refusal
from grantline.evaluation.json_rows import parse_rows, read_bytes
from grantline.feedback.message import Feedback, parse_feedback
from grantline.feedback.sheet import sheet_feedback
from grantline.feedback.sheet_rows import is_workbook, text_rows, workbook_rows
from grantline.readers.encoding import to_utf8
from grantline.sources.streams import origin_of


def read_feedback_file(path: str | Path) -> Iterator[tuple[str, Feedback | Refusal | None]]:
    """Each article's feedback with its place in the file. None is an article of a sheet that nobody checked."""
    if not Path(path).is_file():  # a pipe, which can be read only once
        yield from parse_rows(path, parse_feedback)
        return
    data, origin = read_bytes(path), origin_of(path)
    try:
        if is_workbook(data):
            yield from sheet_feedback(workbook_rows(data, origin))
        elif (text := to_utf8(data, [])).lstrip().startswith((b"{", b"[")):
            yield from parse_rows(path, parse_feedback)
        else:
            yield from sheet_feedback(text_rows(text.decode(), origin))
    except Refusal as refusal:
        yield origin, refusal
