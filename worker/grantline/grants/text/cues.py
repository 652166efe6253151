"""Which text can credit a grant. Outside the funding zones, a sentence or the one before it must hold a cue."""

from typing import Final

from grantline.article import Zone
from grantline.readers.scan import Scanner

FUNDING_ZONES: Final = frozenset({Zone.FUNDING, Zone.ACKNOWLEDGMENTS})

# For Hyperscan, on UTF-8 bytes. Each is one word where it can be, so that markup seldom splits it.
_FUNDING_CUES: Final = (
    r"(?i)\b(co)?fund(ed|ing|ers?|s)?\b",
    r"(?i)\bgrant(s|ed)?\b",
    r"(?i)supported\s+(by|in\s+part|part|through|under|with)",
    r"(?i)support\s+(from|for\s+th(is|e\s+(work|study|project|research)))",
    r"(?i)support\b[^.<]*\bprovided\s+by",
    r"(?i)financ(ed|ing|iad|iac|iam|iar|ement|ially|ial\s+(sup|assi|aid|contrib)|\xc3\xa9)",
    r"(?i)finan(zi(er|at|am|ell)|sier|sow)",
    r"(?i)(costs?|expenses|salary)\b[^.<]*\b(borne|covered|met|paid|defrayed)\s+by",
    r"(?i)\b(paid\s+for|made\s+possible|underwritten|subsidi[sz]ed|backed)\s+(by|through|in\s+part)",
    r"(?i)generosity\s+of|\bbursary|\bendowment",
    r"(?i)desteklen|costead|proje[ck]tn(ummer|r)|\bdnr\b",
    r"(?i)\baward(s|ed)?\b",
    r"(?i)(fellow|scholar|student)ship",
    r"(?i)\bsponsor(ed|ship)",
    r"(?i)\b(under|by)\s+contract",
    r"(?i)\b(contract|project|agreement)\s+(no\b|num|id\b|code|ref)",
    r"(?i)\bsubven[ct]",
    r"(?i)\b(bolsas?|becas?|bourses?|ayudas?|processo|proyecto|projeto|progetto|fomento)\b",
    r"(?i)f(\xc3\xb6|oe)rder(t|ung|kenn)",
    r"\b(NIH|NSFC?|NIHR|DFG|JSPS|KAKENHI|ANR|CNPq|FAPESP|CIHR|NSERC|NHMRC|EPSRC|BBSRC|FONDECYT|Wellcome|Leverhulme)\b",
    r"W81XWH|N00014|DE-(AC|FG|SC)0|[A-Z][A-Z]/[A-Z][0-9]{5}[0-9X]/[0-9]",
    r"[Ss]tiftung|[Ss]tiftelse|[Ff]onde[nt]\b|\bFonds\b|Fondation|Fondazione|Fundaci|Funda\xc3\xa7|Stichting|Trust\s+\(",
    r"Foundation|Research\s+Council|Public\s+Health\s+Service|Institutes\s+of\s+Health",
    r"\b[FKPRTU][0-9OLM][0-9][ -]?[A-Z]{2}[ -]?[0-9]{5}",
    "基金|资助|資助|助成|科研費|支援|補助|課題番号|项目编号|批准号|지원|연구비|과제번호",
    "грант|Грант|РФФИ|РНФ|поддерж|финанс",
)
# Thanks mark a statement that has no heading. Under "Acknowledgments" they say nothing, and weaker words say more.
_THANKS: Final = r"(?i)\bindebted\s+to|\bwe\s+(thank|are\s+grateful|owe)|\backnowledges?\b"
_WEAK_CUES: Final = (
    r"support(ed|ing|\s+(of|by|was|is|through))|(for|generous|continued)\s+support|Support|[Ss]tipend|[Ff]ellows?\b",
    r"Investigator\b|investigator\s+(of|with|at|in)|(Institute|HHMI)\s+investigator|Scholars?\b|Program|Trust\b|Chair\b",
    "sponsoring|financial",
)

CUES = (*_FUNDING_CUES, _THANKS)
SCANNER: Final = Scanner(CUES)
ACKNOWLEDGMENTS_SCANNER: Final = Scanner((*_FUNDING_CUES, *_WEAK_CUES))


def has_cue(text: str) -> bool:
    return SCANNER.matches(text)
