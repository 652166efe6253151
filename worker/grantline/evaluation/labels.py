"""What a person says an article's grants are, in feedback and in labelled sets alike."""

from typing import Any, TypeVar

import msgspec

from grantline.errors import Reason, Refusal
from grantline.grants.text.spelling import letters_and_digits

Shape = TypeVar("Shape")


class Label(msgspec.Struct, frozen=True):
    """One grant that the article has."""

    number: str
    funder: str | None = None
    fundref: str | None = None
    also: tuple[str, ...] = ()  # other spellings of the number
    sentence: str | None = None

    def __post_init__(self) -> None:
        if not letters_and_digits(self.number):
            raise ValueError("the number has no letter or digit")


class Truth(msgspec.Struct, frozen=True):
    """All the grants that the article has."""

    grants: tuple[Label, ...]
    ignore: tuple[str, ...] = ()  # numbers that are neither wanted nor false
    partial: bool = False  # the article may have further grants, so no number is false


def parse_truth(fields: Any) -> Truth:
    if isinstance(fields, dict) and isinstance(fields.get("grants"), list):
        fields = fields | {"grants": [_with_plain_funder(grant) for grant in fields["grants"]]}
    return checked(fields, Truth)


def label_fields(label: Label) -> dict[str, Any]:
    return {name: value for name, value in msgspec.structs.asdict(label).items() if value or name == "funder"}


def checked(fields: Any, shape: type[Shape]) -> Shape:
    """Raises a Refusal that names the wrong field. Null and the empty string stand for absent."""
    try:
        return msgspec.convert(_filled(fields), shape)
    except (msgspec.ValidationError, RecursionError) as error:
        raise invalid(str(error)) from error


def invalid(detail: str) -> Refusal:
    return Refusal(Reason.INVALID_EVENT, detail)


def _filled(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _filled(each) for name, each in value.items() if each not in (None, "")}
    return [_filled(each) for each in value] if isinstance(value, list) else value


def _with_plain_funder(grant: Any) -> Any:
    """A grant that was copied from a record has an object for its funder."""
    if not (isinstance(grant, dict) and isinstance(funder := grant.get("funder"), dict)):
        return grant
    name = funder.get("name") or funder.get("as_written")
    return grant | {"funder": name, "fundref": grant.get("fundref") or funder.get("fundref")}
