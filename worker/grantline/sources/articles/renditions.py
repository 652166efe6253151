"""Which files of a folder or a package are one article, and which of them is read.

An article often comes as XML, as a PDF and with supplements. Each would give a record, and the last would stand.
Files are joined by a shared identifier or by a manifest. A file without an identifier also joins by its name or its
title. In doubt files stay apart: a second record costs less than a lost article.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath

from grantline.article import Preview
from grantline.readers.detect import NON_XML_FORMATS
from grantline.readers.headings import is_supplement_title
from grantline.sources.articles.documents import Location
from grantline.sources.articles.manifests import Manifest

_SHORTEST_TELLING_TITLE = 25
# Matched against a whole name, with its words set apart by single spaces.
_SUPPLEMENT_NAME = re.compile(
    r"""(?!.*[^\W\d]\ supplements?$)  # "iron supplements" is a subject
        (?:.*\ )?(?:supp|suppl|supplements?|supplementa(?:ry|l)|supporting)
            (?:\ ?(?:materials?|info|information|data|files?|methods|tables?|fig(?:ure)?s?|appendix|text|s?\ ?\d+))*
        |(?:.*\ )?(?:mmc\d+|moesm\d+\ esm|s00\d)
        |(?:appendix|fig(?:ure)?s?|tables?|data\ ?sheet|additional\ ?file|media)\ ?s?\d*
        |s\d+\ (?:table|file|text|fig|appendix)
        |cover\ ?letter|(?:response|reply)\ to\ (?:the\ )?review(?:er)?s?|readme|licen[cs]e""",
    re.VERBOSE,
)
_SUPPLEMENT_ENDING = re.compile(r"[\W_]+supplements?$", re.IGNORECASE)


@dataclass(eq=False)
class Rendition:
    """What is known of one file without its content."""

    location: Location
    preview: Preview
    size: int

    @cached_property
    def identifiers(self) -> dict[str, str]:
        """By kind, the preferred one first."""
        metadata, format = self.preview.metadata, self.preview.format
        found = {"doi": metadata.doi and metadata.doi.lower(), "pmcid": metadata.pmcid, "pmid": metadata.pmid}
        if format == "pubmed" and metadata.pmid:
            # PubMed withdraws by this alone, and its abstract must not replace the full text that has the DOI.
            return {"pmid": metadata.pmid}
        if format in ("text", "pdf", "docx") and is_supplement_title(metadata.title):
            return {}  # They are its article's.
        return {kind: value for kind, value in found.items() if value}

    @cached_property
    def seems_a_supplement(self) -> bool:
        return is_supplement_title(self.preview.metadata.title) or _has_supplement_name(self.location.path)

    @property
    def rank(self) -> tuple[bool, bool, bool, bool, int]:
        format = self.preview.format
        is_xml = format not in NON_XML_FORMATS
        place = 0 if is_xml else NON_XML_FORMATS.index(format)
        return not self.seems_a_supplement, self.preview.has_text, is_xml, bool(self.identifiers), place


@dataclass(eq=False)
class ArticleFiles:
    """The renditions of one article, in the order in which they were found."""

    renditions: list[Rendition]
    identifiers: dict[str, str] = field(default_factory=dict)

    @property
    def identifier(self) -> str | None:
        """It may come from another file than the best, such as the metadata beside a manuscript."""
        return next((self.identifiers[kind] for kind in ("doi", "pmcid", "pmid") if kind in self.identifiers), None)

    @cached_property
    def best(self) -> Rendition:
        """Of equals the last, which is the later version, unless it is only a fragment."""
        top = max(each.rank for each in self.renditions)
        equals = [each for each in self.renditions if each.rank == top]
        largest = max(each.size for each in equals)
        return [each for each in equals if each.size * 2 > largest or not each.preview.has_text][-1]


class Supplements:
    """Tells the files that only come with an article."""

    def __init__(self, renditions: Sequence[Rendition], manifests: Sequence[Manifest]) -> None:
        self._listed = {path for manifest in manifests for path in manifest.supplements}
        self._articles = {path for manifest in manifests for path in manifest.renditions}
        paths = [each.location.path for each in renditions if not each.seems_a_supplement]
        self._folders = {path.parent for path in paths}
        self._names = {(path.parent, path.stem) for path in paths}

    def includes(self, rendition: Rendition) -> bool:
        return not rendition.identifiers and self.includes_path(rendition.location.path, rendition.seems_a_supplement)

    def includes_path(self, path: PurePosixPath, seems_one: bool = False) -> bool:
        """A file that only seems a supplement needs an article beside or above it."""
        if path in self._articles:
            return False
        if path in self._listed or any(each.suffix and each in self._listed for each in path.parents):  # in a zip
            return True
        owner, is_named_after_one = _SUPPLEMENT_ENDING.subn("", path.stem)
        if is_named_after_one and (path.parent, owner) in self._names:  # smith.pdf and smith_supplement.pdf
            return True
        return (seems_one or _has_supplement_name(path)) and not self._folders.isdisjoint(path.parents)


def group(renditions: Sequence[Rendition], manifests: Sequence[Manifest]) -> dict[Rendition, ArticleFiles]:
    """Each rendition's article."""
    listed_in = defaultdict(list)
    for number, manifest in enumerate(manifests):
        for path in manifest.renditions:
            listed_in[path].append(("manifest", number))
    articles: dict[Rendition, ArticleFiles] = {}
    by_key: dict[Hashable, ArticleFiles] = {}
    # Those with the most identifiers go first, so that the others find them.
    for rendition in sorted(renditions, key=lambda each: -len(each.identifiers)):
        sure: list[Hashable] = [*rendition.identifiers.items(), *listed_in.get(rendition.location.path, ())]
        hints = list(_hints(rendition))
        known = [by_key[key] for key in sure if key in by_key]
        if not rendition.identifiers:
            known += [by_key[key] for key in hints if key in by_key and _lacks_format(by_key[key], rendition)]
        article = next((each for each in known if _agree(each.identifiers, rendition.identifiers)), ArticleFiles([]))
        article.identifiers = rendition.identifiers | article.identifiers
        articles[rendition] = article
        article.renditions.append(rendition)
        # Between files that both lack an identifier, the name and the title must agree together.
        for key in sure + (hints if article.identifiers else hints[2:]):
            by_key.setdefault(key, article)
    order = {rendition: index for index, rendition in enumerate(renditions)}
    for article in set(articles.values()):
        article.renditions.sort(key=order.__getitem__)
    return articles


def _hints(rendition: Rendition) -> Iterator[Hashable]:
    """The name without its suffix; then, if the title is long enough to tell, the title, and the two together."""
    path = rendition.location.path
    name = "name", path.parent, path.stem
    yield name
    title = re.sub(r"\W", "", rendition.preview.metadata.title.lower())
    if len(title) >= _SHORTEST_TELLING_TITLE:
        yield "title", title
        yield name, title


def _lacks_format(article: ArticleFiles, rendition: Rendition) -> bool:
    return all(each.preview.format != rendition.preview.format for each in article.renditions)


def _agree(one: dict[str, str], other: dict[str, str]) -> bool:
    """The preferred kind that both have decides."""
    return next((one[kind] == value for kind, value in other.items() if kind in one), True)


def _has_supplement_name(path: PurePosixPath) -> bool:
    """Its own, or that of a zip around it."""
    names = [path.stem, *(part[:-4] for part in path.parts[:-1] if part.lower().endswith(".zip"))]
    return any(_SUPPLEMENT_NAME.fullmatch(" ".join(re.findall(r"[^\W_]+", name.lower()))) for name in names)
