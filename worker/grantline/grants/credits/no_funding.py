"""Finds the sentence by which an article says that nobody paid for it.

Journals dictate the wording, so that a few patterns cover it.
"""

import re
from typing import Final, NamedTuple

from grantline.article import Block, Zone
from grantline.grants.credits.gathering import CreditedFunder
from grantline.grants.text.cues import FUNDING_ZONES, SCANNER
from grantline.grants.text.evidence import evidence_of
from grantline.grants.text.passages import Passage, speaks_of_own_work
from grantline.grants.text.sentences import split_sentences
from grantline.readers.scan import Scanner
from grantline.records import Evidence

# Any few words may describe the money, but for those that say there was some other, or that it went to someone else.
_KIND: Final = (
    r"(?:(?!addition|other|further|commerc|industr|pharma|corporat|privat|public|person|individ|competing"
    r"|confli|the |by |from |in |to |with |for |on |at )[\w-]+,? ){0,4}"
)
_MONEY: Final = (
    f"{_KIND}(?:fo?und(?:ings?|s|ers?)|fund|grants?|financing|sponsor(?:s|ships?)?"
    "|support(?= (?:from any|for th(?:is|e submitted)|was received))"
    "|(?:financial|monetary|external|outside|sources? of) (?:supports?|assistance|aid|resources|contributions?|help))"
)
_NOT: Final = "(?:not|cannot|never|(?<=n)[’']t) (?:(?:been|yet|has|have) )?"
_GET: Final = r"(?:receiv|obtain|get|got|ha[dv]|use|requir|involv|declar|seek|benefit)\w*(?: from)?"
_PAID: Final = "(?:(?:externally|specifically|directly) )?(?:funded|financed|sponsored|financially supported)"
_DENIALS: Final = (
    f"(?:no|without|neither) {_MONEY}(?! (?:information|section))",
    f"(?:{_NOT}|none of [^.]{{0,30}}?)(?:{_GET}|supported by) {_MONEY}",
    rf"{_NOT}{_PAID}(?=\W*$| (?:externally|from any|in any|and|or)\b)",
    f"{_NOT}{_PAID}(?= by (?:any (?!comm|indus|pharma)|external|an? (?:specific|external|grant)))",
    "(?:funding|financial support)(?: information)? (?:was|is) not (?:received|obtained|provided|applicable|required)",
    "(?:un|non)-?funded|self[-‐ ](?:fund|financ|sponsor)(?:ed|ing)",
    r"(?:its|their|our|authors[’']) own (?:fund|financ)\w+|(?:funded|financed) (?:\w+ly )?by the authors?(?![’'])",
    "(?:funding|support|sponsorship|(?<=& )financial disclosures?)(?: sources?| statement| information)?[:.]? ?"
    "(?:none|nil|self|not applicable|nothing to (?:report|declare))",
    r"sin financia\w+|no (?:\w+ ){1,4}(?:financia(?:ci[oó]n|miento)|ayudas espec\w+)",
    r"(?:sem|n[aã]o(?: \w+){1,4}) (?:financiamento|apoio financeiro)",
    r"(?:aucun|sans|pas (?:re[cç]u )?de) financement",
    r"keine (?:\w+ )?(?:F[oö]rderung|Finanzierung|finanzielle Unterst\w+)",
    r"(?:без|не имел[ао]) (?:\w+ )?(?:финансирования|поддержки)",
)
_DENIAL: Final = re.compile(rf"\b(?:{'|'.join(_DENIALS)})\b", re.IGNORECASE)
# All that stands under a heading for funding. Not "None declared": journals mark up competing interests so, too.
_NOTHING: Final = re.compile(
    r"(?i)(?:none(?: received| reported| noted)?|nil|no|not? applicable|n/?a|self|own resources"
    r"|(?:[\w ]+ )?(?:nothing|none) to (?:report|declare)|nenhuma?|ningun[ao]|aucune?)\W*"
)
# It denies something else: a funder's role, or one payment among several.
_ABOUT_SOMETHING_ELSE: Final = re.compile(
    r"\b(?:role|involvement|influenc\w+|other authors|[Oo]therwise|remaining|APC|open access|supplement|patents"
    r"|shares|from (?:the |any )?(?:industry|pharma\w+|tobacco|commercial (?:compan|sour|entit)\w+|[A-Z]\w+))\b"
)
# "No NIH funds" leaves every other funder open.
_OF_ONE_FUNDER: Final = re.compile(
    r" (?!(?i:no|not|any|external|specific|financial|outside|research|grant)\b)[A-Z]\w+ (?:fund|grant|spons|financ)"
)
_NEGATIONS: Final = Scanner(
    [r"(?i)\b(no|not|none|nil|without|self|sem|sin|n..o)\b[^.]{0,80}(fund|grant|financ|spons|support was)"]
)
_FEE: Final = re.compile(r"(?i)open[- ]access|\bAPC\b|(?:publication|processing) (?:fee|charge|cost)")
_SURE_CREDIT: Final = 1.0  # log-odds
_LONGEST_DENIAL: Final = 500


class NoFunding(NamedTuple):
    """A denial of funding is a passage, and the words in it that deny."""

    passage: Passage
    evidence: Evidence


def find_no_funding(blocks: list[Block], credits: list[CreditedFunder]) -> NoFunding | None:
    """For an article without grants. A denial outweighs a doubtful credit, and one for the publisher's fee.

    Beside any other funder, "no external funding" means no more than it says.
    """
    if any(_pays_for_the_work(credit) for credit in credits):
        return None
    for block in _likely_blocks(blocks):
        for text in split_sentences(block.text):
            if len(text) <= _LONGEST_DENIAL and (found := _denial(text.replace("\n", " "), block)):
                passage = Passage(text, block, "", False, False)
                return NoFunding(passage, evidence_of(passage.sentence, found.start(), found.end()))
    return None


def _pays_for_the_work(credit: CreditedFunder) -> bool:
    if not credit.mentions:
        return True
    return credit.log_odds > _SURE_CREDIT and not all(_FEE.search(each.sentence.text) for each in credit.mentions)


def _likely_blocks(blocks: list[Block]) -> list[Block]:
    others = [block for block in blocks if block.zone not in (Zone.FUNDING, Zone.REFERENCES)]
    negated = _NEGATIONS.match_each([block.text for block in others])
    others = [block for index, block in enumerate(others) if negated[index]]
    # Without a cue, a reader may have skipped the block, and skipping must change no record.
    kept = [block for block in others if block.zone in FUNDING_ZONES or SCANNER.matches(block.text)]
    return [block for block in blocks if block.zone is Zone.FUNDING] + kept


def _denial(sentence: str, block: Block) -> re.Match[str] | None:
    if block.zone is Zone.FUNDING and (nothing := _NOTHING.fullmatch(block.text)):
        return nothing
    if block.zone is Zone.BODY and not (speaks_of_own_work(sentence) or "he author" in sentence):
        return None
    found = _DENIAL.search(sentence)
    if found is None or _ABOUT_SOMETHING_ELSE.search(sentence) or _OF_ONE_FUNDER.search(found[0]):
        return None
    return found
