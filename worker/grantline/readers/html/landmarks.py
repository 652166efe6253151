"""What a page's tags, classes and roles say about a part of it: that it is not the article, or which zone it is."""

import re
from functools import lru_cache
from typing import Final

from selectolax.lexbor import LexborNode

from grantline.article import Zone


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NEVER_TEXT: Final = tags("script style noscript template nav select textarea svg math iframe object canvas video")
_WORD: Final = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_NUMBERS: Final = re.compile(r"\d+")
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


def names_of(node: LexborNode) -> str:
    attributes = node.attributes
    names = attributes.get("class") or ""
    if identifier := attributes.get("id"):
        names += " " + identifier
    if role := attributes.get("role"):
        names += " " + role
    return names


def is_furniture(node: LexborNode, tag: str, names: str, in_article: bool) -> bool:
    if tag in _NEVER_TEXT:
        return True
    if tag == "footer" and not in_article:  # The site's own credits, unless it holds the article's notes.
        return not _classify(names)[1] and not node.css_first("[class*=note], [id*=note], [class*=fund], [class*=ack]")
    # Wrappers round a whole page are often named after a part of it ("menu-open").
    return _classify(names)[0] and tag != "main" and not node.css_first("h1, main")


def zone_of(names: str) -> Zone | None:
    return _classify(names)[1]


@lru_cache(maxsize=4096)
def _classify(names: str) -> tuple[bool, Zone | None]:
    return _classify_words(_NUMBERS.sub("0", names))  # Numbered ids differ in nothing else.


@lru_cache(maxsize=4096)
def _classify_words(names: str) -> tuple[bool, Zone | None]:
    phrases = [" ".join(_WORD.findall(name)).lower() for name in names[:300].split()]
    phrases = [phrase for phrase in phrases if not phrase.startswith(_STATE_PREFIXES)]
    zone = next((Zone(str(match.lastgroup)) for match in map(_ZONE.search, phrases) if match), None)
    return any(map(_FURNITURE.search, phrases)), zone
