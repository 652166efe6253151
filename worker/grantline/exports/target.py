"""What an export consists of, and which grants a deposit may carry."""

from collections.abc import Callable
from typing import NamedTuple

from grantline.records import Funder, Grant, Record


class Target(NamedTuple):
    start: str
    render: Callable[[Record], str]
    end: str
    # A deposit is loaded unseen, so it carries only what `deposited` lets through.
    is_deposit: bool


def deposited(record: Record) -> list[tuple[Grant, Funder]]:
    return [(grant, grant["funder"]) for grant in record["grants"] if grant["status"] == "accepted" and grant["funder"]]


def held_back(record: Record) -> int:
    return len(record["grants"]) - len(deposited(record))
