"""Identifiers that are never grants, whatever a model makes of the sentence around them."""

import re

from grantline.grants.lexicon import Role
from grantline.grants.spelling import plain
from grantline.grants.words import Sentence

_OTHER_IDENTIFIER = re.compile(
    r"""
    (?:NCT|ISRCTN|ACTRN|DRKS|UMIN|IRCT|PACTR|TCTR|CRD4|NTR)\ ?\d{4}.* | (?:CHICTR|CTRI/|RRID).*   # registrations
    | (?:SCR|AB|CVCL)_\w{4,} | (?:GSE|GSM|PRJ[END][A-Z]|[SED]R[RPX]|PXD|RS)\d{5,}                 # resources, data
    | 000[09]-000\d-\d{4}-\d{3}[\dX]                                                              # ORCID
    | 10\.\d{4,5}/.*                                                                              # DOI
    | (?:FP\ ?\d[-/\ ])?(?:19|20)\d\d(?:[-/](?:19|20)\d\d)?                                       # a year or two
    | H2020 | FP\ ?\d | COVID-19 | SARS-COV-2                                                     # names
    """,
    re.VERBOSE,
)
_ADDRESS = re.compile(r"(?:https?://|www\.|@)[^\s,;()\[\]]*")
_CURRENCY = frozenset("$£€¥") | {"usd", "eur", "gbp", "rmb"}
_LOOK_BACK = 5
_CREDITING = frozenset({Role.GRANT, Role.SUPPORT, Role.ORGANIZATION, Role.AGENCY, Role.PROJECT})


def without_addresses(text: str) -> str:
    """Web and mail addresses blanked out, so that offsets still hold."""
    if "://" in text or "www." in text or "@" in text:
        return _ADDRESS.sub(lambda address: "\0" * len(address[0]), text)
    return text


def is_other_identifier(number: str) -> bool:
    return _OTHER_IDENTIFIER.fullmatch(plain(number)) is not None


def is_introduced_as_something_else(sentence: Sentence, first_word: int) -> bool:
    """True after "patent", "lot", a currency sign and the like, unless a word that credits stands nearer."""
    if sentence.term(first_word - 1) in _CURRENCY:
        return True
    for role in reversed(sentence.roles[max(0, first_word - _LOOK_BACK) : first_word]):
        if role is Role.OTHER_ID or role in _CREDITING:
            return role is Role.OTHER_ID
    return False
