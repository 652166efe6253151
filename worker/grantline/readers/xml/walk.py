"""An element tree → blocks, steered by a format's vocabulary."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

from grantline.article import Block, Zone
from grantline.readers.blocks import CREDIT_ZONES, GAP, BlockWriter, is_note_mark, tidy
from grantline.readers.xml.parse import Element, local_name


class Role(Enum):
    """What an element does to the text around it."""

    STYLE = auto()  # Part of the word around it.
    PHRASE = auto()  # Part of the sentence, but a word of its own. The role of any unlisted element.
    RAISED = auto()  # As STYLE, unless it is a footnote mark.
    POINTER = auto()  # As PHRASE, unless it is a footnote mark.
    FORMULA = auto()  # MathML. As SKIPPED, unless all that it sets is a code, as TeX's authors do with a grant number.
    SKIPPED = auto()
    PARAGRAPH = auto()
    SECTION = auto()  # Bounds the reach of a heading, and may have a zone.
    HEADING = auto()
    ROW = auto()
    STUB = auto()  # Stands for a part that was cut before parsing.


# Reading a member from its enum costs as much as the rest of a step of the walk.
_STYLE: Final = Role.STYLE
_PHRASE: Final = Role.PHRASE
_RAISED: Final = Role.RAISED
_POINTER: Final = Role.POINTER
_FORMULA: Final = Role.FORMULA
_SKIPPED: Final = Role.SKIPPED
_PARAGRAPH: Final = Role.PARAGRAPH
_SECTION: Final = Role.SECTION
_HEADING: Final = Role.HEADING
_STUB: Final = Role.STUB

_CODE: Final = re.compile(r"(?=.*\d{4})[A-Z\d][\w ./‐–−-]{3,40}")
_MATH_TOKENS: Final = frozenset({"mi", "mn", "mo", "mtext"})
_MATH_ON_ONE_LINE: Final = _MATH_TOKENS | {"math", "mrow", "mstyle", "mspace", "semantics", "annotation"}


def roles(**names: str) -> dict[str, Role]:
    """`roles(style="b i", row="tr")`"""
    return {name: Role[role.upper()] for role, listed in names.items() for name in listed.split()}


@dataclass(frozen=True)
class Vocabulary:
    """Tells the walker what one format's elements mean."""

    roles: dict[str, Role]
    # The zone of a section, from its local name and its attributes. None inherits.
    zone_of: Callable[[str, Element], Zone | None]
    # Gives an element whose content is what a stub stands for.
    restore: Callable[[Element], Element] | None = None


def read_blocks(elements: Iterable[Element], vocabulary: Vocabulary) -> list[Block]:
    walker = _Walker(vocabulary)
    for element in elements:
        outer = walker.writer.enter(vocabulary.zone_of(local_name(element.tag), element))
        walker.walk(element)
        walker.writer.leave(outer)
    return walker.writer.blocks


def text_of(element: Element | None, vocabulary: Vocabulary) -> str:
    """All of an element as one line."""
    if element is None:
        return ""
    return _Walker(vocabulary).line(element) if len(element) else tidy(element.text or "")


def plain_text(element: Element | None) -> str:
    """For elements that hold nothing but text and styles."""
    if element is None:
        return ""
    return tidy("".join(element.itertext()) if len(element) else element.text or "")  # type: ignore[arg-type]


class _Walker:
    """Walks an element tree into a `BlockWriter`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.writer = BlockWriter()
        self._roles = vocabulary.roles
        self._zone_of = vocabulary.zone_of
        self._restore = vocabulary.restore

    def line(self, element: Element) -> str:
        self.walk(element, in_line=True)
        return self.writer.take_text()

    def walk(self, element: Element, in_line: bool = False) -> None:
        """`in_line`: inside a cell or a heading, where paragraphs do not end the block."""
        writer, parts = self.writer, self.writer.parts
        if text := element.text:
            parts.append(text)
        if not len(element):  # Most elements have no child, and an iterator is dear.
            return
        for child in element:
            name = child.tag
            role = self._roles.get(name)
            if role is None:
                name = local_name(name)
                role = self._roles.get(name, _PHRASE)
            if role is _STYLE:
                self.walk(child, in_line)
            elif role is _STUB:
                if not in_line:
                    writer.end_block()
                if self._restore and (in_line or writer.zone in CREDIT_ZONES):
                    self.walk(self._restore(child), in_line)
            elif role is _PARAGRAPH and not in_line:
                writer.end_block()
                self.walk(child)
                writer.end_block()
            elif role is _SKIPPED:
                if parts:
                    parts.append(GAP)
            elif role is _FORMULA:
                parts.append(GAP + _code_in(child) + GAP)
            elif role is _RAISED or role is _POINTER:
                self._add_unless_mark(child, role)
            elif role is _PHRASE or in_line:
                border = GAP if role is _PHRASE else " "
                parts.append(border)
                self.walk(child, in_line)
                parts.append(border)
            elif role is _SECTION:
                outer = writer.enter(self._zone_of(name, child))
                self.walk(child)
                writer.leave(outer)
            elif role is _HEADING:
                writer.end_block()
                writer.add_heading(self.line(child))
            else:
                writer.end_block()
                writer.add_row([self.line(cell) for cell in child])
            if text := child.tail:
                parts.append(text)

    def _add_unless_mark(self, element: Element, role: Role) -> None:
        text, parts = element.text or "", self.writer.parts
        if len(element):
            start = len(parts)
            self.walk(element, in_line=True)
            text = "".join(parts[start:])
            del parts[start:]
        if is_note_mark(tidy(text) if len(element) else text.strip()):
            parts.append(GAP)
        else:
            parts.append(text if role is _RAISED and not text.isdigit() else GAP + text + GAP)


def _code_in(formula: Element) -> str:
    tokens = []
    for element in formula.iter():
        name = local_name(element.tag)
        if name not in _MATH_ON_ONE_LINE:
            return ""
        if name in _MATH_TOKENS:
            tokens.append((element.text or "").strip())
    text = "".join(tokens)
    return text if _CODE.fullmatch(text) else ""
