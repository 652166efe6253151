"""Invents statements from `frames.toml`, so that the rankers meet rare constructions often enough to learn them."""

import random
import re
import string
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from typing import Any

from grantline.article import Article, Block, Zone
from grantline.evaluation.labels import Label, Truth
from grantline.training.grants.corpus.documents import Document

_FOR_EACH_LABELLED_NUMBER = 0.15
_ID_PREFIX = "invented "
_EITHER = re.compile(r"<([^<>]*)>")
_HOSTS = ("University", "College", "Hospital")
_PLAIN_NUMBERS = ("99999", "999999", "9999999", "99999999", "999/99", "9999-99999", "99-99-99999", "AA99-9999")


def invented_documents(documents: Sequence[Document]) -> list[Document]:
    """The funders, numbers and hosts are those of the real documents' labels."""
    labels = [label for document in documents for label in document.truth.grants if _is_plain_name(label.funder)]
    hosts = [label.funder for label in labels if label.funder and any(word in label.funder for word in _HOSTS)]
    if len({label.funder for label in labels}) < 3:
        return []
    groups = tomllib.loads(files(__package__).joinpath("frames.toml").read_text(encoding="utf-8"))["group"]
    chance = random.Random(0)
    chosen = chance.choices(
        groups, [group["share"] for group in groups], k=int(len(labels) * _FOR_EACH_LABELLED_NUMBER)
    )
    return [
        _document(index, group, labels, hosts or ["State University"], chance) for index, group in enumerate(chosen)
    ]


def is_invented(document: Document) -> bool:
    return document.article_id.startswith(_ID_PREFIX)


def _is_plain_name(name: str | None) -> bool:
    return name is not None and name[0].isupper() and not any(mark in name for mark in "(/,")


def _document(
    index: int, group: dict[str, Any], labels: list[Label], hosts: list[str], chance: random.Random
) -> Document:
    frame = _EITHER.sub(lambda found: chance.choice(found[1].split("|")), chance.choice(group["frames"]))
    numbers: dict[str, str] = {}  # by funder
    while len(numbers) < 3:
        label = chance.choice(labels)
        funder = chance.choice(group["funders"]) if "funders" in group else str(label.funder)
        # A number of the funder's own shape would give the answer away.
        numbers[funder] = label.number if chance.random() < 0.5 else _plain_number(chance)
    slots = {
        "H": chance.choice(hosts),
        "P": "".join(f"{letter}." for letter in chance.sample(string.ascii_uppercase, 2)),
    }
    grants = []
    for slot, (funder, number) in zip("abc", numbers.items(), strict=True):
        slots |= {slot.upper(): funder, slot: number}
        if f"{{{slot}}}" in frame:
            grants.append(Label(number, funder))
    zone = Zone(chance.choice(group.get("zones", ["funding", "acknowledgments"])))
    return Document(f"{_ID_PREFIX}{index}", Article("text", [Block(frame.format(**slots), zone)]), Truth(tuple(grants)))


def _plain_number(chance: random.Random) -> str:
    alphabets = {"9": "123456789", "A": string.ascii_uppercase}
    return "".join(chance.choice(alphabets.get(mark, mark)) for mark in chance.choice(_PLAIN_NUMBERS))
