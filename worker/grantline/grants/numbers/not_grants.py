"""Identifiers that are never grants, whatever a model makes of the sentence around them."""

import re
from typing import Final

from grantline.grants.text.denial import is_denied
from grantline.grants.text.lexicon import Role, role_of
from grantline.grants.text.spelling import plain
from grantline.grants.text.words import ADDRESS, Sentence

_OTHER_IDENTIFIER: Final = re.compile(
    r"""
    (?:NCT|ISRCTN|ACTRN|DRKS|UMIN|IRCT|PACTR|TCTR|KCT|JRCT[SA]?|EUCTR|CRD4|NTR|IRB)\ ?\d{4}.*   # registrations
    | (?:CHICTR|CTRI/|SLCTR/|RBR-\w{6}|EUDRACT|RRID|ISSN|ISBN|PMID).*
    | (?:SCR|AB|CVCL)_\w{4,} | (?:GSE|GSM|PRJ[END][A-Z]|[SED]R[RPX]|PXD|PHS0|RS)\d{5}[\w.]*     # resources and data
    | E-(?:MTAB|GEOD|MEXP)-\d+
    | PCT/[A-Z]{2}\d.* | WO\ ?20\d\d/\d{6}.* | .*\ CFR\ .*                                      # patents and law
    | 000[09]-000\d-\d{4}-\d{3}[\dX] | 10\.\d{4,5}/.* | 5011000\d{5}                            # ORCID, DOI, funder id
    | (?:FP\ ?\d[-/\ ])?(?:19|20)\d\d(?:[-/](?:199|20[0-3])\d)?                                 # a year or two
    | [0-3]?\d[./](?:[01]?\d|[A-Z]{3})[./](?:19|20)\d\d                                         # a date
    | [2-9]\d\d-[2-9]\d\d-\d{4}                                                                 # a US telephone
    | [A-Z]\d\d(?:/[A-Z]\d\d)+                                                                  # kinds of NIH grant
    | (?:DE-)?FOA-?\d+ | RFA-[A-Z]{2}-\d\d-\d{3} | (?:PA[RS]?|NOT-[A-Z]{2})-\d\d-\d{3}           # calls
    | (?:HORIZON|H2020|FP7|ERC)-(?!.*\d{3}\ ?\d{3}|.*\d{5}).*20\d\d.* | FP\ ?7?/\ ?2007-2013
    | LLNL-(?:JRNL|PROC|TR)-\d+ | LA-UR.* | SAND\ ?20\d\d-.*                                    # reports
    | H2020 | FP\ ?\d | COVID-19 | SARS-COV-2 | [0-]+                                           # names and blanks
    """,
    re.VERBOSE,
)
_FOOTNOTE_AFTER_NIH: Final = re.compile(r"\.(?<=[A-Z]{2}\d{6}\.)\d\d?\b")
_LABEL: Final = r"(?i:\ (?:\(part\)\ )?(?:identifier|id|no\.?|number|reference|ref\.?|code))"
_NO_PART_OF_A_NUMBER: Final = re.compile(
    rf"""{ADDRESS} | @[\w.-]+ | 10\.13039/\ \d+ | {_FOOTNOTE_AFTER_NIH.pattern} | \b(?=\w)(?:
        10\.\d{{4,5}}/[^\s,;()\[\]]+
        # An organization's own id.
        | ROR{_LABEL}?:?\ ?0[a-z\d]{{6}}\d\d | ISNI{_LABEL}?:?\ ?(?:\d{{4}}\ ?){{3}}\d{{3}}[\dX] | grid\.\d+\.\w+
        | (?:Ringgold|Wikidata){_LABEL}?:?\ ?Q?\d+
        | (?i:fund(?:er|ref)|registry|crossref){_LABEL}?:?\ [15]0[01]\d{{6,9}}
        | (?:[Cc]harity|[Cc]ompany|CFDA|[Aa]ssistance\ [Ll]isting|EIN|DUNS|UEI|VAT|CNPJ|CVR)
            (?:\ [Rr]egistration)?(?:{_LABEL}|(?<=[A-Z])|(?<=isting)):?\ [A-Z]{{0,2}}\d[\w./-]*
        # The code of a call. "The Harvest Call (no. 1)" is a programme and its grant.
        | (?:call|topic|[Ff]unding\ [Oo]pportunity|[Aa]nnouncement|[Ss]olicitation|NOFO|FOA
            | (?:Call|Topic)(?={_LABEL}|:))
            (?:\ for\ proposals)?{_LABEL}?:?\ ["“‘]?(?:[A-Z]+\ )?(?![\w./-]*\d{{6}}(?!\d))[A-Z\d][\w./-]*\d[\w/-]*
    )
    """,
    re.VERBOSE,
)
_SIGNS: Final = re.compile(
    r"://|www\.|@|10\.\d|ROR|ISNI|grid\.|Ringg|Wikid| [15]0[01]\d"
    r"|all[ :]|opic|nity|ncement|icita|FO|harity|ompany n|CFDA|isting|EIN|DUNS|UEI|VAT|CNPJ|CVR"
)
_CURRENCIES: Final = frozenset(
    "$ £ € ¥ usd eur gbp rmb cny chf sek nok dkk cad aud jpy krw inr dollars euros euro pounds yuan yen".split()  # noqa: SIM905
)
_AMOUNT: Final = re.compile(r"(?:[A-Z]{3} ?)?\d[\d, ]*(?: ?[A-Z]{3})?")
_ROUND_AMOUNT: Final = re.compile(r"[1-9]\d{1,2}[, ]?000|[1-9]\d{0,2}[, ]?\d00[, ]?000")
_US_POSTAL_CODE: Final = re.compile(r"(?:[A-Z]{2} )?\d{5}(?:-\d{4})?")
_ETHICS: Final = frozenset({"ethic", "ethics", "ethical", "irb", "iacuc", "approval", "permit", "permits"})
_TOWN_AND_STATE: Final = re.compile(r", (?:[A-Z][a-z]+ ){0,2}[A-Z][a-z]+, [A-Z]{2},? \d{5}(?:-\d{4})?$")
_TOWN: Final = re.compile(r"(?:[a-z], [A-Z]{2},?|, [A-Z][a-z]+,?) [\d-]+$")
_ETHICS_BODIES: Final = frozenset({"ethics", "ethical", "irb", "iacuc"})
_YEARS: Final = re.compile(r"(19\d\d|20[0-3]\d)\W(\d\d?)")
_LONGEST_PERIOD: Final = 6
_LOOK_BACK: Final = 5
_CREDITING: Final = frozenset({Role.GRANT, Role.SUPPORT, Role.ORGANIZATION, Role.AGENCY, Role.PROJECT})


