"""The paragraphs in which an article speaks of its funding, to be read by people and compared between revisions."""

from typing import Final, NamedTuple

from grantline.article import Block, Zone
from grantline.grants.text.passages import Passage
from grantline.records import Statement

MAX_STATEMENT_CHARACTERS: Final = 30_000  # in all
_CUT: Final = (
    f"the funding passages exceed {MAX_STATEMENT_CHARACTERS:,} characters, so the record has only some of them"
)


class Statements(NamedTuple):
    """The statements of an article come with a warning if they are not all there."""

    shown: list[Statement]
    warnings: list[str]


def select_statements(blocks: list[Block], passages: list[Passage], quoted: list[Passage]) -> Statements:
    """The funding zone, the acknowledgments that speak of money, and each paragraph that a finding quotes."""
    sentences: dict[str, list[str]] = {}
    for passage in quoted:
        sentences.setdefault(passage.block.text, []).append(passage.text)
    chosen = {each.block for each in passages if each.may_credit and each.block.zone is Zone.ACKNOWLEDGMENTS}
    chosen.update([passage.block for passage in quoted])
    zones: dict[str, Zone] = {}
    for block in blocks:
        if block.zone is Zone.FUNDING or block in chosen:
            zones.setdefault(block.text, block.zone)
    shown = {text: text for text in zones}
    fits = sum([len(text) for text in zones]) <= MAX_STATEMENT_CHARACTERS
    if not fits:
        shown = _shortened(list(zones), sentences)
    statements = [Statement(zone=zone.value, text=shown[text]) for text, zone in zones.items() if text in shown]
    return Statements(statements, [] if fits else [_CUT])


def _shortened(paragraphs: list[str], sentences: dict[str, list[str]]) -> dict[str, str]:
    """The quoted sentences get the room first, and whole paragraphs what is left."""
    shown: dict[str, str] = {}
    room = MAX_STATEMENT_CHARACTERS
    excerpts = [(text, " ".join(dict.fromkeys(sentences[text]))) for text in paragraphs if text in sentences]
    for text, version in excerpts + [(text, text) for text in paragraphs]:
        growth = len(version) - len(shown.get(text, ""))
        if growth <= room:
            shown[text], room = version, room - growth
    return shown
