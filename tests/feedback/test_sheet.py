"""The sheet goes out through the real export, is edited and saved as spreadsheets do, and is read back."""

import csv
import datetime
import io
import unicodedata

import openpyxl
import pytest

from grantline.errors import Refusal
from grantline.evaluation.labels import Label
from grantline.evaluation.matching import match_grants
from grantline.exports import export
from grantline.exports.sheet import COLUMNS
from grantline.feedback.files import read_feedback_file
from tests.feedback.examples import NSF, NSF_ID, funder, grant, record

POLISH = "Fundacja Łąka (科研)"
RECORDS = [
    record(grant("AB-1234", funder(fundref=NSF_ID)), grant("00123", NSF), article_id="first"),
    record(grant("Ф‐77", POLISH), article_id="007"),
    record(article_id="empty"),
]
AS_PUBLISHED = {
    "first": (Label("00123", NSF), Label("AB-1234", NSF, NSF_ID)),
    "007": (Label("Ф‐77", POLISH),),
    "empty": (),
}


@pytest.fixture
def rows():
    exported = csv.DictReader(io.StringIO(export(RECORDS, "csv").removeprefix("\N{BYTE ORDER MARK}")))
    return [row | {"checked": "x"} for row in exported]


def table(rows):
    return [list(COLUMNS), *([row.get(column, "") for column in COLUMNS] for row in rows)]


