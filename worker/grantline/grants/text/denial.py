"""The parts of a sentence that name money which did not pay for the work: denied, refused, or only applied for."""

import re
from typing import Final

from grantline.grants.scoring.memo import Memo
from grantline.grants.text.words import Sentence

_MONEY: Final = r"(?:funds?|funding|financing|support|money|monies|resources|salary|grants?|awards?)"
_PAID_BY: Final = r"(?:funded|supported|financed|sponsored|covered|paid(?:\ for)?)\ (?:by|through|under|from)"
_BID: Final = r"(?:applications?|proposals?|bids?|submissions?|requests?)"
_NOT: Final = r"(?:not|never|\w{2,6}n['’]t)"
_REFUSED: Final = r"(?:rejected|declined|turned\ down|unsuccessful|withdrawn|denied|refused|unfunded|pending)"

# Each of these denies what follows it in its clause.
_DENIES_WHAT_FOLLOWS: Final = re.compile(
    rf"""\b(?:
        (?:{_NOT}|neither)\ (?!only|just|solely|exclusively|entirely)(?:\w+\ ){{0,3}}?{_PAID_BY}
        | (?:no\ (?:part|portion)|none)\ of\ (?:\w+\ ){{1,5}}?{_PAID_BY}
        | (?:no|none\ of\ the)\ (?:\w+\ ){{0,3}}?{_MONEY}\ (?:\w+\ ){{0,6}}?(?:from|under|by)
        | (?<!grant\ )no\ (?=[A-Za-z]+\ (?:\w+\ ){{0,3}}?{_MONEY}\b[^;]{{0,80}}\ w(?:as|ere)\ (?:used|spent|received))
        | neither\ (?=[^;]{{0,200}}\ nor\ [^;]{{0,200}}(?:\)|\d)\ (?:funded|supported|financed|paid)\b)
        | not\ (?:by|from) | independently\ of | unrelated\ to
        | {_NOT}\ (?:receiv|us|accept|obtain|dr[ae]w|rel[yi]|benefit)\w*
        | (?<!been\ )(?<!be\ )(?:done|conducted|carried\ out|performed|completed)\ without\ (?:\w+\ ){{0,2}}?{_MONEY}
        | (?<!\ was\ )(?<!\ were\ )(?<!\ is\ )(?<!\ been\ ){_REFUSED}\ (?:\w+\ ){{0,3}}?(?:{_BID}|grant)
        | (?:failed|unable)\ to\ (?:obtain|secure|win|renew)
        | unsuccessfully\ (?:applied|sought) | applied\ (?:unsuccessfully|without\ success|in\ vain)
    )\b""",
    re.VERBOSE | re.IGNORECASE,
)
# Each of these denies its subject.
_DENIES_WHAT_WENT_BEFORE: Final = re.compile(
    rf"""\b(?:
        (?:was|were|is|are|been|remains)\ (?:\w+ly\ |later\ |still\ )?(?:{_REFUSED}|under\ review)
        | (?:was|were|is|are|has|have|had|remains)(?:\ (?:\w+ly\ |later\ |still\ )?(?:not|never)|n['’]t)
            \ (?:been\ )?(?:\w+ly\ )?(?:awarded|granted|successful|used|selected|funded(?!\ by))
        | (?:did|does|do)(?:\ not|n['’]t)\ (?:fund|finance|support|pay\ for|cover|succeed)
        | (?:declined|refused)\ to\ (?:fund|support) | (?:rejected|declined|turned\ down)\ (?:our|the|it)
        | (?:provided|contributed|gave)\ no\ (?:\w+\ )?{_MONEY}
    )\b""",
    re.VERBOSE,
)
_APPLIED: Final = re.compile(rf"\b(?:applied|sought|submitted|requested|{_BID})\b", re.IGNORECASE)
_CLAUSE_END: Final = re.compile(
    r""";(?![^()]{0,200}\))
    | \b(?:but|however|instead|whereas|while|although|though|except|other\ than|a(?:part|side)\ from|beyond|besides|so
        | (?:and|which|who)\ (?=(?:\w+\ ){0,3}?(?:is|was|were|are)\ (?:\w+\ )?(?:funded|supported|financed)))\b""",
    re.VERBOSE,
)
_SIGNS: Final = frozenset(
    "no not never neither none without rejected declined turned unsuccessful unsuccessfully withdrawn denied refused "  # noqa: SIM905
    "unfunded pending vain review independently unrelated failed unable t".split()  # "t" ends "wasn't"
)
_LONGEST_CLAUSE: Final = 400


def is_denied(sentence: Sentence, first_word: int) -> bool:
    position = sentence.starts[first_word]
    return not _SIGNS.isdisjoint(sentence.vocabulary) and _DENIED.get(sentence.text)[position] == 1


def _denied_characters(text: str) -> bytes:
    denied = bytearray(len(text))
    for found in _DENIES_WHAT_FOLLOWS.finditer(text):
        limit = min(len(text), found.end() + _LONGEST_CLAUSE)
        closing = _CLAUSE_END.search(text, found.end(), limit)
        end = closing.start() if closing else limit
        denied[found.start() : end] = b"\1" * (end - found.start())
    for found in _DENIES_WHAT_WENT_BEFORE.finditer(text):
        earliest = max(0, found.start() - _LONGEST_CLAUSE)
        # In "we applied for it, but it was declined", the subject stands a clause earlier.
        applied = _APPLIED.search(text, earliest, found.start())
        openings = _CLAUSE_END.finditer(text, earliest, applied.start() if applied else found.start())
        start = max([opening.end() for opening in openings], default=earliest)
        denied[start : found.start()] = b"\1" * (found.start() - start)
    return bytes(denied)


_DENIED: Final = Memo(_denied_characters, 8)
