"""A curator's categories and their concepts, from a TOML file."""

import math
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from grantline.errors import UsageError

BUILT_IN = {path.stem: path for path in Path(__file__).with_name("profiles").glob("*.toml")}


@dataclass(frozen=True)
class CategoryProfile:
    """The concepts that a curator names for one category."""

    utility: float | None = None
    required: tuple[str, ...] = ()
    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()
    positive_dictionaries: tuple[str, ...] = ()


def read_profile(source: str) -> dict[str, CategoryProfile]:
    """`source` is the name of a built-in profile or the path of a file."""
    try:
        tables = tomllib.loads(BUILT_IN.get(source, Path(source)).read_text("utf-8-sig"))
        if not tables:
            raise ValueError("it has no category")
        return {name: _category(name, table) for name, table in tables.items()}
    except OSError as error:
        known = ", ".join(BUILT_IN)
        raise UsageError(f"cannot read the profile {source}: {error.strerror} (built in: {known})") from error
    except ValueError as error:
        raise UsageError(f"the profile {source} is not valid: {error}") from error


def checked_utility(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError(f"a utility must be a number above zero, not {value!r}")
    return float(value)


def _category(name: str, table: Any) -> CategoryProfile:
    if not isinstance(table, dict):
        raise ValueError(f"{name!r} must stand under a category's heading, such as [Tumor]")
    known = [field.name for field in fields(CategoryProfile)]
    settings: dict[str, Any] = {}
    for key, value in table.items():
        if key not in known:
            raise ValueError(f"[{name}] has the unknown key {key!r}; the keys are {', '.join(known)}")
        terms = value if isinstance(value, list) else [value]
        if key != "utility" and not all(isinstance(term, str) for term in terms):
            raise ValueError(f"{key} in [{name}] must be a list of quoted names")
        settings[key] = checked_utility(value) if key == "utility" else tuple(terms)
    return CategoryProfile(**settings)