def as_text(table, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(table)
    return text.getvalue().encode(encoding, "replace")


def as_workbook(table):
    workbook, saved = openpyxl.Workbook(), io.BytesIO()
    workbook.active.append(["Notes on another sheet"])
    sheet = workbook.create_sheet("Grants")
    for cells in table:
        sheet.append(cells)
    workbook.save(saved)
    return saved.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(data):
        (path := tmp_path / "sheet").write_bytes(data)
        items = [(place.removeprefix(str(path)), item) for place, item in read_feedback_file(path) if item]
        sent = {item.record["article_id"]: item.truth.grants for _, item in items if not isinstance(item, Refusal)}
        return sent, [f"{place}: {item.detail}" for place, item in items if isinstance(item, Refusal)]

    return read


SAVED = {
    "utf-8": as_text,
    "bom": lambda table: as_text(table, "utf-8-sig"),
    "semicolons in windows-1252": lambda table: as_text(table, "cp1252", delimiter=";"),
    "unicode text": lambda table: as_text(table, "utf-16", delimiter="\t"),
    "old mac": lambda table: as_text(table, lineterminator="\r"),
    "separator hint": lambda table: b"sep=;\r\n" + as_text(table, delimiter=";"),
    "title and notes": lambda table: as_text([["By article id, May"], [], *table, [""] * 19, ["Done on Friday"]]),
    "sorted and moved": lambda table: as_text([cells[::-1] for cells in [table[0], *sorted(table[1:])]]),
    "retyped header": lambda table: as_text([[f" {name.replace('_', ' ').title()}" for name in table[0]], *table[1:]]),
    "exported twice": lambda table: as_text(table, "utf-8-sig") * 2,
    "apostrophes dropped": lambda table: as_text([[cell.lstrip("'") for cell in cells] for cells in table]),
    "decomposed letters": lambda table: unicodedata.normalize("NFD", as_text(table).decode()).encode(),
    "xlsx": as_workbook,
}


@pytest.mark.parametrize("form", SAVED)
def test_saving_changes_no_verdict(form, rows, read):
    assert read(SAVED[form](table(rows))) == (AS_PUBLISHED, [])


@pytest.mark.parametrize("save", [as_text, as_workbook])
def test_corrections(save, rows, read):
    rows[0]["funder"] = "Wellcome Trust"
    del rows[1]
    rows.append(rows[0] | {"number": "EF-9", "funder": NSF})
    rows[1]["number"] = ""
    rows.append({"article_id": "empty", "number": 556677, "funder": NSF, "sentence": "From grant 556677."})
    assert read(save(table(rows))) == (
        {
            "first": (Label("AB-1234", "Wellcome Trust"), Label("EF-9", NSF, NSF_ID)),
            "007": (),
            "empty": (Label("556677", NSF, sentence="From grant 556677."),),
        },
        [],
    )


@pytest.mark.parametrize(("printed", "is_refused"), [("004567", True), ("004567 and 4567", False), ("4567", False)])
def test_a_new_number_that_lost_the_zeros_of_its_passage_is_refused(printed, is_refused, read):
    published = record() | {"statements": [{"zone": "funding", "text": f"The Otter Fund paid ({printed})."}]}
    [row] = csv.DictReader(io.StringIO(export(published, "csv").removeprefix("\N{BYTE ORDER MARK}")))
    sent, refusals = read(as_workbook(table([row | {"number": 4567}])))
    assert (not sent, "turned '004567' into '4567'" in "".join(refusals)) == (is_refused, is_refused)


def test_only_marked_and_changed_articles_count(rows, read):
    rows = [row | {"checked": ""} for row in rows]
    assert read(as_text(table(rows))) == ({}, [])
    assert read(as_text(table(rows[1:]))) == ({}, [])
    rows[0]["checked"], rows[2]["checked"], rows[3]["number"] = "x", "no", "GH-1"
    assert list(read(as_text(table(rows)))[0]) == ["first", "empty"]


@pytest.mark.parametrize(
    ("edit", "false", "missed"),
    [({}, [], []), ({"number": ""}, ["00123"], []), ({"number": "'00124"}, ["00123"], ["00124"])],
)
@pytest.mark.parametrize("form", SAVED)
def test_a_row_that_was_filtered_out_says_nothing(form, edit, false, missed, rows, tmp_path):
    (tmp_path / "sheet").write_bytes(SAVED[form](table([rows[1] | edit])))
    [(_, item)] = read_feedback_file(tmp_path / "sheet")
    matching = match_grants(item.record["grants"], item.truth)
    assert item.truth.ignore == ("AB-1234",)
    assert ([each["number"] for each in matching.false], [each.number for each in matching.missed]) == (false, missed)


def test_a_correction_that_could_be_of_either_grant_is_refused(rows, read):
    sent, [refusal] = read(as_text(table([rows[1] | {"number": "", "canonical": ""}])))
    assert not sent
    assert "the grant that it corrects cannot be told" in refusal


def test_the_id_follows_the_verdict_and_not_the_file(rows, tmp_path):
    def ids(data):
        (tmp_path / "sheet").write_bytes(data)
        return {item.feedback_id for _, item in read_feedback_file(tmp_path / "sheet")}

    before = ids(as_text(table(rows)))
    assert ids(as_workbook(table(rows[::-1]))) == before
    assert len(ids(as_text(table(rows[1:]))) - before) == 1


@pytest.mark.parametrize(
    ("save", "column", "cell", "complaint"),
    [
        (as_text, "number", "123", "turned '00123' into '123'"),
        (as_workbook, "number", 123, "turned '00123' into '123'"),
        (as_text, "number", "2,01907E+11", "'2,01907E+11' looks like a rounded number"),
        (as_workbook, "number", 2.01912345678901e17, "turned the number into 2.01912345678901e+17"),
        (as_text, "number", "Mar-19", "'Mar-19' looks like a date"),
        (as_text, "number", "01.03.2019", "looks like a date"),
        (as_workbook, "number", datetime.date(2019, 3, 1), "turned the number into 2019-03-01"),
        (as_text, "number", "#NAME?", "looks like an error"),
        (as_text, "number", "??-12", "lost characters"),
        (as_text, "number", "-", "leave the cell empty"),
        (as_text, "funder", "???? Fund", "lost characters"),
        (as_text, "article_id", "empty", "copied from another article"),
    ],
)
def test_a_mangled_cell_holds_back_its_article_alone(save, column, cell, complaint, rows, read):
    rows[1][column] = cell
    sent, [refusal] = read(save(table(rows)))
    assert list(sent) == ["007", "empty"]
    assert "row 3: article 'first' is not sent" in refusal
    assert complaint in refusal


@pytest.mark.parametrize(("save", "cell"), [(as_text, "'Mar-19"), (as_workbook, "Mar-19")])
def test_text_that_looks_like_a_date_can_be_insisted_on(save, cell, rows, read):
    rows[3]["number"] = cell
    assert read(save(table(rows)))[0]["empty"] == (Label("Mar-19"),)


def test_a_row_that_belongs_to_no_record_is_refused(rows, read):
    rows[2]["record"] = rows[2]["record"][:-9]
    sent, [damaged, loose] = read(as_text(table([*rows, {"number": "X-1"}])))
    assert list(sent) == ["first", "empty"]
    assert "row 4: the `record` cell has been changed" in damaged
    assert "row 6: its `record` cell is empty" in loose


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"", "neither JSON Lines nor a sheet"),
        (b"article_id,number,funder\n", "lacks the column `record`"),
        (b"article_id,number,funder,record,number\n", "two columns called `number`"),
        (b'article_id,number,funder,record\na,"1\n', "stray quotation mark"),
        (b"PK\x03\x04 and no more", "workbook is damaged"),
    ],
)
def test_a_file_that_is_no_sheet_is_refused_whole(data, complaint, read):
    sent, [refusal] = read(data)
    assert not sent
    assert complaint in refusal
