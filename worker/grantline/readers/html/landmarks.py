"""What a page's tags, classes and roles say about a part of it: that it is not the article, or which zone it is."""

import re
from functools import lru_cache
from typing import Final

from selectolax.lexbor import LexborNode

from grantline.article import Zone


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_MOST_CHARACTERS: Final = 300  # of an element's names
_FURNITURE: Final = re.compile(
    r"\b(?:related (?:articles?|content|items?|papers?|research)|related$|recommend\w*|similar articles"
    r"|cited ?by|citing|most (?:read|cited|viewed)|trendmd|navigation|navbar|menu|breadcrumbs?"
    r"|cookies?|advert\w*|contentinfo|comments|eletters|disqus|site footer|sr only|visually ?hidden)\b"
)
# A name has to end so: "ref-list" is a reference list, "references-enabled" is a state of the page.
_ZONE: Final = re.compile(
    r"\b(?:(?P<funding>funding(?: (?:statement|information|info|sources?|group|section))?|financial disclosure)"
    r"|(?P<acknowledgments>ack|acknowledge?ments?)"
    r"|(?P<disclosure>coi(?: statement)?|conflicts? of interests?|competing interests?)"
    r"|(?P<references>references|ref ?list|bibliography|cit list)"
    r"|(?P<footnote>(?:foot|end|author )notes?|fn(?: group)?)"
    r"|(?P<affiliation>aff|contrib group|affiliations?(?: (?:list|item|name|text|info))?))$"
)
_STATE_PREFIXES: Final = ("has ", "with ", "no ", "is ", "show ")
_NOTES: Final = "[class*=note], [id*=note], [class*=fund], [class*=ack]"
_SECTION_STARTS: Final = f"h1, h2, h3, h4, h5, h6, {_NOTES}"


class Landmark:
    """What an element's names say of it."""

    def __init__(self, is_furniture: bool, zone: Zone | None) -> None:
        self.is_furniture = is_furniture
        self.zone = zone


_NO_LANDMARK: Final = Landmark(False, None)


def names_of(node: LexborNode) -> str:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if identifier := attributes.get("id"):
        names += " " + identifier
    if role := attributes.get("role"):
        names += " " + role
    return names


def is_furniture(node: LexborNode, tag: str, landmark: Landmark, in_article: bool) -> bool:
    if tag == "footer" and not in_article:  # The site's own credits, unless it holds the article's notes.
        return not landmark.zone and not node.css_first(_NOTES)
    # Wrappers round a whole page are often named after a part of it ("menu-open").
    return landmark.is_furniture and tag != "main" and not node.css_first("h1, main")


def may_hold_a_section(node: LexborNode) -> bool:
    return node.css_first(_SECTION_STARTS) is not None


def landmark_of(names: str) -> Landmark:
    return _landmark_of_names(names[:_MOST_CHARACTERS]) if names else _NO_LANDMARK


@lru_cache(maxsize=8192)
def _landmark_of_names(names: str) -> Landmark:
    is_furniture, zone = False, None
    for name in names.split():
        landmark = _landmark_of_name(name.rstrip("0123456789-_."))  # Numbered ids differ in nothing else.
        is_furniture, zone = is_furniture or landmark.is_furniture, zone or landmark.zone
    return Landmark(is_furniture, zone)


@lru_cache(maxsize=8192)
def _landmark_of_name(name: str) -> Landmark:
    phrase = " ".join(_WORD.findall(name)).lower()
    if phrase.startswith(_STATE_PREFIXES):
        return _NO_LANDMARK
    zone = _ZONE.search(phrase)
    return Landmark(_FURNITURE.search(phrase) is not None, Zone(str(zone.lastgroup)) if zone else None)
