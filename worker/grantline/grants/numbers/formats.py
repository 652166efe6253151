"""The number formats of the large funders: how each spells an award, and which formats name their funder."""

import re
from typing import Final, NamedTuple

from grantline.grants.numbers.institutes import HHS, NIH
from grantline.grants.scoring.memo import Memo
from grantline.grants.text.spelling import plain


class Format(NamedTuple):
    """A format is one way in which a funder spells its numbers."""

    fundref: str
    opening: str  # the letters that every such number starts with, if there are any
    pattern: re.Pattern[str]
    spelling: str  # a template over the pattern's groups
    unmistakable: bool  # no other funder's numbers look like this


class FormatMatch(NamedTuple):
    """A match says that a number fits a funder's format, and how that funder would spell it."""

    fundref: str
    canonical: str
    unmistakable: bool


_OPENING: Final = re.compile(r"\(?([A-Z\d]+)\)?~")


def _format(funder_id: str, pattern: str, spelling: str, *, unmistakable: bool = False) -> Format:
    """In a pattern, "~" stands for a separator that may be missing."""
    fundref = funder_id if "/" in funder_id else f"10.13039/{funder_id}"
    opening = _OPENING.match(pattern)
    return Format(
        fundref, opening[1] if opening else "", re.compile(pattern.replace("~", "[-/_ .]?")), spelling, unmistakable
    )


_UKRI_COUNCILS: Final = {
    "AH": "501100000267",
    "BB": "501100000268",
    "EP": "501100000266",
    "ES": "501100000269",
    "MR": "501100000265",
    "NE": "501100000270",
    "ST": "501100000271",
}
_NSF_DIVISIONS: Final = (  # "OPP1…" without a hyphen is the Gates Foundation's
    "ACI|AGS|ANT|ARC|AST|ATM|BCS|CBET|CCF|CHE|CMMI|CNS|DBI|DEB|DGE|DMR|DMS|DRL|DUE|EAR|ECCS|EEC|EF|EFMA|EPS|HRD|IBN|"
    "IIA|IIP|IIS|IOB|IOS|MCB|OAC|OCE|OCI|OIA|OISE|OPP(?!1)|PHY|PLR|SBE|SES|SMA"
)
_NSF, _JSPS, _EU, _WELLCOME = "100000001", "501100001691", "501100000780", "100010269"
DOI_PREFIXES: Final = {
    "10.3030": _EU,
    "10.35802": _WELLCOME,
    "10.54499": "501100001871",  # Portugal's FCT
    "10.55776": "501100002428",  # Austria's FWF
    "10.58275": "100000968",  # American Heart Association
    "10.61686": "501100003246",  # the Dutch NWO
}

