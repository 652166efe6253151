"""When two spellings are one award."""

from grantline.grants.formats import formats_of
from grantline.grants.nih import parse_nih
from grantline.grants.spelling import letters_and_digits


def award_key(number: str) -> str:
    """Equal for spellings of one award, as far as can be told without knowing the funder."""
    if (parts := parse_nih(number)) and len(parts["serial"]) > 3:
        return parts["institute"] + parts["serial"].zfill(6)
    certain = (fit.canonical for fit in formats_of(number) if fit.unmistakable)
    return letters_and_digits(next(certain, number))
