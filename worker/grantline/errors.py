"""Errors, sorted by whose fault they are: the input's, the surroundings', the operator's or the model file's."""

import traceback
from enum import StrEnum
from pathlib import Path


class GrantlineError(Exception):
    """A failure with a known cause. Its message is fit to show to a user as it is."""


class Reason(StrEnum):
    """Why an event was refused. A closed set, because it labels metrics and dead letters."""

    INVALID_EVENT = "invalid_event"
    EMPTY_CONTENT = "empty_content"
    BAD_CONTENT_PATH = "bad_content_path"
    BAD_ENCODING = "bad_encoding"
    UNSUPPORTED_FORMAT = "unsupported_format"
    MALFORMED = "malformed"
    SCANNED_PDF = "scanned_pdf"
    ENCRYPTED = "encrypted"
    OVER_LIMIT = "over_limit"
    RECORD_TOO_LARGE = "record_too_large"
    CRASHED_WORKER = "crashed_worker"
    INTERNAL_ERROR = "internal_error"


class Refusal(GrantlineError):
    """The input is at fault, so trying it again cannot help."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"


def internal_error(error: Exception) -> Refusal:
    """Our own fault on one article, which must not cost the others."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    fault = f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"
    return Refusal(Reason.INTERNAL_ERROR, f"{fault}; this is a fault in Grantline, not in the article")


class Unavailable(GrantlineError):
    """The surroundings are at fault (a mount, a broker), so the same input may pass later."""


class UsageError(GrantlineError):
    """A setting or an argument is wrong."""


class ModelError(GrantlineError):
    """A model file is missing, damaged or made for another version."""