def masked(text: str) -> str:
    """With what is no part of any number blanked out, so that offsets still hold."""
    if not _SIGNS.search(text) and not _FOOTNOTE_AFTER_NIH.search(text):
        return text  # far sooner known than by the search below
    return _NO_PART_OF_A_NUMBER.sub(lambda found: "\0" * len(found[0]), text)


def is_other_identifier(number: str) -> bool:
    return _OTHER_IDENTIFIER.fullmatch(plain(number)) is not None


def is_about_permission(sentence: Sentence) -> bool:
    """An ethics committee grants approval and gives it a number, with no word of money."""
    if not sentence.has(Role.PERMISSION) or sentence.has(Role.GRANT):
        return False
    folded = {word.folded for word in sentence.words if word.role in (Role.PERMISSION, Role.SUPPORT)}
    speaks_of_money = any(role_of(word) is Role.SUPPORT for word in folded - {"granted", "awarded"})
    return not speaks_of_money and not folded.isdisjoint(_ETHICS)


def is_something_else_here(sentence: Sentence, first_word: int, stop_word: int) -> bool:
    """By the words around it."""
    if is_denied(sentence, first_word) or _follows_another_label(sentence, first_word):
        return True
    if any(word.role is Role.LABEL for word in sentence.words[max(0, first_word - 2) : first_word]):
        return False
    text = sentence.span_text(first_word, stop_word)
    return (
        _is_period(text)
        or _is_amount(sentence, text, first_word, stop_word)
        or _is_postal_code(sentence, text, first_word, stop_word)
    )


def _follows_another_label(sentence: Sentence, first_word: int) -> bool:
    """Such as "patent", with no word of credit in between."""
    for index in range(first_word - 1, max(0, first_word - _LOOK_BACK) - 1, -1):
        word = sentence.words[index]
        if word.role is Role.OTHER_ID or word.folded in _ETHICS_BODIES:
            return sentence.term(index - 1) != Role.PROJECT  # the USDA gives projects an "accession number"
        if word.role in _CREDITING and word.folded != "committee":
            break
    return False


def _is_period(text: str) -> bool:
    """Such as 2016/17 or 2004–9."""
    years = _YEARS.fullmatch(text)
    return years is not None and 0 < int(years[2]) - int(years[1][-len(years[2]) :]) <= _LONGEST_PERIOD


def _is_amount(sentence: Sentence, text: str, first_word: int, stop_word: int) -> bool:
    if not _AMOUNT.fullmatch(text):
        return False
    around = [word.folded for word in sentence.words[max(0, first_word - 1) : stop_word + 1]]
    return _ROUND_AMOUNT.fullmatch(text) is not None or not _CURRENCIES.isdisjoint(around)


def _is_postal_code(sentence: Sentence, text: str, first_word: int, stop_word: int) -> bool:
    """That of ", Bethesda, MD 20892" has the shape of a Public Health Service number."""
    if not (_US_POSTAL_CODE.fullmatch(text) or (len(text) == 6 and text.isdigit())):
        return False
    before = sentence.text[max(0, sentence.starts[first_word] - 40) : sentence.ends[stop_word - 1]]
    then_country = sentence.term(stop_word) == "," and sentence.term(stop_word + 1) == Role.COUNTRY
    return (_TOWN if then_country else _TOWN_AND_STATE).search(before) is not None
