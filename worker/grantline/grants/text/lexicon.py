"""Classes of words. A class lets what was learned in English carry over to its words in other languages."""

import re
from enum import StrEnum
from typing import Final


class Role(StrEnum):
    """A role is the part that a word plays in a funding statement."""

    SUPPORT = "<support>"  # Table 6: Support Word
    GRANT = "<grant>"  # Table 6: Grant Word
    ORGANIZATION = "<organization>"  # Table 6: Granting Organization
    AGENCY = "<agency>"  # the head of a funder's name
    PROJECT = "<project>"
    LABEL = "<label>"
    PERMISSION = "<permission>"  # what follows is seldom a grant
    OTHER_ID = "<other-id>"  # what follows is never a grant
    COUNTRY = "<country>"
    NONE = ""


_PATTERNS: Final = {
    Role.SUPPORT: (
        r"(?:co)?(?:funded|funding|financ(?:ed|ing|ial|ially|ement|iad[oa]s?|iacion|iamento|iero|eiro|ier|ee?s?))"
        r"|support(?:s|ed|ing)?|granted|awarded|sponsor(?:ed|ship)|subsidi[sz]ed|paid|underwritten|apoio|apoiad[oa]"
        r"|apoyo|apoyad[oa]|soutenue?s?|soutien|gefordert|forderung|unterstutz\w+|finanzi\w+|subvencionad[oa]"
        r"|s?finans[io]\w+|desteklen\w+|costead[oa]|betaald|gefinancierd|поддерж\w+|финанс\w+"
    ),
    Role.GRANT: (
        r"(?:sub)?(?:grants?|awards?|contracts?)|funds?|(?:fellow|scholar|student)ships?|stipends?|stipendium|bursary"
        r"|bolsas?|becas?|bourses?|ayudas?|auxilio|subven(?:tions?|cion|ciones|cao)|contrat[o]?|contratto"
        r"|forderkennzeichen|fkz|грант\w*"
    ),
    Role.ORGANIZATION: (
        r"nih|phs|usphs|fda|cdc|oash|samhsa|hrsa|ahcpr|ahrq|nci|nei|nhlbi|nhgri|nia|niaaa|niaid|niams|nibib|nichd"
        r"|nidcd|nidcr|niddk|nida|niehs|nigms|nimh|ninds|ninr|nlm|ncrr|ncats|wellcome|nsf|nsfc|dfg|jsps|kakenhi|anr"
        r"|erc|mrc|bbsrc|epsrc|nerc|nihr|cihr|nserc|nhmrc|cnpq|capes|fapesp|nrf|bmbf|fct"
    ),
    Role.AGENCY: (
        r"foundations?|funda(?:cao|cion|cio)|fonda(?:tion|zione)|stichting"
        r"|fundo|councils?|conse(?:lho|jo|il)|minist(?:ry|ries|erio|ere|ero)|agenc(?:y|ia|e)"
        r"|institut(?:e|es|o|ion)?|istituto|trust|societ(?:y|e|a)|socieda(?:d|de)|associa(?:tion|zione)|asociacion"
        r"|universi(?:ty|dad|dade|te|ta|tat|ti|tas)|commission|comision|department|academy|administration|bureau"
        r"|committee|government|gobierno|office|organi[sz]ation|cent(?:er|re|ro|ers|res)|union|board|charity"
        r"|hospital|college|corporation|federation|authority|deanship|directorate|generalitat|junta|league|ligue|service|station|laboratory"
        r"|фонд\w*|министерств\w+|университет\w*|академи\w+"
    ),
    Role.PROJECT: (
        r"pro(?:ject|jet|yecto|jeto|getto|jekt)s?|program(?:me|a)?s?|plan|agreements?"
        r"|initiative|scheme|proje|проект\w*|программ\w+|соглашени\w+"
    ),
    Role.LABEL: (
        r"nos?|n|nr|clave|nro|num|numbers?|numeros?|numaral[iı]|ids?|codes?|codigo|refs?|referenc(?:e|es|ia)|identifier|processos?"
        r"|proc|expediente|dnr|#|№|°|номер"
    ),
    Role.PERMISSION: (
        r"ethic(?:s|al)?|approv(?:al|als|ed)|permi(?:ts?|ssion)|licen[cs]es?|protocols?|irb|iacuc|regist(?:ered|ration|ry)"
        r"|proposals?|beam(?:time|line)s?|contribution|publication|manuscript|allocation|authori[sz]ation"
    ),
    Role.OTHER_ID: (
        r"patents?|accessions?|genbank|cat|catalog(?:ue)?|lot|room|suite|orcid|rrid|isbn|issn|pmid|addgene|tel|phone"
        r"|fax|box|prospero|eudract|clinicaltrials"
    ),
}
# What compounds end with. As patterns, these would cost more than all the rest.
_ENDINGS: Final = {
    Role.AGENCY: ("stiftung", "stiftelse", "stiftelsen", "fond", "fonds", "fonden", "fondet", "fondo", "ministerium"),
    Role.LABEL: ("nummer",),
}
_ROLES: Final = re.compile("|".join(f"(?P<{role.name}>{pattern})" for role, pattern in _PATTERNS.items()))

# Small words that may stand inside a name, and that two spellings of a name need not share.
CONNECTIVES: Final = frozenset(
    "of for and the on in at to & de del della di da do dos das des du la le les el los las l d e y i et a para per "  # noqa: SIM905
    "pour por en em voor van fur der zur und och og sur sulla s bin bint".split()
)


def is_compound(folded_word: str) -> bool:
    """Such as "Volkswagenstiftung", which is a whole name."""
    return any(folded_word[3:].endswith(ending) for ending in _ENDINGS[Role.AGENCY])


def role_of(folded_word: str) -> Role:
    """The word is in lower case and without accents."""
    if (found := _ROLES.fullmatch(folded_word)) and found.lastgroup:
        return Role[found.lastgroup]
    return next((role for role, endings in _ENDINGS.items() if folded_word.endswith(endings)), Role.NONE)
