"""Turns every failure of the library into one of ours: a UsageError if waiting cannot help, else a BrokerError."""

import contextlib
from collections.abc import Iterator

from kafka import errors

from grantline.errors import GrantlineError, UsageError
from grantline.stream.kafka.connection import Connection
from grantline.stream.kafka.ports import BrokerError, OutOfRange, Reassigned

_LOGIN_ERRORS = (
    errors.SaslAuthenticationFailedError,
    errors.UnsupportedSaslMechanismError,
    errors.IllegalSaslStateError,
)
_SETTING_ERRORS = (
    errors.AuthorizationError,
    errors.KafkaConfigurationError,
    errors.InvalidSessionTimeoutError,
    errors.UnsupportedVersionError,
)


@contextlib.contextmanager
def translated(doing: str) -> Iterator[None]:
    try:
        yield
    except (GrantlineError, Reassigned, OutOfRange):
        raise
    except (*_LOGIN_ERRORS, *_SETTING_ERRORS) as error:
        raise UsageError(f"Kafka refused to {doing}: {error}") from error
    except Exception as error:  # the library also lets ValueError, KeyError and RuntimeError out
        cause = "no answer in time" if isinstance(error, errors.KafkaTimeoutError) else repr(error)
        raise BrokerError(f"could not {doing}: {cause}") from error


def explain(cause: Exception, connection: Connection) -> GrantlineError:
    """Why a client could not be opened."""
    where = f"Kafka at {connection.bootstrap}"
    if isinstance(cause, _LOGIN_ERRORS):
        return UsageError(f"{where} refused the login of {connection.sasl_username or 'the token'}: {cause}")
    if is_refusal(cause):
        return UsageError(f"TLS with {where} failed; check the --tls options: {cause}")
    if isinstance(cause, errors.KafkaConfigurationError | TypeError | ValueError):
        return UsageError(f"a client setting is wrong: {cause}")
    is_assumed = connection.protocol == "SASL_SSL" and not connection.security_protocol
    hint = "; a listener without TLS needs --security-protocol SASL_PLAINTEXT" if is_assumed else ""
    return BrokerError(f"cannot reach {where} over {connection.protocol}: {cause}{hint}")


def is_refusal(failure: Exception) -> bool:
    # A TLS error about an early EOF is also what a broker that is stopping causes.
    return isinstance(failure, _LOGIN_ERRORS) or ("[SSL" in str(failure) and "EOF" not in str(failure))
