"""Which DOI on a PDF's first page is the article's own.

The DOI becomes the article's id, so one that is only cited would overwrite the cited paper's record. A DOI counts
where a publisher puts it: in "Cite this article", on a line of its own, or in the journal's line at the head or foot
of the page. It never counts in a sentence, a reference or a pointer to another work.
"""

import re

from grantline.article import Zone
from grantline.readers.headings import zone_of_heading
from grantline.readers.pdf.pages import Line, Page

_DOI = re.compile(
    r"(?:doi\W{1,3})?(?:doi\W{1,3}|(?:https?://)?(?:dx\.|www\.)?doi\.org/)(10\.\d{4,9}/\S*\w)", re.IGNORECASE
)
_CITES_ITSELF = re.compile(
    r"^Citation:|\b(?:cite|citation for|link to) this\b|\bhow to cite\b|\bcite (?:it )?as\b", re.IGNORECASE
)
_POINTS_ELSEWHERE = re.compile(
    r"\b(?:re:|see\b|(?:comment(?:ary|s)?|reply|response|correction|corrigendum|erratum|addendum) (?:on|to)\b"
    r"|(?:of|to|the) (?:the )?(?:original|related|linked|companion)\b|original (?:article|paper):|refers to|regarding"
    r"|(?:related|linked) (?:article|paper)|retract|registration|data ?set|data availab|preprint:|deposited)",
    re.IGNORECASE,
)
# A reference's number, or its authors as "Lark AB," or "Lark, A.".
_REFERENCE = re.compile(
    r"^(?:\[\d{1,3}\]|\d{1,2}[.)]?) ?[A-Z]|[a-z] [A-Z]{1,3}(?:[,.]| \(| et)|[a-z], [A-Z]\.|\bet al\b"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_UNFINISHED = re.compile(r"(?:[(\[,:]|\b(?:at|in|by|from|as|is|to|paper|article|study))$")
_ORDINARY_WORD = re.compile(r"(?<!\S)(?!(?:of|and|the|et|al|pages|pp|vol|no)\b)[a-z]{2,}(?![./:]\S)\b")
_BROKEN_OFF = ("/", ".", "-", "_")
_MOST_LINES_BEFORE = 8


def own_doi(page: Page) -> str | None:
    """None also if the page seems to have two."""
    found = set()
    references_start: Line | None = None
    for index, line in enumerate(page.lines):
        if zone_of_heading(line.text) is Zone.REFERENCES:
            references_start = line
        doi = _DOI.search(line.text)
        if doi is None or _is_broken_off(line.text[doi.end() :], page.lines[index + 1 : index + 2]):
            continue
        # Below "References", only the foot of the page can be the journal's, set apart from the list.
        is_listed = references_start is not None and line.baseline < references_start.baseline
        is_set_apart = page.in_margin(line) and not _lines_above(page.lines, index)
        if (is_set_apart or not is_listed) and _is_own(page, index, doi):
            found.add(doi[1].lower())
    return found.pop() if len(found) == 1 else None


def _is_broken_off(after: str, following: list[Line]) -> bool:
    """The start of a DOI would be the id of all that journal's articles."""
    return after in _BROKEN_OFF and any(line.text[0].isdigit() or line.text[0].islower() for line in following)


def _is_own(page: Page, index: int, doi: re.Match[str]) -> bool:
    line = page.lines[index]
    above = _lines_above(page.lines, index)
    before, after = line.text[: doi.start()].strip(), line.text[doi.end() :].strip(" .")
    if any(map(_CITES_ITSELF.search, [*above, before])):
        return True
    lead = " ".join([*above, before]).strip()
    if _POINTS_ELSEWHERE.search(" ".join([*above[-2:], before])) or after.startswith((")", "]")):
        return False
    if len(_ORDINARY_WORD.findall(f"{before} {after}")) > 1:
        return False
    if page.in_head(line) and not _ORDINARY_WORD.search(lead):  # A journal's line may start with "Lark et al."
        return True
    if _YEAR.search(lead) and any(map(_REFERENCE.search, [*above, before])):
        return False
    if before or after:
        return page.in_margin(line) or not (_REFERENCE.search(before) or _ORDINARY_WORD.search(f"{before} {after}"))
    goes_on = above and any(below.text[0].islower() for below in page.lines[index + 1 : index + 2])
    return not (_UNFINISHED.search(lead) or goes_on)


def _lines_above(lines: list[Line], index: int) -> list[str]:
    """Those of the same paragraph, back to any earlier DOI."""
    above: list[str] = []
    line = lines[index]
    for earlier in reversed(lines[max(0, index - _MOST_LINES_BEFORE) : index]):
        is_close = 0 < earlier.baseline - line.baseline < 2.1 * line.size and abs(earlier.size - line.size) < 1
        if not is_close or _DOI.search(earlier.text):
            break
        above.insert(0, earlier.text)
        line = earlier
    return above
