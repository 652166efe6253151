"""What Grantline is held against. Each starts from the event's bytes, as Grantline does."""

import io
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib.util import find_spec

import orjson
from lxml import etree

from grantline.cli.display.progress import notice

Work = Callable[[bytes], object]

_PARSER = etree.XMLParser(resolve_entities=False)
_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-Z])")


def cpu_seconds(work: Work, events: Iterable[bytes]) -> float:
    started = time.process_time()
    for event in events:
        work(event)
    return time.process_time() - started


def yardstick(event: bytes) -> etree._Element:
    return etree.fromstring(_content(event), _PARSER)


def rivals(training: Iterable[bytes]) -> dict[str, Work]:
    found = {"scikit-learn BernoulliNB over every sentence": _bernoulli(training)}
    if find_spec("pubmed_parser"):
        found["pubmed_parser, metadata and paragraphs"] = _pubmed_parser()
    else:
        notice("pubmed_parser is left out, because it is not installed; the `bench` extra has it.")
    return found


def _pubmed_parser() -> Work:
    import pubmed_parser

    def read(event: bytes) -> None:
        content = _content(event)
        with suppress(AttributeError, KeyError, TypeError):  # It fails on some front matter, and then costs less.
            pubmed_parser.parse_pubmed_xml(io.BytesIO(content))
        pubmed_parser.parse_pubmed_paragraph(io.BytesIO(content), all_paragraph=True)

    return read


def _bernoulli(training: Iterable[bytes]) -> Work:
    """Its cost does not depend on what it has learnt, so any labels will do."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import BernoulliNB

    examples = ["Funded by a grant.", "Cells grew.", *(text for event in training for text in _sentences(event))]
    words = CountVectorizer(binary=True)
    classifier = BernoulliNB().fit(words.fit_transform(examples), ["grant" in text for text in examples])
    return lambda event: classifier.predict_proba(words.transform(_sentences(event) or [""]))


def _sentences(event: bytes) -> list[str]:
    paragraphs = yardstick(event).iter("{*}p")
    texts = (etree.tostring(each, method="text", encoding="unicode", with_tail=False) for each in paragraphs)
    return [sentence for text in texts for sentence in _SENTENCE_END.split(text)]


def _content(event: bytes) -> bytes:
    content: str = orjson.loads(event)["content"]
    return content.encode()
