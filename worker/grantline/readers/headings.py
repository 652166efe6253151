"""Which zone a heading opens. Every reader asks here, so all formats agree."""

import re
from functools import lru_cache
from typing import Final

from grantline.article import Zone

_LONGEST_HEADING: Final = 90

# A heading is known when each of its parts ("Funding and acknowledgments") is one of these names.
# Whole names only: "Health financing" and "Supporting information" are ordinary sections.
_NAMES: Final = {
    Zone.FUNDING: r"""
        (?:(?:sources?|statements?|declarations?|disclosures?|details|role|acknowledge?ments?)\ of\ (?:the\ )?)?
        (?:(?:research|study|project|external|author|grant|financial)\ )?
        (?:fund(?:ings?|ers?|s)|financing|financial\ (?:support|assistance|aid|disclosures?|sources?)|sponsorships?
          |grants?|(?<=of\ )support|(?<=grant\ )support|(?<=research\ )support)
        (?:\ (?:sources?|statements?|information|info|details|support|disclosures?|declarations?|agenc(?:y|ies)
          |bod(?:y|ies)|acknowledge?ments?|numbers?|sponsors?|received|notes?|resources)){0,2}
        (?:\ for\ (?:the|this)\ \w+)?
        |support(?:\ statement)?|foundation\ items?
        |(?:fuentes?\ de\ |fontes?\ de\ |sources?\ de\ )?financ(?:iaci[oó]n|iami?ento|ements?)
        |(?:apoio|suporte)\ financeiro|apoyo\ financiero|soutien\ financier|finanziament[oi]|finansowanie
        |finanzierung|f[oö]rderung|financiering|финансирование|источники?\ финансирования|基金项目|基金資助|資金|研究費
    """,
    Zone.ACKNOWLEDGMENTS: r"""
        (?:general\ |authors?['’]?s?\ )?ac?kn?owle?d?ge?ments?(?:\ section)?|thanks|agradecimi?entos?|remerciements?
        |danksagung(?:en)?|ringraziamenti|dankwoord|podziękowania|ekkür|EKKÜRür|благодарност[ьи]|致谢|致謝|謝辞
        |감사의\ ?글|사사
    """,
    Zone.DISCLOSURE: r"""
        (?:(?:declarations?|disclosures?|statements?)\ (?:of|on)\ )?(?:(?:potential|authors?['’]?s?)\ )?
        (?:(?:competing|conflicting)\ (?:financial\ )?interests?|(?:conflicts?|duality)[ -]of[ -]interests?
          |(?<=of\ )interests?|disclosures?|financial\ (?:interests?|relationships?))
        (?:\ (?:statements?|disclosures?|declarations?|information))?
        |confli(?:ctos?|tos?|ts?)\ d(?:e\ |['’])int[eé]r(?:[eé]s(?:es)?|esses?|êts?)|interessenkonflikte?
        |конфликт\ интересов|利益冲突
    """,
    Zone.REFERENCES: r"""
        references?\ cited|references|reference\ list|(?:literature|works)\ cited|bibliogra(?:phy|f[ií]a|phie)
        |refer[eê]ncias(?:\ bibliogr[aá]ficas)?|références|literatur(?:verzeichnis)?|литература|参考文献
        |(?:related|similar|recommended|citing)\ (?:articles|content)|cited\ by
    """,
    Zone.FOOTNOTE: r"(?:foot|end|author\ )?notes",
    Zone.AFFILIATION: r"(?:authors?['’]?s?\ )?affiliations?|author\ details",
    # These open no zone, but end one where nothing else marks them as headings.
    Zone.BODY: r"""
        abstract|summary|introduction|background|materials?|methods?|results|discussion|conclusions?|keywords
        |appendix(?:\ \w)?|appendices|abbreviations|declarations|(?:figure|table)\ (?:legends|captions)|figures|tables
        |(?:credit\ )?author(?:s?['’]?s?|ship)\ (?:contributions?|information)(?:\ statement)?|contributors
        |(?:data|code)\ (?:availability|accessibility|sharing)(?:\ statement)?|availability\ of\ data
        |ethic(?:s|al)(?:\ (?:approval|statement|declarations?))?|consent\ (?:for\ publication|to\ participate)
        |(?:supplementa(?:ry|l)|supporting|additional)\ (?:materials?|information|data|files?)
        |publisher['’]s\ note|open\ access|orcid(?:\ ids?)?|trial\ registration
    """,
}
# Every name for funding or acknowledgments holds one of these, so a scan can find such headings. "Support" is common,
# so it counts only beside what a heading has around it.
CREDIT_CUES: Final = (
    r"(?i)fund(ing|er|s\b|\b)|finan[csz]|grants?\b|sponsorship|foundation item|rderung",
    r"(?i)support[\s]*[^\sa-z]|support[ -](and\b|statement)|(of|research)[ -]support",
    r"(?i)ac?kn?owle?d?ge?ment|thanks|agradec|remerci|danksag|dankwoord|ringraz|podzi|ekkür|EKKÜR",
    "инанс|ИНАНС|лагодар|ЛАГОДАР|基金|資金|研究費|致谢|致謝|謝辞",
)
# Publishers make up their own values for attributes such as sec-type, which start with these.
_ZONE_BY_TYPE_STEM: Final = {
    "fund": Zone.FUNDING,
    "financ": Zone.FUNDING,
    "supported": Zone.FUNDING,
    "grant": Zone.FUNDING,
    "ack": Zone.ACKNOWLEDGMENTS,
    "coi": Zone.DISCLOSURE,
    "conflict": Zone.DISCLOSURE,
    "competing": Zone.DISCLOSURE,
    "disclosure": Zone.DISCLOSURE,
}
CREDIT_TYPE_STEMS: Final = tuple(stem for stem, zone in _ZONE_BY_TYPE_STEM.items() if zone is not Zone.DISCLOSURE)

