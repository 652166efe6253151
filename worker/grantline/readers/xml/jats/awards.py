"""The awards that JATS and the older NLM tag sets mark up."""

from typing import Final

from grantline.article import TaggedAward
from grantline.readers.blocks import tidy
from grantline.readers.xml.parse import Element, local_name
from grantline.readers.xml.walk import plain_text

_NUMBERS: Final = ("award-id", "contract-num", "grant-num")
_SOURCES: Final = ("funding-source", "support-source", "contract-sponsor", "grant-sponsor")
AWARD_TAGS: Final = _NUMBERS + _SOURCES
_IN_ANY_NAMESPACE: Final = tuple(f"{{*}}{name}" for name in AWARD_TAGS)
_HREF: Final = "{http://www.w3.org/1999/xlink}href"

_Funder = tuple[str | None, str | None]


def read_awards(article: Element) -> list[TaggedAward]:
    groups: dict[Element | None, list[Element]] = {}
    for element in article.iter(*_IN_ANY_NAMESPACE):
        groups.setdefault(element.getparent(), []).append(element)
    awards = []
    for parent, members in groups.items():
        if parent is not None and not _is_cited(parent):
            awards += _pair(members, ordered=local_name(parent.tag) == "award-group")
    return [award for award in dict.fromkeys(awards) if any(award)]


def _is_cited(element: Element) -> bool:
    return next(element.iterancestors("{*}ref"), None) is not None


def _pair(members: list[Element], ordered: bool) -> list[TaggedAward]:
    """A number takes the funder that it is linked to, or the only one, or in a group the one just before it."""
    funders = {member: _funder(member) for member in members if local_name(member.tag) in _SOURCES}
    by_id = {source.get("id"): source for source in funders}
    by_rid = {rid: source for source in funders for rid in source.get("rid", "").split()}
    ordered = ordered and members[0] in funders
    awards, credited = [], set()
    run: list[Element] = []
    for previous, member in zip([None, *members], members, strict=False):
        if member in funders:
            run = run if previous in funders else []
            run.append(member)
            continue
        source = by_id.get(member.get("rid", ""), by_rid.get(member.get("id", "")))
        if source is None and len(funders) == 1:
            source = next(iter(funders))
        elif source is None and ordered and len(run) == 1:
            source = run[0]
        credited.add(source)
        awards.append(
            TaggedAward(plain_text(member) or None, *(funders[source] if source is not None else (None, None)))
        )
    return awards + [TaggedAward(None, *funder) for source, funder in funders.items() if source not in credited]


def _funder(source: Element) -> _Funder:
    names: list[str] = []
    ids = [href] if (href := source.get(_HREF)) else []
    _gather(source, names, ids)
    # The Funder Registry's id is the one that databases take.
    best_id = next((each for each in ids if "10.13039" in each), ids[0] if ids else None)
    return tidy("".join(names)).strip(" ,;") or None, best_id


def _gather(element: Element, names: list[str], ids: list[str]) -> None:
    names.append(element.text or "")
    for child in element:
        name = local_name(child.tag)
        if name == "institution-id" or child.get("content-type", "").endswith(("-id", "_id", "identifier", "doi")):
            ids += filter(None, [plain_text(child)])
        elif name not in _NUMBERS:
            if name in ("institution", "institution-wrap", "country"):
                names.append(" ")
            _gather(child, names, ids)
        names.append(child.tail or "")
