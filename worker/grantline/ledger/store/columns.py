"""Column types that hold any text alike in SQLite and PostgreSQL."""

import hashlib
import re
from datetime import UTC, datetime
from typing import Any

import orjson
import sqlalchemy as sql
from sqlalchemy import Dialect, TypeDecorator

_ESCAPE = re.compile(r"\\[\\0]")
_LAST_MS = 253_402_300_799_000  # the end of the year 9999

# SQLite numbers rows by itself only in a column that is called INTEGER.
Serial = sql.BigInteger().with_variant(sql.Integer(), "sqlite")


class AnyText(TypeDecorator[str]):
    """Escapes the NUL character, which PostgreSQL's text cannot hold."""

    impl = sql.Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\\", "\\\\").replace("\0", "\\0")

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _ESCAPE.sub(lambda found: "\0" if found[0] == "\\0" else "\\", value)


class Digest(TypeDecorator[str]):
    """Is written and compared as text, and stores its hash, since an index cannot hold text of any length."""

    impl = sql.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> bytes | None:
        return None if value is None else hashlib.sha256(value.encode()).digest()[:16]


class Json(TypeDecorator[Any]):
    """JSON as text. PostgreSQL's own types refuse a NUL in a string."""

    impl = sql.Text
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> str | None:
        return None if value is None else orjson.dumps(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else orjson.loads(value)


class Moment(TypeDecorator[datetime]):
    """A time in UTC, stored as Kafka stores it: in milliseconds since 1970."""

    impl = sql.BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else round(value.timestamp() * 1000)

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else moment(value)


def moment(milliseconds: int) -> datetime:
    """A producer may stamp a message with any number."""
    return datetime.fromtimestamp(min(max(milliseconds, 0), _LAST_MS) / 1000, UTC)


def now() -> datetime:
    return moment(int(datetime.now(UTC).timestamp() * 1000))
