"""Ways to compare numbers that look past their typography.

The loops go by place, since compiled code reads `ord(text[place])` without making a string of the character.
"""

import re
import unicodedata
from typing import Final

from librt.strings import StringWriter

DASHES: Final = "-‐‑‒–—―−﹘﹣－\u00ad"
_TO_HYPHEN: Final = str.maketrans(dict.fromkeys(DASHES, "-"))
_PUNCTUATION: Final = re.compile(r"[\W_]+")
_SPACE_AT_JOINER: Final = re.compile(r" (?:(?=[-/_])|(?<=[-/_] ))")


def plain(number: str) -> str:
    """Upper case, with hyphens for dashes and single spaces."""
    return tidy(number).upper()


def tidy(number: str) -> str:
    """As printed, less what typesetting did to it: odd dashes, wide forms and line breaks."""
    if number.isascii() and " " not in number and number.isprintable():
        return number
    if not number.isascii():
        number = unicodedata.normalize("NFKC", number).translate(_TO_HYPHEN)
    number = " ".join(number.split())
    return _SPACE_AT_JOINER.sub("", number) if any(joiner in number for joiner in "-/_") and " " in number else number


def letters_and_digits(number: str) -> str:
    text = plain(number)
    return text if text.isalnum() else _PUNCTUATION.sub("", text)


def has_digit(text: str) -> bool:
    return any(_is_digit(ord(text[place])) for place in range(len(text)))


def count_digits(text: str) -> int:
    return sum(_is_digit(ord(text[place])) for place in range(len(text)))


def digits_of(text: str) -> str:
    written = StringWriter()
    for place in range(len(text)):
        if _is_digit(ord(text[place])):
            written.append(ord(text[place]))
    return written.getvalue()


def _is_digit(code: int) -> bool:
    return ord("0") <= code <= ord("9") or (code > 127 and chr(code).isdecimal())


def shape(text: str) -> str:
    """'R01-GM12' has the shape 'A99-AA99'."""
    written = StringWriter()
    for place in range(len(text)):
        written.append(_shape_of(ord(text[place])))
    return written.getvalue()


def _shape_of(code: int) -> int:
    if ord("0") <= code <= ord("9"):
        return ord("9")
    if ord("A") <= code <= ord("Z"):
        return ord("A")
    if ord("a") <= code <= ord("z"):
        return ord("a")
    if code == ord("\n"):
        return ord(" ")
    return ord("-") if code > 127 and chr(code) in DASHES else code


def outline(text: str) -> str:
    """'R01-GM12' has the outline 'A9-A9'."""
    return squeezed(shape(text))


def squeezed(text: str, without: str = "") -> str:
    """With each run of one character cut to one, and less the character `without`."""
    written, previous, dropped = StringWriter(), -1, ord(without[0]) if without else -1
    for place in range(len(text)):
        code = ord(text[place])
        if code != previous and code != dropped:
            written.append(code)
            previous = code
    return written.getvalue()
