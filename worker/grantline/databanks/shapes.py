"""What each databank's accessions look like. Names are spelt as in MEDLINE's DataBankName."""

import re
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from grantline.databanks.patterns import compiled
from grantline.readers.scan import PatternSet

# For the scan of a whole article. Shapes that anything could have are found by the words that go with them.
CUES = (
    r"NCT[ #:-]{0,2}0\d",
    r"ISRCTN|ACTRN|ANZCTR|ChiCTR|CTRI/|DRKS|IRCT|PACTR|UMIN[ 0-]|NTR ?\d\d\d",
    r"Eudra|EUDRA|Trials? Register|Trials Database|trialregister|Hospital Medical Info|Iranian [Rr]egistry",
    r"GS[EM] ?\d\d\d|[SED]R[APRSX]\d\d\d\d|PRJ[NED][A-Z]|phs00",
    r"[Dd]ryad\.|[Ff]ig[Ss]hare",
    r"deposited (?:in|at|to|with|under|on)|[Aa]ccession (?:[Nn][ou]|[Cc]ode|ID|#)|[A-Z]00000000",
    r"(?:in|to|at|into|from) (?:the )?(?:NCBI |RCSB )?(?:Gen[Bb]ank|Protein Data Bank)",
    r"(?:Gene?[Bb]ank|PDB) (?:accession|reference|number|entry)|Gen[Bb]ank:|PDB (?:code|ID)s? ?[<|]",
    r"[A-Z][A-Z]\d\d\d\d\d\d",  # In a table's row, a sequence's accession has no word beside it.
    r"following previously published|following data ?sets? w",
)

_DASHES = "‐‑‒–—−"
_FIVE_DIGITS = re.compile("[0-9][0-9]{4}")  # `re` skips ahead only to a first class that is not repeated.
# What may stand between a registry's prefix and its digits: "ISRCTN: ", "NTR registration number ", "UMIN (No. ".
_NUMBER = r"(?:[ (),]{1,3}(?i:registry|registration|trial|number|no\.?|ID)){0,3}[ :#,)-]{0,3}"
_NUCLEOTIDE_BANKS = (
    "GenBank|Genbank|genbank|GENBANK|Gen Bank|GeneBank|Genebank|Gene Bank|Gene bank|NCBI|DDBJ|EMBL|ENA|INSDC"
    "|Nucleotide Archive|Biotechnology Information|shotgun project|WGS accession"
)
_LEAD_IN = r"(?:are|is|were|was|been) (?:deposited|submitted|available) (?=.{0,200}ccession)"


class Shape(NamedTuple):
    """One way in which a databank's accessions are printed."""

    name: str
    # A block is searched only if it holds one of these.
    marks: tuple[str, ...]
    # Its group `id` is the accession, less the prefix.
    pattern: str
    prefix: str = ""
    is_trial: bool = False
    # For shapes that genes, strains and catalogue numbers have too: what the sentence or one just before must say.
    context: str | None = None
    # Its accessions hold five digits in a row. Few sentences do, and the others are spared the search.
    is_long: bool = False


def _trial(name: str, prefix: str, digits: str) -> Shape:
    """`digits` has at least five in a row."""
    return Shape(name, (prefix,), rf"{prefix}{_NUMBER}(?P<id>{digits})", prefix, is_trial=True, is_long=True)


