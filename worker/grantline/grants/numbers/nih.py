"""Public Health Service numbers: the six parts of the paper's Table 1, however they are spelt."""

import re
from typing import Final

from grantline.grants.numbers.institutes import INSTITUTES
from grantline.grants.text.spelling import plain
from grantline.records import NihParts

# Matched against upper case with every separator made one space. Typists put O for 0 and I for 1 anywhere.
_NUMBER: Final = re.compile(
    r"""
    (?!NIHR|CIHR)  # not the heart institute's code HR
    (?:(?:NIH|PHS|USPHS)\ ?)?
    (?:(?P<type>[1-9I])\ ?)??
    (?:(?P<activity>
        [A-Z]\ ?(?:[0-9O]\ ?[0-9OIL] | [A-Z]\ ?[0-9] | [0-9][A-Z]) | Z\ ?I[A-Z] | [DKTU][A-Z]I | [A-Z][1-9I]
    )\ ?)?
    (?P<institute>[A-Z]{2})\ ?
    (?P<serial>
        [0-9O]{5,6}(?=\d\d(?!\d)|\D|$) | (?:O\ \d{4,5} | \d{2,3}\ \d{3} | \d{3,4})(?!\d)
    )
    (?:\ ?(?P<year>[0-9O]\d|(?<=\ )\d))?
    (?:\ ?(?P<suffix>(?:[ASX]\d{0,2}){1,2}|(?<=\ )0\d))?
    """,
    re.VERBOSE,
)
_SEPARATORS: Final = re.compile(r"[\W_]+")
_SERIAL_DIGITS: Final = 6


def parse_nih(number: str) -> NihParts | None:
    """The parts of a number that has the format. Other funders use such shapes too, so this proves no funder."""
    text = plain(number)
    found = _NUMBER.fullmatch(text if text.isalnum() else _SEPARATORS.sub(" ", text).strip())
    if not found or found["institute"] not in INSTITUTES:
        return None
    return {
        "application_type": found["type"] and found["type"].replace("I", "1"),
        "activity": found["activity"] and _mend_activity(found["activity"].replace(" ", "")),
        "institute": found["institute"],
        "serial": found["serial"].replace("O", "0").replace(" ", ""),
        "year": found["year"] and found["year"].replace("O", "0"),
        "suffix": found["suffix"],
    }


def nih_project(parts: NihParts) -> str:
    return parts["institute"] + parts["serial"].zfill(_SERIAL_DIGITS)


def canonical_nih(parts: NihParts) -> str:
    """MEDLINE's usual spelling. A missing activity code is never invented."""
    project = nih_project(parts)
    return f"{parts['activity']} {project}" if parts["activity"] else project


def is_unmistakable(parts: NihParts) -> bool:
    return parts["activity"] is not None and len(parts["serial"]) >= _SERIAL_DIGITS - 1


def _mend_activity(code: str) -> str:
    if len(code) == 2:  # "K4" for K04
        code = f"{code[0]}0{code[1]}"
    if code.startswith("ZI"):
        return code
    return code[0] + code[1].replace("O", "0") + code[2].replace("O", "0").replace("I", "1").replace("L", "1")
