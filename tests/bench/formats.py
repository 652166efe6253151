"""What a web page and a PDF cost, each against the least that any reader of its format must do."""

import base64
import time
from collections.abc import Callable

import orjson
import pypdfium2
from selectolax.lexbor import LexborHTMLParser

from grantline.errors import Refusal
from grantline.events import parse_event
from grantline.loading import load_pipeline
from grantline.pipeline import Settings
from grantline.readers import read_preview
from tests.bench.figures import Cost
from tests.bench.rivals import cpu_seconds
from tests.bench.sample import Message, Sample
from tests.bench.sizes import helpers_cpu


def _html_text(event: bytes) -> str:
    return LexborHTMLParser(_content(event)).text()


def _pdf_text(event: bytes) -> list[str]:
    with pypdfium2.PdfDocument(_content(event)) as document:
        return [page.get_textpage().get_text_range() for page in document]


YARDSTICKS: dict[str, Callable[[bytes], object]] = {"html": _html_text, "pdf": _pdf_text}
TARGETS = {"html": 2.5, "pdf": 2.0}


def costs_by_format(sample: Sample) -> dict[str, Cost]:
    """From the event's bytes to the record's. Each format's first article loads its reader, and does not count."""
    pipeline = load_pipeline(None, None, Settings())
    costs: dict[str, Cost] = {}
    for message in sample.warm_up:
        pipeline.process(parse_event(message.value))
    for message in sample.measured:
        if (kind := _format_of(message)) not in YARDSTICKS:
            continue
        started = time.process_time() + helpers_cpu()
        record = pipeline.process(parse_event(message.value)).record
        orjson.dumps(record)
        seconds = time.process_time() + helpers_cpu() - started
        if record:
            least = cpu_seconds(YARDSTICKS[kind], [message.value])
            if kind in costs:
                costs[kind].add(1, seconds, least)
            costs.setdefault(kind, Cost())
    return {kind: cost for kind, cost in costs.items() if cost.articles}


def _format_of(message: Message) -> str | None:
    try:
        return read_preview(_content(message.value)).format
    except Refusal:
        return None


def _content(event: bytes) -> bytes:
    fields = orjson.loads(event)
    return fields["content"].encode() if "content" in fields else base64.b64decode(fields["content_base64"])