SHAPES = (
    _trial("ClinicalTrials.gov", "NCT", r"0\d{7}"),
    _trial("ISRCTN", "ISRCTN", r"\d{8}"),
    Shape(
        "EudraCT",
        ("Eudra", "EUDRA", "Trials Register", "Trials Database"),
        r"(?P<id>20\d\d-0\d{5}-\d\d)",
        is_trial=True,
    ),
    Shape("ANZCTR", ("ACTRN", "ANZCTR"), rf"(?:ACTRN|ANZCTRN?){_NUMBER}0?(?P<id>126\d{{11}})p?", "ACTRN", True),
    Shape("ChiCTR", ("ChiCTR",), r"ChiCTR ?(?P<id>-? ?[A-Z]{3,4} ?-? ?\d{8}|\d{10})", "ChiCTR", is_trial=True),
    _trial("CTRI", "CTRI", r"/20\d\d/\d{2,3}/\d{6}"),
    _trial("DRKS", "DRKS", r"\d{8}"),
    Shape("IRCT", ("IRCT", "Iranian"), r"(?:IRCT)?(?P<id>(?:20|13)\d{8,13}N\d{1,3})", "IRCT", is_trial=True),
    Shape("NTR", ("NTR",), rf"NTR{_NUMBER}(?P<id>\d{{3,4}})", "NTR", is_trial=True, context="(?i)trial|regist"),
    Shape(
        "NTR",
        ("Trial Register", "trialregister"),
        r"(?P<id>NL\d{3,4})(?![.\d]\d)",
        is_trial=True,
        context="Netherlands|Dutch|trialregister",
    ),
    _trial("PACTR", "PACTR", r"\d{15,16}"),
    Shape(
        "UMIN-CTR",
        ("UMIN", "Information Network"),
        rf"(?:UMIN(?:-CTR)?|Network){_NUMBER}(?P<id>0000\d{{5}})",
        "UMIN",
        True,
    ),
    Shape("GEO", ("GSE", "GSM"), r"(?P<id>GS[EM] ?\d{3,8})"),
    Shape("SRA", ("SR", "ERP", "ERR", "ERS", "ERX", "ERA", "DR"), r"(?P<id>[SED]R[APRSX]\d{6,9})", is_long=True),
    Shape("BioProject", ("PRJ",), r"(?P<id>PRJ(?:NA|E[AB]|D[AB]) ?\d{3,8})"),
    Shape("dbGaP", ("phs0",), r"(?P<id>phs\d{6}(?:\.v\d+(?:\.p\d+)?)?)"),
    Shape("Dryad", ("ryad.",), r"(?:10\.5061/ ?)?[Dd]ryad\.(?!org|com)(?P<id>[a-z\d]{3,12})", "10.5061/dryad."),
    Shape("figshare", ("figshare.",), r"(?P<id>10\.\d{4,5}/m9\.figshare\.(?:c\.)?\d+)(?:\.v\d+)?"),
    # Journals and universities have figshare portals with DOIs of their own.
    Shape("figshare", ("igshare", "igShare"), r"(?P<id>10\.2\d{4}/[a-z\d.]+?\.\d{7,8})", context="(?i)figshare"),
    Shape(
        "RefSeq",
        ("RefSeq", "Refseq", "NC_", "NZ_"),
        r"(?P<id>(?:N[CGMPRTW]_|[XWY][MPR]_|NZ_[A-Z]{2,6})\d{6,9})(?:\.\d+)?",
        context="(?i)refseq|gen ?bank|NCBI",
        is_long=True,
    ),
    Shape(
        "GENBANK",
        tuple(_NUCLEOTIDE_BANKS.split("|")),
        r"(?!GS[EM]|[SED]R[APRSX]|PXD|NCT|SAM|PRJ|EGA|MSV|CRA|HRA|CNP)"
        r"(?P<id>[A-RT-Z]\d{5}|[A-Z]{2} ?\d{6}|[A-Z]{2}\d{8}|[A-Z]{3}\d{5}|[A-Z]{4}\d{8,10}|[A-Z]{6}\d{9,11}|GCA_\d{9})"
        r"(?:\.\d+)?",
        context=f"{_NUCLEOTIDE_BANKS}|[Aa]ccession",
        is_long=True,
    ),
    # The commonest shape, and a whole genome's, where the text names no bank. Seed banks use PI, EC and IC.
    Shape(
        "GENBANK", ("ccession",), r"(?!PI|EC|IC)(?P<id>[A-Z]{2}\d{6})(?:\.\d+)?", context="[Aa]ccession", is_long=True
    ),
    Shape("GENBANK", (" | ",), r"(?!PI|EC|IC)(?P<id>[A-Z]{2}\d{6})(?:\.\d+)?", is_long=True),  # in a table
    Shape("GENBANK", ("00000000",), r"(?P<id>[A-Z]{4}0{8}|[A-Z]{6}0{9})"),
    Shape(
        "PDB",
        ("PDB", "Data Bank", "Databank", "data bank"),
        # Not a year, nor a quantity such as "10nt" or "100K".
        r"(?<![.+-])(?!\d{4}|\d{3}[CKMXx]|\d\d[a-z]{2})(?P<id>[1-9](?:[A-Z\d]{3}|[a-z\d]{3}))",
        context=r"PDB|(?i:protein data ?bank)",
    ),
)


class Occurrence(NamedTuple):
    """An accession, and where a sentence prints it."""

    shape: Shape
    accession: str
    start: int
    end: int


def plain_dashes(text: str) -> str:
    """Of the same length, so that offsets hold."""
    for dash in _DASHES:
        text = text.replace(dash, "-")
    return text


def shapes_in(text: str) -> list[Shape]:
    """The shapes that a block may hold."""
    return _long_enough_for(text, [SHAPES[index] for index in _marks().indexes_in(text)])


@cache
def _marks() -> PatternSet:
    return PatternSet(["|".join(map(re.escape, shape.marks)) for shape in SHAPES], first_only=True)


def _long_enough_for(text: str, shapes: list[Shape]) -> list[Shape]:
    short = [shape for shape in shapes if not shape.is_long]
    return shapes if len(short) < len(shapes) and _FIVE_DIGITS.search(text) else short


def occurrences(sentences: list[str], shapes: list[Shape]) -> list[Occurrence]:
    """Those in the first sentence, in order. The others, which come before it in its block, give context."""
    sentence = sentences[0]
    found = []
    for shape in _long_enough_for(sentence, shapes):
        start = 0
        if shape.context:
            if not any(map(compiled(shape.context).search, sentences)):
                continue
            # "The genes ABC12345 and… are in GenBank under accession…": what comes first is the thing deposited.
            if not shape.is_trial and (lead_in := compiled(_LEAD_IN).search(sentence)):
                start = lead_in.start()
        for match in _accession_pattern(shape.pattern).finditer(sentence, start):
            accession = shape.prefix + match["id"].replace(" ", "")
            found.append(Occurrence(shape, accession.upper() if shape.name == "PDB" else accession, *match.span()))
    return sorted({each.start: each for each in reversed(found)}.values(), key=attrgetter("start"))


@cache
def _accession_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})(?![A-Za-z\d]|-[A-Z]\d?\b)", re.ASCII)  # not within a strain's name
