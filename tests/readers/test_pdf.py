import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from grantline.errors import Reason, Refusal
from grantline.readers import read_article, read_preview
from grantline.readers.pdf.process import PdfProcess
from tests.readers.documents import FILLER, PAGE_IMAGE, STATEMENT, blocks, column, pdf

PROSE = column([FILLER[:60], FILLER[:60], "and so it ended."], x=220)


def texts(content):
    return [text for _, text in blocks(content)]


def test_a_number_and_a_word_broken_over_lines():
    page = column(["Paid by the Foun-", "dation (DE-AC02-", "05CH11231, EP/", "K012345/1, 111111", "222222)."])
    assert texts(pdf(page)) == ["Paid by the Foundation (DE-AC02-05CH11231, EP/K012345/1, 111111 222222)."]


def test_a_number_broken_over_columns_with_a_note_between():
    left = column(["The work was paid for by DE-AC02-"], y=200) + column(["A note on something else."], y=120, size=7)
    assert (
        texts(pdf(left + column(["05CH11231 in full."], x=320)))[0]
        == "The work was paid for by DE-AC02-05CH11231 in full."
    )


def test_a_number_broken_over_pages_with_running_heads():
    def page(number, text):
        return column([f"Journal of Cells 12, page {number}"], y=760) + text + column([str(number)], y=30)

    first = column(["Funding"], y=220, bold=True) + column(["The work was paid for by DE-AC02-"], y=200)
    content = pdf(page(1, first), page(2, column(["05CH11231 in full."], y=650)))
    assert blocks(content) == [("funding", "The work was paid for by DE-AC02-05CH11231 in full.")]


def test_columns_drawn_in_turns_are_read_apart():
    rows = [("The left column starts", "The right column starts"), ("and ends.", "and stops.")]
    page = "".join(
        column([left], y=700 - 12 * row) + column([right], x=316, y=700 - 12 * row)
        for row, (left, right) in enumerate(rows)
    )
    assert texts(pdf(page)) == ["The left column starts and ends.", "The right column starts and stops."]


def test_a_side_note_does_not_claim_the_column_beside_it():
    note = column(["FUNDING"], size=7, bold=True) + column(["NIH grant R01GM123456."], y=690, size=7)
    assert [zone for zone, _ in blocks(pdf(note + PROSE))] == ["funding", "body"]


def test_a_footnote_mark_does_not_fuse():
    page = "BT /R 10 Tf 60 700 Td (Grant 123456) Tj /R 6 Tf 4 Ts (2) Tj ET"
    assert texts(pdf(page)) == ["Grant 123456 2"]


def test_a_footnote_mark_inside_a_line_does_not_fuse():
    page = "BT /R 10 Tf 60 700 Td (Grant 123456) Tj /R 6 Tf 4 Ts (2) Tj /R 10 Tf 0 Ts ( paid for it.) Tj ET"
    assert texts(pdf(page)) == ["Grant 123456 2 paid for it."]


def test_a_manuscripts_line_numbers_are_dropped():
    page = "".join(
        column([str(101 + row)], x=30, y=700 - 12 * row) + column(["so on"], y=700 - 12 * row) for row in range(10)
    )
    assert texts(pdf(page)) == [" ".join(["so on"] * 10)]


def test_metadata():
    metadata = read_preview(
        pdf(column(["On the settling of washed cells"], size=18) + column(["doi: 10.5555/p."], y=600))
    ).metadata
    assert (metadata.title, metadata.doi) == ("On the settling of washed cells", "10.5555/p")


def test_a_picture_among_pages_of_text_gives_a_warning():
    assert read_article(pdf(PROSE, PAGE_IMAGE)).warnings == [
        "these pages of the PDF hold pictures but no text to read: 2"
    ]


LOCK = f"/Encrypt <</Filter /Standard /V 1 /R 2 /P -4 /O <{'11' * 32}> /U <{'22' * 32}>>> /ID [<00> <00>]"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (pdf(PAGE_IMAGE), Reason.SCANNED_PDF),
        (pdf(PAGE_IMAGE + column(["Downloaded from a library"])), Reason.SCANNED_PDF),
        (pdf(PROSE, trailer=LOCK), Reason.ENCRYPTED),
        (pdf(PROSE)[:-40], Reason.MALFORMED),
        (b"%PDF-1.4\nnothing\n%%EOF", Reason.MALFORMED),
        (pdf(""), Reason.EMPTY_CONTENT),
        (pdf(*[""] * 2001), Reason.OVER_LIMIT),
        (pdf(PROSE).decode(), Reason.BAD_ENCODING),
    ],
    ids=["scan", "stamped scan", "password", "cut short", "damaged", "blank", "pages", "as text"],
)
def test_refusals(content, reason):
    with pytest.raises(Refusal) as refusal:
        read_article(content)
    assert refusal.value.reason is reason


@pytest.mark.parametrize(
    ("limit", "message"),
    [({"seconds": 1}, "over 1 s"), ({"memory_bytes": 150 << 20}, "150 MB")],
    ids=["time", "memory"],
)
def test_a_file_over_a_limit_costs_only_itself(limit, message):
    heavy = pdf(*[column([FILLER] * 4000, size=0.1)] * 8)
    with closing(PdfProcess(**limit)) as process:
        with pytest.raises(Refusal, match=message):
            process.extract(heavy, 8)
        assert process.extract(pdf(column([STATEMENT])), 1)[0]["pieces"][0][0] == STATEMENT


def test_a_child_that_died_while_idle_is_replaced():
    with closing(PdfProcess()) as process:
        pages = process.extract(pdf(PROSE), 1)
        os.kill(process._child.pid, signal.SIGKILL)
        process._child.wait()
        assert process.extract(pdf(PROSE), 1) == pages


def killed_at_work(process, signals):
    """Has each of the next children get its signal as it is handed a file."""
    running_child = process._running_child

    def doomed():
        child = running_child()
        if signals:
            os.kill(child.pid, signals.pop())
            child.wait()
        return child

    process._running_child = doomed
    return closing(process)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP, signal.SIGSEGV])
def test_a_file_whose_child_is_killed_is_read_by_a_new_one(number):
    with killed_at_work(PdfProcess(), [number]) as process:
        assert process.extract(pdf(column([STATEMENT])), 1)[0]["pieces"][0][0] == STATEMENT


def test_a_file_that_ends_two_children_is_refused():
    with killed_at_work(PdfProcess(), [signal.SIGKILL] * 2) as process, pytest.raises(Refusal, match="killed twice"):
        process.extract(pdf(PROSE), 1)


def test_threads_get_their_own_answers():
    sentences = [f"Article {number}." for number in range(20)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: texts(pdf(column([text])))[0], sentences)) == sentences
