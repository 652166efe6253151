"""PubMed's citation records: no full text, but MeSH terms and the grants that NLM has indexed."""

from grantline.article import Article, Metadata, TaggedAward, Zone
from grantline.readers.bylines.publishers import pubmed_byline
from grantline.readers.headings import zone_of_heading
from grantline.readers.xml.parse import Element
from grantline.readers.xml.walk import Vocabulary, plain_text, read_blocks, roles

DELETIONS = ("DeleteCitation", "DeleteDocument")
_ZONES = {"Affiliation": Zone.AFFILIATION, "CoiStatement": Zone.DISCLOSURE}
_TEXTS = ("ArticleTitle", "AbstractText", *_ZONES)
_VOCABULARY = Vocabulary(
    roles(style="b i u sub", raised="sup", skipped="math", section=" ".join(_TEXTS)),
    lambda name, element: _ZONES.get(name) or zone_of_heading(element.get("Label", "")),
)


def read(record: Element) -> Article:
    texts = list(record.iter(*(f"{{*}}{name}" for name in _TEXTS)))
    awards = [
        TaggedAward(_field(grant, "{*}GrantID"), _field(grant, "{*}Agency"), None) for grant in record.iter("{*}Grant")
    ]
    return Article(
        "pubmed", read_blocks(texts, _VOCABULARY), lambda: _read_metadata(record), awards, byline=pubmed_byline(record)
    )


def deleted_pmids(root: Element) -> tuple[str, ...] | None:
    """Those that an update file withdraws. None if it has no such list."""
    lists = list(root.iter(*DELETIONS))
    return tuple(filter(None, (plain_text(pmid) for each in lists for pmid in each.iter("PMID")))) if lists else None


def has_body(_record: Element) -> bool:
    return False


def _field(element: Element, path: str) -> str | None:
    return plain_text(element.find(path)) or None


def _read_metadata(record: Element) -> Metadata:
    own_id = "*/{*}ArticleIdList/{*}ArticleId[@IdType='%s']"  # Lists further down belong to the references.
    return Metadata(
        title=_field(record, ".//{*}ArticleTitle") or _field(record, ".//{*}BookTitle") or "",
        abstract=" ".join(map(plain_text, record.iterfind(".//{*}Abstract/{*}AbstractText"))),
        mesh=tuple(map(plain_text, record.iter("{*}DescriptorName"))),
        doi=_field(record, own_id % "doi") or _field(record, ".//{*}ELocationID[@EIdType='doi']"),
        pmid=_field(record, ".//{*}PMID"),
        pmcid=_field(record, own_id % "pmc"),
    )
