"""Ways to compare numbers that look past their typography."""

import re
import unicodedata

DASHES = "-‐‑‒–—―−﹘﹣－\u00ad"
_TO_HYPHEN = str.maketrans(dict.fromkeys(DASHES, "-"))
_PUNCTUATION = re.compile(r"[\W_]+")
_SPACE_AT_JOINER = re.compile(r" (?:(?=[-/_])|(?<=[-/_] ))")
# Deleting is much faster than `sub` with a template, which runs Python code for each match.
REPEATED = re.compile(r"(.)(?=\1)")
_SHAPES = str.maketrans(
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz\n" + DASHES,
    "9" * 10 + "A" * 26 + "a" * 26 + " " + "-" * len(DASHES),
)


def plain(number: str) -> str:
    """Upper case, with hyphens for dashes and single spaces."""
    return tidy(number).upper()


def tidy(number: str) -> str:
    """As printed, less what typesetting did to it: odd dashes, wide forms and line breaks."""
    if number.isascii() and " " not in number and number.isprintable():
        return number
    return _SPACE_AT_JOINER.sub("", " ".join(unicodedata.normalize("NFKC", number).translate(_TO_HYPHEN).split()))


def letters_and_digits(number: str) -> str:
    return _PUNCTUATION.sub("", plain(number))


def shape(text: str) -> str:
    """'R01-GM12' has the shape 'A99-AA99'."""
    return text.translate(_SHAPES)


def outline(text: str) -> str:
    """The shape with its runs cut to one character: 'R01-GM12' is 'A9-A9'."""
    return REPEATED.sub("", shape(text))
