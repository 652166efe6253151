"""What a person says an article's grants are, in feedback and in labelled sets alike."""

from typing import Any, Literal, TypeVar

import msgspec

from grantline.errors import Reason, Refusal
from grantline.grants.text.spelling import letters_and_digits

Shape = TypeVar("Shape")


class RecipientLabel(msgspec.Struct, frozen=True, omit_defaults=True):
    """A person who holds an award. A plain string in its place is the surname."""

    surname: str | None = None
    given_names: str | None = None
    orcid: str | None = None
    as_written: str | None = None

    def __post_init__(self) -> None:
        if not (self.surname or self.as_written):
            raise ValueError("a recipient needs a surname")


Recipients = tuple[str | RecipientLabel, ...]


class FunderLabel(msgspec.Struct, frozen=True, omit_defaults=True):
    """A funder without a number of its own: credited alone, or the co-funder of an award."""

    name: str | None = None
    fundref: str | None = None
    ror: str | None = None
    recipients: Recipients | None = None
    sentence: str | None = None
    fundrefs: tuple[str, ...] | None = None  # in labelled sets: every id that would be right, which may be none
    unregistered: bool = False  # whatever its name suggests, it has no id

    def __post_init__(self) -> None:
        if not (self.name or self.fundref or self.ror or self.fundrefs):
            raise ValueError("a funder needs a name or an id")


class DatabankLabel(msgspec.Struct, frozen=True, omit_defaults=True):
    """An accession of the article's own data or trial."""

    name: str
    accession: str
    sentence: str | None = None


class Label(msgspec.Struct, frozen=True, omit_defaults=True):
    """One grant that the article has."""

    number: str
    funder: str | None = None
    fundref: str | None = None
    also: tuple[str, ...] = ()  # other spellings of the number
    sentence: str | None = None
    ror: str | None = None
    unregistered: bool = False  # whatever its name suggests, the funder has no id
    # None leaves each of these unjudged.
    fundrefs: tuple[str, ...] | None = None  # in labelled sets: every id that would be right, which may be none
    co_funders: tuple[FunderLabel, ...] | None = None
    programme: str | Literal[False] | None = None  # False: it has none
    recipients: Recipients | None = None

    def __post_init__(self) -> None:
        if not letters_and_digits(self.number):
            raise ValueError("the number has no letter or digit")

    @property
    def named_funder(self) -> FunderLabel | None:
        if not (self.funder or self.fundref or self.ror):
            return None
        return FunderLabel(self.funder, self.fundref, self.ror, unregistered=self.unregistered)


class Truth(msgspec.Struct, frozen=True, omit_defaults=True):
    """All the grants that the article has, and whatever else the person judged."""

    grants: tuple[Label, ...]
    ignore: tuple[str, ...] = ()  # numbers that are neither wanted nor false
    partial: bool = False  # the article may have further grants, so no number is false
    # None leaves each of these unjudged. A list is the whole right list.
    funders: tuple[FunderLabel, ...] | None = None
    databanks: tuple[DatabankLabel, ...] | None = None
    no_funding: bool | None = None
    categories: tuple[str, ...] | None = None  # those that triage should select
    maybe: tuple[str, ...] = ()  # funders that are neither wanted nor false

    def __post_init__(self) -> None:
        if self.no_funding and (self.grants or self.funders):
            raise ValueError("an article with no_funding can have neither grants nor funders")

    @property
    def judges_funding(self) -> bool:
        """False for a verdict on triage alone, and for one that only takes back another."""
        others = (self.funders, self.databanks, self.no_funding)
        return bool(self.grants) or not self.partial or any(part is not None for part in others)


SAYS_NOTHING = Truth((), partial=True)


def parse_truth(fields: Any) -> Truth:
    if isinstance(fields, dict):
        if isinstance(fields.get("grants"), list):
            fields = fields | {"grants": [_with_plain_funder(grant) for grant in fields["grants"]]}
        if isinstance(fields.get("funders"), list):
            fields = fields | {"funders": [_with_name(funder) for funder in fields["funders"]]}
    return checked(fields, Truth)


def label_fields(label: Label) -> dict[str, Any]:
    fields: dict[str, Any] = msgspec.to_builtins(label)
    return {"number": label.number, "funder": label.funder} | fields


def truth_fields(truth: Truth) -> dict[str, Any]:
    """What `parse_truth` reads back as the same."""
    fields: dict[str, Any] = msgspec.to_builtins(truth)
    return fields | {"grants": [label_fields(label) for label in truth.grants]}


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
    return grant | {"funder": name} | {each: grant.get(each) or funder.get(each) for each in ("fundref", "ror")}


def _with_name(funder: Any) -> Any:
    """A funder may be its name alone, or have it under `funder` as a grant does."""
    if isinstance(funder, dict):
        return {"name": funder.get("funder")} | funder
    return {"name": funder} if isinstance(funder, str) else funder
