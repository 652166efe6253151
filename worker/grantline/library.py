"""Grantline as a library. docs/library.md describes it."""

from functools import cache
from os import PathLike
from pathlib import Path

from grantline.errors import UsageError
from grantline.events import Event
from grantline.grants.numbers.finding import Method
from grantline.loading import load_funders, load_pipeline
from grantline.pipeline import Settings
from grantline.records import Record
from grantline.standing import UNNAMED

StrPath = str | PathLike[str]


class Extractor:
    """Models and settings, loaded once. Safe to share between threads."""

    def __init__(
        self,
        model: StrPath | None = None,
        *,
        triage_model: StrPath | None = None,
        funders: StrPath | None = None,
        method: str = "trees",
        accept_threshold: float | None = None,
    ) -> None:
        if method not in tuple(Method):
            raise UsageError(f"the method must be one of {', '.join(Method)}, not {method!r}")
        if accept_threshold is not None and not 0 <= accept_threshold <= 1:
            raise UsageError(f"accept_threshold must lie between 0 and 1, not {accept_threshold!r}")
        own_funders = load_funders(Path(funders)) if funders else None
        settings = Settings(method=Method(method), accept_threshold=accept_threshold, funders=own_funders)
        self._pipeline = load_pipeline(
            Path(model) if model else None, Path(triage_model) if triage_model else None, settings
        )

    def extract(self, content: str | bytes, *, article_id: str = UNNAMED, format: str | None = None) -> Record:
        """The record of one article, given its text or its bytes. Raises a Refusal if it cannot be read."""
        if not isinstance(content, str | bytes):
            raise TypeError(f"pass the article itself, such as path.read_bytes(), not a {type(content).__name__}")
        return self._pipeline.process(Event(article_id, content, format=format)).require_record()


def extract(content: str | bytes, *, article_id: str = UNNAMED, format: str | None = None) -> Record:
    """`Extractor.extract` with the default model."""
    return _default_extractor().extract(content, article_id=article_id, format=format)


@cache
def _default_extractor() -> Extractor:
    return Extractor()
