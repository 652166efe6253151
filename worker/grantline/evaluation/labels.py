"""What a person says an article's grants are, in feedback and in labelled sets alike."""

from dataclasses import dataclass
from typing import Any

from grantline.errors import Reason, Refusal
from grantline.grants.spelling import letters_and_digits

_KINDS = {str: "a string", bool: "true or false", list: "a list", dict: "an object"}


@dataclass(frozen=True, slots=True)
class Label:
    number: str
    funder: str | None = None
    fundref: str | None = None
    also: tuple[str, ...] = ()  # other spellings of the number
    sentence: str | None = None


@dataclass(frozen=True, slots=True)
class Truth:
    grants: tuple[Label, ...]
    ignore: tuple[str, ...] = ()  # numbers that are neither wanted nor false
    partial: bool = False  # the article may have further grants, so no number is false


def parse_truth(fields: dict[str, Any]) -> Truth:
    grants = required(fields, "grants", list)
    labels = tuple(_parse_label(grant, f"grants[{index}]") for index, grant in enumerate(grants))
    return Truth(labels, _strings(fields, "ignore"), bool(optional(fields, "partial", bool)))


def label_fields(label: Label) -> dict[str, Any]:
    extras = {"fundref": label.fundref, "also": label.also, "sentence": label.sentence}
    return {"number": label.number, "funder": label.funder} | {name: value for name, value in extras.items() if value}


def required(fields: Any, name: str, kind: type, within: str = "") -> Any:
    value = optional(fields, name, kind, within)
    if value is None or value == "":
        raise invalid(f"{_path(within, name)} is missing")
    return value


def optional(fields: Any, name: str, kind: type, within: str = "") -> Any:
    if not isinstance(fields, dict):
        raise invalid(f"{within or 'the value'} must be an object")
    value = fields.get(name)
    if value is not None and not isinstance(value, kind):
        raise invalid(f"{_path(within, name)} must be {_KINDS[kind]}")
    return value


def invalid(detail: str) -> Refusal:
    return Refusal(Reason.INVALID_EVENT, detail)


def _parse_label(fields: Any, within: str) -> Label:
    number = required(fields, "number", str, within)
    if not letters_and_digits(number):
        raise invalid(f"{within}.number has no letter or digit")
    fundref = optional(fields, "fundref", str, within)
    if isinstance(funder := fields.get("funder"), dict):  # copied from a record
        name, as_written, funder_id = (
            optional(funder, part, str, f"{within}.funder") for part in ("name", "as_written", "fundref")
        )
        funder, fundref = name or as_written, fundref or funder_id
    else:
        funder = optional(fields, "funder", str, within)
    sentence = optional(fields, "sentence", str, within)
    return Label(number, funder or None, fundref or None, _strings(fields, "also", within), sentence or None)


def _strings(fields: dict[str, Any], name: str, within: str = "") -> tuple[str, ...]:
    values = tuple(optional(fields, name, list, within) or ())
    if not all(isinstance(value, str) for value in values):
        raise invalid(f"{_path(within, name)} must be a list of strings")
    return values


def _path(within: str, name: str) -> str:
    return f"{within}.{name}" if within else name