_NAME: Final = re.compile("|".join(f"(?P<{zone}>{names})" for zone, names in _NAMES.items()), re.VERBOSE)
_NUMBERING: Final = re.compile(r"(?:\W|\d|[ivx]{1,4}\.|[a-h][.)])+")
_JOINING_MARK: Final = re.compile("[&/,|]")
_JOINER: Final = re.compile(f" ?(?:,? and |{_JOINING_MARK.pattern}) ?")
# "Funding: …", "Funding. …", or with nothing between, "Funding This work …".
_PUNCTUATED_HEAD: Final = re.compile(r"(.{2}[^:：.—–\n]{1,60}+)[:：.—–]|([^-]{4,30}+)- ")
_BARE_HEAD: Final = re.compile(r"\W{0,3}(?:Ac?kn|ACKN|Fund|FUND|Financial|Co[mn][pf]|CO[MN][PF]|Disclos|DISCLOS)")
_LONGEST_BARE_HEAD_WORDS: Final = 4
_GRANT_COLUMN: Final = re.compile(
    r"""(?P<funder>(?:name\ of\ )?(?:funder|sponsor|(?:funding\ |granting\ )?(?:agency|body|source|organi[sz]ation))s?
            (?:\ name)?|funded\ by|funding|source\ of\ funding)
    | (?P<number>(?:(?:grant|award|project|contract)(?:/\w+)?\ ?)?(?:reference\ )?(?:number|no|id|code|ref\w*|)s?)
    | (?P<other>(?:grant\ )?(?:recipient|holder|awardee|grantee|author|programme|program|scheme|period)s?
            |amount|country|years?|pi|(?:principal\ )?investigator|awarded\ to)
    """,
    re.VERBOSE,
)
_MONEY: Final = re.compile(r"\b(?:fund(?:er|ing|ed)|grant|award)s?\b", re.IGNORECASE)
_MOST_GRANT_COLUMNS: Final = 6
_SUPPLEMENT_TITLE: Final = re.compile(
    r"""(?:electronic\ |online\ )?
        (?:(?:supplementa(?:ry|l)|supporting)\ (?:online\ )?
            (?:materials?|information|data|appendix|methods|figures?|tables?|files?|notes?|text|content)
        |supplement|appendix|additional\ file)
        (?:\s*$|\s*[:.(–—]|\ (?:for\b|to\b|S?\d+[a-z]?\b|(?-i:[A-Z])\b))""",
    re.VERBOSE | re.IGNORECASE,
)


def is_supplement_title(text: str) -> bool:
    return _SUPPLEMENT_TITLE.match(text) is not None


def heads_a_table_of_grants(cells: list[str]) -> bool:
    """Columns for funders and for their numbers, and none that would list other studies, as a review's table does."""
    if not 1 < len(cells) <= _MOST_GRANT_COLUMNS or any(len(cell) > _LONGEST_HEADING for cell in cells):
        return False
    kinds = set()
    for cell in cells:
        column = _GRANT_COLUMN.fullmatch(_bare_name(cell))
        if column is None:
            return False
        kinds.add(column.lastgroup)
    return {"funder", "number"} <= kinds and _MONEY.search(" ".join(cells)) is not None


def zone_of_heading(text: str) -> Zone | None:
    """The zone that a known heading opens, BODY for a known ordinary one, and None for any other text."""
    return _zone_of_short_text(text) if len(text) <= _LONGEST_HEADING else None


@lru_cache(maxsize=4096)
def _zone_of_short_text(text: str) -> Zone | None:
    name = _bare_name(text)
    zones = []
    # Splitting costs as much as matching, and few names have a joiner.
    for part in _JOINER.split(name) if " and " in name or _JOINING_MARK.search(name) else [name]:
        known = _NAME.fullmatch(part)
        zones.append(Zone(str(known.lastgroup)) if known else None)
    if None in zones:
        # "Acknowledgments and dedication" is still that; "Staffing and funding" is a topic.
        return Zone.ACKNOWLEDGMENTS if Zone.ACKNOWLEDGMENTS in zones and len(name.split()) < 8 else None
    return next(zone for zone in _NAMES if zone in zones)


def _bare_name(heading: str) -> str:
    name = " ".join(heading.lower().replace("(s)", "s").split())
    if numbering := _NUMBERING.match(name):
        name = name[numbering.end() :]
    return name.rstrip(" .:：*#=_-]】")


@lru_cache(maxsize=1024)
def zone_of_type(value: str) -> Zone | None:
    return next((zone for stem, zone in _ZONE_BY_TYPE_STEM.items() if value.lower().startswith(stem)), None)


def zone_of_run_in_head(text: str) -> Zone | None:
    """As `zone_of_heading`, for a heading that starts a paragraph."""
    if (head := _PUNCTUATED_HEAD.match(text)) and (zone := zone_of_heading(head[1] or head[2])):
        return zone
    if _BARE_HEAD.match(text):
        words = text[:_LONGEST_HEADING].split()
        for count in range(min(_LONGEST_BARE_HEAD_WORDS, len(words) - 1), 0, -1):
            if words[count][0].isupper() and (zone := zone_of_heading(" ".join(words[:count]))):
                return zone
    return None
