"""Identifiers that are never grants, whatever a model makes of the sentence around them."""

import re

from grantline.grants.lexicon import Role, role_of
from grantline.grants.spelling import plain
from grantline.grants.words import ADDRESS, Sentence

_OTHER_IDENTIFIER = re.compile(
    r"""
    (?:NCT|ISRCTN|ACTRN|DRKS|UMIN|IRCT|PACTR|TCTR|CRD4|NTR)\ ?\d{4}.* | (?:CHICTR|CTRI/|RRID).*   # registrations
    | (?:SCR|AB|CVCL)_\w{4,} | (?:GSE|GSM|PRJ[END][A-Z]|[SED]R[RPX]|PXD|RS)\d{5,}                 # resources, data
    | 000[09]-000\d-\d{4}-\d{3}[\dX]                                                              # ORCID
    | 10\.\d{4,5}/.*                                                                              # DOI
    | (?:FP\ ?\d[-/\ ])?(?:19|20)\d\d(?:[-/](?:199|20[0-3])\d)?                                   # a year or two
    | [0-3]?\d\.[01]?\d\.(?:19|20)\d\d                                                            # a date
    | [A-Z]\d\d(?:/[A-Z]\d\d)+                                                                    # kinds of NIH grant
    | H2020 | FP\ ?\d | COVID-19 | SARS-COV-2                                                     # names
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(rf"{ADDRESS}|@[\w.-]+")
_CURRENCY = frozenset("$£€¥") | {"usd", "eur", "gbp", "rmb"}
_US_ADDRESS = re.compile(r"[a-z], [A-Z]{2},? \d{5}(?:-\d{4})?,? (?:US|U\.S|United)")
_ETHICS = frozenset({"ethic", "ethics", "ethical", "irb", "iacuc", "approval", "permit", "permits"})
_YEARS = re.compile(r"(19\d\d|20[0-3]\d)\W(\d\d?)")
_LONGEST_PERIOD = 6
_LOOK_BACK = 5
_CREDITING = frozenset({Role.GRANT, Role.SUPPORT, Role.ORGANIZATION, Role.AGENCY, Role.PROJECT})


def without_addresses(text: str) -> str:
    """Web and mail addresses blanked out, so that offsets still hold."""
    if "://" in text or "www." in text or "@" in text:
        return _ADDRESS.sub(lambda address: "\0" * len(address[0]), text)
    return text


def is_other_identifier(number: str) -> bool:
    return _OTHER_IDENTIFIER.fullmatch(plain(number)) is not None


def is_about_permission(sentence: Sentence) -> bool:
    """An ethics committee grants approval and gives it a number, with no word of money."""
    if Role.PERMISSION not in sentence.roles or Role.GRANT in sentence.roles:
        return False
    folded = {word.folded for word in sentence.words if word.role in (Role.PERMISSION, Role.SUPPORT)}
    speaks_of_money = any(role_of(word) is Role.SUPPORT for word in folded - {"granted", "awarded"})
    return not speaks_of_money and not folded.isdisjoint(_ETHICS)


def is_something_else_here(sentence: Sentence, first_word: int, stop_word: int) -> bool:
    """An amount, a postal code, a period, or what follows a word such as "patent" with no word of credit between."""
    if sentence.term(first_word - 1) in _CURRENCY or _is_postal_code(sentence, first_word, stop_word):
        return True
    if _is_period(sentence, first_word, stop_word):
        return True
    for index in reversed(range(max(0, first_word - _LOOK_BACK), first_word)):
        if sentence.roles[index] is Role.OTHER_ID:
            return sentence.term(index - 1) != Role.PROJECT  # the USDA gives projects an "accession number"
        if sentence.roles[index] in _CREDITING:
            break
    return False


def _is_postal_code(sentence: Sentence, first_word: int, stop_word: int) -> bool:
    """ "Bethesda, MD 20892, USA" has the shape of a Public Health Service number."""
    around = sentence.text[max(0, sentence.starts[first_word] - 8) : sentence.ends[stop_word - 1] + 8]
    return _US_ADDRESS.search(around) is not None


def _is_period(sentence: Sentence, first_word: int, stop_word: int) -> bool:
    """Such as 2016/17 or 2004–9, unless it is labelled as a number."""
    years = _YEARS.fullmatch(sentence.span_text(first_word, stop_word))
    if not years or Role.LABEL in sentence.roles[max(0, first_word - 2) : first_word]:
        return False
    return 0 < int(years[2]) - int(years[1][-len(years[2]) :]) <= _LONGEST_PERIOD
