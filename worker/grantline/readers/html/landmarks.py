"""What a page's tags, classes and roles say about a part of it: that it is not the article, or which zone it is."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborNode

from grantline.article import Zone


def tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_NEVER_TEXT = tags("script style noscript template nav select textarea svg math iframe object canvas video -comment")
_NAMING_ATTRIBUTES = ("class", "id", "role")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_FURNITURE = re.compile(
    r"\b(?:related (?:articles?|content|items?|papers?|research)|related$|recommend\w*|similar articles"
    r"|cited ?by|citing|most (?:read|cited|viewed)|trendmd|navigation|navbar|menu|breadcrumbs?"
    r"|cookies?|advert\w*|contentinfo|comments|eletters|disqus|site footer|sr only|visually ?hidden)\b"
)
# A name has to end so: "ref-list" is a reference list, "references-enabled" is a state of the page.
_ZONE = re.compile(
    r"\b(?:(?P<funding>funding(?: (?:statement|information|info|sources?|group|section))?|financial disclosure)"
    r"|(?P<acknowledgments>ack|acknowledge?ments?)"
    r"|(?P<disclosure>coi(?: statement)?|conflicts? of interests?|competing interests?)"
    r"|(?P<references>references|ref ?list|bibliography|cit list)"
    r"|(?P<footnote>(?:foot|end|author )notes?|fn(?: group)?)"
    r"|(?P<affiliation>aff|contrib group|affiliations?(?: (?:list|item|name|text|info))?))$"
)
_STATE_PREFIXES = ("has ", "with ", "no ", "is ", "show ")


def names_of(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join(filter(None, map(attributes.get, _NAMING_ATTRIBUTES))) if attributes else ""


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
    phrases = [" ".join(_WORD.findall(name)).lower() for name in names[:300].split()]
    phrases = [phrase for phrase in phrases if not phrase.startswith(_STATE_PREFIXES)]
    zone = next((Zone(str(match.lastgroup)) for match in map(_ZONE.search, phrases) if match), None)
    return any(map(_FURNITURE.search, phrases)), zone
