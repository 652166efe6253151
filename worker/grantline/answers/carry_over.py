"""Whether a verdict on one record of an article also holds for another."""

import msgspec

from grantline.records import Record, as_published


def same_content(judged: Record, record: Record) -> bool:
    checksum = record["content_sha256"]
    return judged["record_id"] == record["record_id"] or (bool(checksum) and judged.get("content_sha256") == checksum)


def same_funding(judged: Record, record: Record) -> bool:
    """A record without `statements` does not show all its passages, so it cannot prove them unchanged."""
    if same_content(judged, record):
        return True
    is_shown = _is_whole(judged) and "statements" in judged and "statements" in record
    return is_shown and _passages(judged) == _passages(record) and _tags(judged) == _tags(record)


def same_accessions(judged: Record, record: Record) -> bool:
    return same_content(judged, record) or (_is_whole(judged) and _accessions(judged) == _accessions(record))


def for_file(answer: Record, untagged: Record, checksum: str) -> Record | None:
    """As much of an answer as holds for a file to be tagged, of which `untagged` is the record without its tags.

    Nothing holds if the funding passages differ. What only another file's tags said may have been taken out since.
    """
    if answer["content_sha256"] == checksum:
        return answer
    if "statements" not in answer or _statements(answer) != _statements(untagged):
        return None
    tagged = {each["name"] for each in as_published(answer)["funders"] if not each.get("evidence")}
    return {
        **answer,
        "grants": [grant for grant in answer["grants"] if grant["evidence"] or grant["found_in"] == "text"],
        "funders": [each for each in answer["funders"] if each.get("evidence") or each["name"] not in tagged],
    }


def _is_whole(judged: Record) -> bool:
    """Feedback needs to repeat only a part of the record."""
    try:
        msgspec.convert(judged, Record)
    except msgspec.ValidationError:
        return False
    return True


def _statements(record: Record) -> set[str]:
    return {_spaced(statement["text"]) for statement in record["statements"]}


def _passages(record: Record) -> set[str]:
    """The statements are bounded in size, so a finding may rest on a sentence outside them."""
    statements = _statements(record)
    places = [grant["evidence"] for grant in record["grants"]] + [each.get("evidence") for each in record["funders"]]
    sentences = {_spaced(place["sentence"]) for place in places if place}
    return statements | {sentence for sentence in sentences if not any(sentence in text for text in statements)}


def _tags(record: Record) -> set[tuple[str | None, str | None]]:
    """What only the publisher's markup says, which no passage shows."""
    grants = [grant for grant in record["grants"] if not grant["evidence"]]
    awards = {(grant["number"], grant["funder"] and grant["funder"]["as_written"]) for grant in grants}
    return {*awards, *((None, each["as_written"]) for each in record["funders"] if not each.get("evidence"))}


def _accessions(record: Record) -> set[str]:
    return {_spaced(databank["evidence"]["sentence"]) for databank in record["databanks"]}


def _spaced(text: str) -> str:
    return " ".join(text.split())
