"""Why the ledger turns a request down."""

from grantline.errors import GrantlineError


class NotFound(GrantlineError):
    """There is no such thing, or it is another publisher's. The two must look alike."""


class Forbidden(GrantlineError):
    """The account's role does not allow it."""


class Conflict(GrantlineError):
    """It was asked of a state that no longer holds."""
