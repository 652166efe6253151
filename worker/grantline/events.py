"""The article event: a Kafka message or a line of JSON, checked. Its JSON Schema is in schemas/."""

import json
import math
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any, TypeVar

import msgspec
import orjson
import pybase64

from grantline.errors import Reason, Refusal

# Ids become Kafka keys, and labels are copied to the record; neither may make it too large to send.
MAX_LABEL_CHARACTERS = 1024

T = TypeVar("T")

_CONTENT_FIELDS = ("content", "content_base64", "content_path")
_JSON_TYPES = {
    bool: "true or false",
    int: "a number",
    float: "a fractional or very large number",
    str: "a string",
    list: "an array",
    dict: "an object",
    type(None): "null",
}


@dataclass(frozen=True, slots=True)
class Event:
    """A request to read one article, or with `deleted` to withdraw it."""

    article_id: str
    # A str is already decoded, so whatever encoding it declares no longer applies.
    content: str | bytes | None = None
    content_path: str | None = None
    format: str | None = None
    title: str | None = None
    abstract: str | None = None
    mesh: tuple[str, ...] = ()
    publisher: str | None = None
    revision: str | int | None = None
    deleted: bool = False


def parse_event(value: bytes | None, key: bytes | None = None) -> Event:
    """Reads a message, or raises a Refusal that says what is wrong with it."""
    if not value or value.isspace():
        raise _invalid('the message is empty; to withdraw an article, send its id with "deleted": true')
    try:
        fields = msgspec.json.decode(value)  # It is quicker than orjson on long strings, but says less of a fault.
    except (ValueError, RecursionError):
        if _is_document(value):
            return Event(_id_from_key(key), content=value)
        fields = _load_resaved(value)
    if not isinstance(fields, dict):
        raise _invalid(f"an event is a JSON object, not {_JSON_TYPES[type(fields)]}")
    return _check(fields)


def encode_event(event: Event) -> bytes:
    """The message that `parse_event` reads back as the same event."""
    fields = {name: value for name, value in asdict(event).items() if value not in (None, ())}
    if not event.deleted:
        del fields["deleted"]
    if isinstance(event.content, bytes):
        fields["content_base64"] = pybase64.b64encode_as_string(fields.pop("content"))
    return orjson.dumps(fields)


def _invalid(detail: str) -> Refusal:
    return Refusal(Reason.INVALID_EVENT, detail)


def _is_document(value: bytes) -> bool:
    start = value[:1024].decode(json.detect_encoding(value), errors="replace").lstrip()
    return start.startswith(("<", "PK\x03\x04")) or ("%PDF-" in start and not start.startswith(("{", "[")))


def _id_from_key(key: bytes | None) -> str:
    try:
        article_id = (key or b"").decode()
    except UnicodeDecodeError as error:
        raise _invalid("the key of a bare document is its article id, and must be UTF-8") from error
    if not article_id.strip():
        raise _invalid("this is a bare document, not JSON, and it has no message key to serve as its article id")
    return _short("the key", article_id)


def _load_resaved(value: bytes) -> Any:
    """JSON with a byte order mark, or in UTF-16 or UTF-32."""
    try:
        return orjson.loads(value.decode(json.detect_encoding(value)))
    except UnicodeDecodeError as error:
        raise Refusal(
            Reason.BAD_ENCODING,
            f"the event is not {error.encoding.upper()} (byte 0x{error.object[error.start]:02X} at offset "
            f"{error.start}); if it was saved as Windows-1252 or the like, save it as UTF-8",
        ) from error
    except orjson.JSONDecodeError as error:
        raise _invalid(f"not valid JSON at character {error.pos + 1}: {error.msg}") from error


def _check(fields: dict[str, Any]) -> Event:
    article_id = _field(fields, "article_id", str, int)
    if article_id is None or not str(article_id).strip():
        raise _invalid('"article_id" is missing or blank')
    deleted = _field(fields, "deleted", bool) or False
    content, content_path = (None, None) if deleted else _content(fields)
    event = Event(
        article_id=_short('"article_id"', str(article_id)),
        content=content,
        content_path=content_path,
        format=_short('"format"', _field(fields, "format", str)) or None,
        title=_field(fields, "title", str),
        abstract=_field(fields, "abstract", str),
        mesh=tuple(_field(fields, "mesh", list) or ()),
        publisher=_short('"publisher"', _field(fields, "publisher", str)),
        revision=_short('"revision"', _field(fields, "revision", str, int)),
        deleted=deleted,
    )
    if not all(isinstance(term, str) for term in event.mesh):
        raise _invalid('"mesh" must hold only strings')
    if not (deleted or content or content_path or event.title or event.abstract or event.mesh):
        raise _invalid(
            'nothing to read: give "content", "content_base64" or "content_path", or "title", "abstract" or "mesh"'
        )
    return event


def _field(fields: dict[str, Any], name: str, *types: type) -> Any:
    """An optional field of one of these types. Null stands for absent."""
    value = fields.get(name)
    if value is None:
        return None
    # Data frames write 2 as 2.0. Beyond 2**53 the digits are no longer those that were sent.
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is int and not -(2**63) <= value < 2**64:  # A record could not hold it.
        value = math.inf
    if type(value) not in types:
        wanted = " or ".join("a whole number" if kind is int else _JSON_TYPES[kind] for kind in types)
        raise _invalid(f'"{name}" must be {wanted}, not {_JSON_TYPES[type(value)]}')
    return value


def _short(name: str, value: T) -> T:
    if isinstance(value, str) and len(value) > MAX_LABEL_CHARACTERS:
        raise _invalid(f"{name} has {len(value):,} characters; the limit is {MAX_LABEL_CHARACTERS:,}")
    return value


def _content(fields: dict[str, Any]) -> tuple[str | bytes | None, str | None]:
    given = [name for name in _CONTENT_FIELDS if _field(fields, name, str) is not None]
    filled = [name for name in given if fields[name]]
    if len(filled) > 1:
        raise _invalid(f'"{filled[0]}" and "{filled[1]}" are both given; give one')
    if given and not filled:
        raise Refusal(Reason.EMPTY_CONTENT, f'"{given[0]}" is empty')
    if filled == ["content_base64"]:
        return _decode_base64(fields["content_base64"]), None
    return fields.get("content") or None, fields.get("content_path") or None


def _decode_base64(encoded: str) -> bytes:
    """Takes line breaks, the URL-safe alphabet and missing padding, but drops no other character in silence."""
    try:
        with suppress(ValueError):
            return pybase64.b64decode(encoded, validate=True)  # Tidying would cost ten times as much.
        letters = encoded.encode("ascii").translate(bytes.maketrans(b"-_", b"+/"), delete=b" \t\r\n").rstrip(b"=")
        content = pybase64.b64decode(letters + b"=" * (-len(letters) % 4), validate=True)
    except ValueError as error:
        raise _invalid(f'"content_base64" is not base64 ({error}); text goes in "content"') from error
    if not content:
        raise Refusal(Reason.EMPTY_CONTENT, '"content_base64" is empty')
    return content
