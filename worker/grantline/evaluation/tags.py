"""Agreement between the text and the publisher's own tags, which needs no human."""

from collections import Counter

from grantline.records import Record

FOUND_IN = ("both", "tags", "text")


def tag_agreement(record: Record) -> Counter[str]:
    """The grants by where they were found. An article without a tagged award says nothing either way."""
    places = Counter[str](grant["found_in"] for grant in record["grants"])
    return places if places["both"] or places["tags"] else Counter()
