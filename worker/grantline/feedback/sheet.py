"""A sheet that an indexer corrected → feedback. Every row carries its record.

Only what an indexer did counts. A row that is absent, as in a filtered sheet, says nothing, and nor does an article
with no mark and no change. A number is false only where its row is there, with the number emptied or changed.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import orjson

from grantline.errors import Refusal
from grantline.evaluation.labels import Label, Truth, invalid, label_fields
from grantline.exports.sheet import unpack_record
from grantline.feedback.message import SHEET_ID_PREFIX, Feedback, check_record
from grantline.feedback.sheet_damage import read_funder, read_number, restore
from grantline.feedback.sheet_rows import SheetRow
from grantline.grants.text.spelling import letters_and_digits
from grantline.records import Grant, Record, as_published

_NOT_A_MARK = ("", "no", "n", "false", "0")


@dataclass
class _Article:
    """A published record, and the rows of the sheet that belong to it."""

    record: Record
    rows: list[SheetRow] = field(default_factory=list)


def sheet_feedback(rows: Sequence[SheetRow]) -> Iterator[tuple[str, Feedback | Refusal | None]]:
    """None stands for an article that nobody read: it is unchanged, and not marked `checked`."""
    articles, strays = _group(rows)
    yield from strays
    for article in articles:
        labels: dict[tuple[str, str | None], Label] = {}
        judged: list[Grant] = []
        is_sound = True
        for row in article.rows:
            try:
                if label := _label(row, article.record):
                    labels[letters_and_digits(label.number), label.funder] = label
                judged += _grants_of(row, label, article)
            except Refusal as refusal:
                is_sound = False
                yield row.place, invalid(f"article {article.record['article_id']!r} is not sent: {refusal.detail}")
        if is_sound:
            yield article.rows[0].place, _feedback(article, sorted(labels.values(), key=repr), judged)


def _group(rows: Sequence[SheetRow]) -> tuple[list[_Article], list[tuple[str, Refusal]]]:
    by_cell: dict[str, _Article] = {}
    loose: list[tuple[SheetRow, str]] = []
    for row in rows:
        cell = row.text("record")
        try:
            if cell not in by_cell:
                by_cell[cell] = _Article(unpack_record(cell))
            by_cell[cell].rows.append(row)
        except ValueError as error:
            if cell or row.text("number") or row.text("record_id"):  # else an empty row, or a note under the table
                loose.append((row, str(error) if cell else "its `record` cell is empty"))
    by_id: dict[str, list[_Article]] = {}
    for article in by_cell.values():
        by_id.setdefault(article.record["article_id"], []).append(article)
    strays = []
    for row, problem in loose:  # a row that was typed in, not copied
        if len(owners := by_id.get(row.text("article_id"), [])) == 1:
            owners[0].rows.append(row)
        else:
            detail = f"{problem}, and article_id {row.text('article_id')!r} does not name one record of the sheet"
            strays.append((row.place, invalid(f"{detail}; copy a row of the article and change that")))
    return list(by_cell.values()), strays


def _label(row: SheetRow, record: Record) -> Label | None:
    _require_own_row(row, record["article_id"])
    published = [grant["number"] for grant in record["grants"]]
    passages = [row.text("sentence"), *(statement["text"] for statement in record.get("statements", []))]
    if not (number := read_number(row, published, passages)):
        return None
    funders = [grant["funder"] for grant in record["grants"] if grant["funder"]]
    name, fundref = read_funder(row, [funder["name"] for funder in funders]), row.text("funder_id")
    names_of_id = [funder["name"] for funder in funders if funder["fundref"] == fundref]
    if names_of_id and name not in names_of_id:  # the name was corrected and the old id left beside it
        fundref = ""
    sentences = [grant["evidence"]["sentence"] for grant in record["grants"] if grant["evidence"]]
    sentence = restore(row.text("sentence"), sentences)
    # A copied row still has the sentence of the grant that it was copied from.
    is_evidence = number not in published and letters_and_digits(number) in letters_and_digits(sentence)
    return Label(number, name or None, fundref or None, sentence=sentence if is_evidence else None)


def _grants_of(row: SheetRow, label: Label | None, article: _Article) -> list[Grant]:
    """The published grant that a row speaks of. Where its number was emptied or changed, `canonical` tells."""
    grants = article.record["grants"]
    canonical = restore(row.text("canonical"), [grant["canonical"] for grant in grants])
    found = [grant for grant in grants if label and grant["number"] == label.number]
    found = found or [grant for grant in grants if grant["canonical"].lstrip("0") == canonical.lstrip("0")]
    if len(found) > 1:  # one number of two funders
        name = read_funder(row, [grant["funder"]["name"] for grant in found if grant["funder"]])
        return [grant for grant in found if grant["funder"] and grant["funder"]["name"] == name] or found
    is_typed_in = label and not canonical and "canonical" in row.cells
    if found or is_typed_in or all(_has_row(grant, article) for grant in grants):
        return found
    if len(grants) == 1:
        return grants
    raise invalid("the row's `canonical` cell is gone or changed, so the grant that it corrects cannot be told")


def _has_row(grant: Grant, article: _Article) -> bool:
    return any(restore(row.text("number"), [grant["number"]]) == grant["number"] for row in article.rows)


def _require_own_row(row: SheetRow, article_id: str) -> None:
    written = restore(row.text("article_id"), [article_id])
    if written and written.lstrip("0") != article_id.strip().lstrip("0"):
        raise invalid(f"the row has its `record` but the article_id {written!r}; was it copied from another article?")


def _feedback(article: _Article, labels: list[Label], judged: list[Grant]) -> Feedback | Refusal | None:
    record = article.record
    is_unchanged = {(label.number, label.funder, label.fundref) for label in labels} == {
        (grant["number"], funder and funder["name"], funder and funder["fundref"])
        for grant in judged
        for funder in [grant["funder"]]
    }
    if is_unchanged and (not any(map(_is_marked, article.rows)) or record["coverage"] == "metadata"):
        return None
    absent = tuple(grant["number"] for grant in record["grants"] if grant not in judged)
    # From the content, so that a sheet which is sent again repeats itself.
    digest = hashlib.sha256(orjson.dumps([record["record_id"], *map(label_fields, labels), *absent])).hexdigest()
    truth = Truth(tuple(labels), ignore=absent)
    try:
        return Feedback(SHEET_ID_PREFIX + digest[:32], check_record(as_published(record), truth), truth)
    except Refusal as refusal:
        return refusal


def _is_marked(row: SheetRow) -> bool:
    return row.text("checked").casefold() not in _NOT_A_MARK
