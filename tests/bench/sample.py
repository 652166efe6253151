"""The articles of a run, as the messages that a publisher would send."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

import click
from lxml import etree

from grantline.cli.display.progress import notice
from grantline.errors import Refusal
from grantline.events import Event, encode_event
from grantline.sources import read_events, read_paths
from tests.bench.rivals import yardstick

# They pay for what a process does once, such as compiling patterns, and count in no cost.
WARM_UP_ARTICLES = 10

T = TypeVar("T")


class Message(NamedTuple):
    key: bytes
    value: bytes


class Sample(NamedTuple):
    warm_up: list[Message]
    measured: list[Message]

    @property
    def whole(self) -> list[Message]:
        return self.warm_up + self.measured


def articles_in(path: Path) -> Iterator[Event]:
    """From a folder of articles or a file of events. Each id comes once."""
    seen = set()
    for origin, event in read_paths([path], notify=notice) if path.is_dir() else read_events(path, notify=notice):
        if isinstance(event, Refusal):
            notice(f"{origin}: left out: {event}")
        elif event.content is not None and event.article_id not in seen:
            seen.add(event.article_id)
            yield event


def load_sample(path: Path, limit: int | None) -> Sample:
    messages = [_message(event) for event in islice(articles_in(path), limit)]
    if len(messages) < 2 * WARM_UP_ARTICLES:
        raise click.UsageError(f"{2 * WARM_UP_ARTICLES} articles are needed; {path} gave {len(messages)}")
    return Sample(messages[:WARM_UP_ARTICLES], messages[WARM_UP_ARTICLES:])


def only_xml(sample: Sample) -> Sample:
    """The yardstick says nothing of a PDF."""
    messages = list(filter(is_xml, sample.whole))
    if len(messages) < 2 * WARM_UP_ARTICLES:
        raise click.UsageError(
            f"{2 * WARM_UP_ARTICLES} articles of well-formed UTF-8 XML are needed, and there are {len(messages)}; "
            "`--part sizes` takes any format"
        )
    return Sample(messages[:WARM_UP_ARTICLES], messages[WARM_UP_ARTICLES:])


def is_xml(message: Message) -> bool:
    try:
        yardstick(message.value)
    except (KeyError, etree.XMLSyntaxError):
        return False
    return True


def write_events(path: Path, messages: Sequence[Message]) -> Path:
    with path.open("wb") as file:
        file.writelines(message.value + b"\n" for message in messages)
    return path


def chunks(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _message(event: Event) -> Message:
    if isinstance(event.content, bytes) and not event.content.startswith((b"%PDF-", b"PK")):
        with suppress(UnicodeDecodeError):
            event = dataclasses.replace(event, content=event.content.decode())
    return Message(event.article_id.encode(), encode_event(event))