FORMATS: Final[list[Format]] = [
    *(
        _format(council, rf"({code})~([A-Z])~(\d{{5}}[\dX])/(\d)", "{0}/{1}{2}/{3}", unmistakable=True)
        for code, council in _UKRI_COUNCILS.items()
    ),
    _format("501100000265", r"MC~(UU|UP|PC|EX)~(\d{5})/(\d+)", "MC_{0}_{1}/{2}", unmistakable=True),
    _format("501100000265", r"G~(\d{7})", "G{0}"),
    _format(_WELLCOME, r"(?:WT)?~(\d{6})/([A-Z])/(\d\d)/([A-Z])", "{0}/{1}/{2}/{3}", unmistakable=True),
    _format(_WELLCOME, r"(?:WT)?~(\d{5,6})/(\w)/(\w\w)/(\w)", "{0:0>6}/{1}/{2}/{3}"),
    _format(_WELLCOME, r"(?:WT)?~(\d{5,6})(?:MA|AIA|MF)?", "{0:0>6}"),
    _format(_NSF, rf"(?:NSF)?~(?:{_NSF_DIVISIONS})~#?(\d\d)~(\d{{5}})", "{0}{1}", unmistakable=True),
    _format(_NSF, r"(?:NSF)?~(?:[A-Z]{2,4})?~(\d\d)~(\d{5})", "{0}{1}"),
    _format(NIH, r"HHSN~(\d{3})~(\d{4})~(\d{5})~([A-Z])", "HHSN{0}{1}{2}{3}", unmistakable=True),
    _format(
        "100000015", r"DE~([A-Z]{2}\d\d)~(\d\d)~([A-Z]{2})~(\d{5})", "DE-{0}-{1}{2}{3}", unmistakable=True
    ),  # Energy
    _format("100000015", r"DE~(SC|EE|AR|NA|FE)~(\d{7})", "DE-{0}{1}", unmistakable=True),
    _format("100000005", r"(W81XWH|W911NF)~(\d\d)~(\w)~(\d{4})", "{0}-{1}-{2}-{3}", unmistakable=True),  # Defense
    _format("100000006", r"N00014~(\d\d)~(\w)~(\d{4})", "N00014-{0}-{1}-{2}", unmistakable=True),  # Naval Research
    _format("501100000289", r"(C\d{2,5})~(A\d{4,5})", "{0}/{1}"),  # Cancer Research UK
    _format(  # the Royal Society
        "501100000288", r"(URF|DHF|RGF|RGS|IES)[\\/](R\d|EA)[\\/](\d{6})", r"{0}\{1}\{2}", unmistakable=True
    ),
    _format("100000865", r"OPP~(1\d{6})", "OPP{0}"),  # Gates Foundation
    _format(_EU, r"(?:[A-Z][A-Z\d]*[- ])*(?:20\d\d[- ])?(?:[A-Z]+[- ])*(101\d{6}|\d{6})", "{0}"),
    _format("501100001809", r"(?:NSFC)?~([1-8]\d{7}|U\d{7}|U\d\dA\d{4,5}|[1-8]\d{10})", "{0}"),  # NSFC
    _format("501100012166", r"(20\d\d)~(YF[A-Z])~(\d{7})", "{0}{1}{2}"),  # China's key R&D programme
    _format(_JSPS, r"JP~(\d\d)~([HKJF]\d{5}|K[KF]\d{4})", "JP{0}{1}", unmistakable=True),
    _format(_JSPS, r"(?:JP)?~(\d\d)~([HKJF]\d{5}|K[KF]\d{4}|\d{6})", "JP{0}{1}"),
    _format("501100002241", r"JPMJ~([A-Z]{2}\w{4})", "JPMJ{0}", unmistakable=True),  # JST
    _format("501100003725", r"(?:NRF)?~(20\d\d)~([RMKS]\d[A-Z]\d[A-Z]\d?)~(\d{6,8})", "{0}{1}{2}"),  # Korea's NRF
    _format("501100001659", r"(?:DFG)?~(SFB|TRR|GRK|SPP|FOR|EXC|KFO)~(\d{2,4}(?:/\d)?)", "{0} {1}"),
    _format("501100001659", r"(?:DFG)?~([A-ZÄÖÜ]{1,4})~(\d{2,4}) ?[-/] ?(\d{1,3})-(\d)", "{0} {1}/{2}-{3}"),
    _format("501100001659", r"(\d{9})", "{0}"),
    _format(
        "501100001665",
        r"ANR~(?:20)?(\d\d)~([A-Z][A-Z\d]{3})~(\d{1,4})(?:-0\d)?",
        "ANR-{0}-{1}-{2:0>4}",
        unmistakable=True,
    ),
    _format("501100001711", r"(\d{6}|\d\d[A-Z\d]{4}|[A-Z]{2}[A-Z\d]{4})[-_ ](\d{6})(?:/\d)?", "{0}_{1}"),  # Swiss NSF
    _format("501100000038", r"RGPIN~(20\d\d)~(\d{5})", "RGPIN-{0}-{1}", unmistakable=True),  # NSERC
    _format("501100000024", r"(MOP|PJT|FDN)~(\d{5,6})", "{0}-{1}"),  # CIHR
    _format("501100000923", r"(DP|DE|FT|LP|FL|CE|LE)~(\d{9}|\d{7})", "{0}{1}"),  # Australian Research Council
    _format("501100000925", r"(?:APP|GNT|ID)?~(\d{6,7})", "{0}"),  # NHMRC
    _format("501100000272", r"NIHR~(\d{6})", "NIHR{0}", unmistakable=True),
    # The DOIs that funders give to their awards.
    *(
        _format(funder, rf"({re.escape(prefix)}/.+)", "{0}", unmistakable=True)
        for prefix, funder in DOI_PREFIXES.items()
    ),
    # The Public Health Service's other formats in the paper's Table 3.
    _format("100000133", r"(\d{3})~(\d\d)~(\d{3,4})", "{0}-{1}-{2}"),
    _format("100000030", r"(\w\w)[-/_ ](\d{2,3})[-/_ ](\d{3,4})", "{0}-{1}-{2}"),
    _format("100000030", r"CDC~(\d{5})", "CDC-{0}", unmistakable=True),
    _format(HHS, r"HHS([A-MO-Z])~(\d{12}[A-Z])", "HHS{0}{1}", unmistakable=True),
]


def formats_of(number: str) -> list[FormatMatch]:
    """Every format that the number fits. Which one applies depends on the funder."""
    return _FITS.get(plain(number))


def _has_format(text: str) -> list[FormatMatch]:
    return [
        FormatMatch(each.fundref, each.spelling.format(*found.groups()), each.unmistakable)
        for each in FORMATS
        if text.startswith(each.opening) and (found := each.pattern.fullmatch(text))
    ]


_FITS: Final = Memo(_has_format, 256)  # Several stages ask about each number of an article.
