"""What the tagger sees of a span: its first word, its last, those inside, and the whole."""

from typing import Final

from grantline.article import Zone
from grantline.grants.credits.context import CreditContext
from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.spans import MAX_NAME_WORDS
from grantline.grants.scoring.memo import Memo
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.lexicon import Role
from grantline.grants.text.words import word

_LENGTHS: Final = [Features([f"length:{length}"]) for length in range(MAX_NAME_WORDS + 1)]
_BUILDS: Final = [
    [[Features([f"build:{heads}|{commas}|{ands}"]) for ands in range(3)] for commas in range(3)] for heads in range(4)
]


def build_features(length: int, heads: int, commas: int, ands: int) -> list[Features]:
    """Two words such as "Trust" with a comma between them are seldom one name."""
    return [_LENGTHS[length], _BUILDS[min(heads, 3)][min(commas, 2)][min(ands, 2)]]


class SpanFeatures:
    """Span features describe the places of one sentence."""

    def __init__(self, context: CreditContext) -> None:
        self._context, self._words = context, context.sentence.words
        # For each gap between words, whether a known name goes across it.
        self._bridged = ["-"] * (len(self._words) + 1)
        for mention in context.mentions:
            if mention.span.known:
                for gap in range(mention.span.first_word + 1, mention.span.stop_word):
                    self._bridged[gap] = "+"

    def is_amid_a_name(self, gap: int) -> bool:
        """Between two capitalized words of a known name, as before "College London", no name starts or ends."""
        return self._bridged[gap] == "+" and self._words[gap - 1].capitalized and self._words[gap].capitalized

    def setting(self, index: int) -> Features:
        """What leads up to a row of capitalized words. It holds for a name that opens with any of them."""
        context, zone = self._context, self._context.sentence.zone
        left, previous, further = context.sketch_before(index), self._neighbour(index - 1), self._neighbour(index - 2)
        source, pays, in_brackets = context.sources[index], context.pays(index), context.in_brackets(index)
        earlier, later = context.separators_around(index)
        return Features(
            [
                f"left:{previous}",
                f"left-2:{further}|{previous}",
                f"left-3:{self._neighbour(index - 3)}|{further}|{previous}",
                f"before:{left[-2:]}|{context.sketch[index]}",
                f"before-4:{left[-4:]}",
                f"governor:{context.governing(index)}",
                f"since:{context.sketch_since_governor(index)[-5:]}|{source}",
                f"source:{source}|{pays}|{zone}",
                f"place:{in_brackets}|{context.in_award[index]}|{left[-1:]}",
                f"slot:{'paid' if pays else source}|{left[-1:]}|{in_brackets}",
                f"clause:{source}|{context.verb_after(index)}|{zone is Zone.FUNDING}",
                f"list:{min(earlier, 4)}|{min(later, 3)}|{left[-1:]}|{source == 2}",
                *[f"purpose:{each.folded}" for each in context.purpose(index)[:3]],
            ]
        )

    def opening(self, index: int) -> Features:
        return Features(
            [
                f"first:{self._folded(index)}",
                f"first-shape:{self._shape(index - 1)}|{self._shape(index)}|{self._bridged[index]}",
                f"left-word:{self._folded(index - 1)}",
            ]
        )

    def inside(self, index: int, known: KnowledgeBase) -> Features:
        here, shape, bridged = self._words[index], self._shape(index), self._bridged[index]
        terms = [f"shapes:{self._shape(index - 1)}|{shape}|{self._shape(index + 1)}"]
        if here.stem:
            terms.append(f"word:{here.folded}")
            terms.append(f"ending:{here.folded[-3:]}")
            terms.append(f"listed:{known.is_in_a_name(here)}|{shape}|{bridged}")
        else:
            terms.append(f"joint:{here.folded}|{bridged}")
            terms.append(f"joint-after:{self._folded(index - 1)}|{here.folded}")
            terms.append(f"joint-before:{here.folded}|{self._folded(index + 1)}")
        return Features(terms)

    def closing(self, index: int) -> Features:
        terms = [
            f"last:{self._folded(index)}",
            f"last-shape:{self._shape(index)}|{self._shape(index + 1)}|{self._bridged[index + 1]}",
            f"right-word:{self._folded(index + 1)}",
            f"last-right:{self._neighbour(index)}|{self._neighbour(index + 1)}|{self._shape(index + 2)}",
        ]
        if not self._is_capitalized(index + 1):
            right = self._context.sketch_after(index + 1)
            terms.append(f"right-2:{self._folded(index + 1)}|{self._neighbour(index + 2)}")
            terms.append(f"after:{right[:2]}")
            terms.append(f"after-4:{right[:4]}")
        return Features(terms)

    def name(self, first: int, stop: int, entries: tuple[Entry, ...] | None) -> Features | None:
        """Only for a known name, or one that the rules take to be shaped like a name."""
        mention = self._context.mention_at(first, stop)
        if entries is None and mention is None:
            return None
        fame = "unknown" if entries is None else "bare"
        if entries:
            fame = str(int(max([entry.weight for entry in entries])).bit_length() // 2)
        size = self._shape(first) if stop - first == 1 else str(min(stop - first, 4))
        is_compound = any(each.folded in (",", "and", "/") for each in self._words[first:stop])
        offered = "no" if mention is None else f"{mention.acronym is not None}|{mention.strong}"
        terms = [
            f"known:{fame}|{size}",
            f"known-in:{entries is not None}|{self._context.sources[first]}",
            f"offered:{offered}|{entries is not None}|{is_compound}",
        ]
        if entries:
            terms.append(f"name:{entries[0].name}")
        return Features(terms)

    def _folded(self, index: int) -> str:
        return self._words[index].folded if 0 <= index < len(self._words) else ""

    def _shape(self, index: int) -> str:
        return _SHAPES.get(self._words[index].text) if 0 <= index < len(self._words) else ""

    def _neighbour(self, index: int) -> str:
        """A small word as it is, and any other by its shape."""
        return self._shape(index) if self._is_capitalized(index) else self._folded(index)

    def _is_capitalized(self, index: int) -> bool:
        return 0 <= index < len(self._words) and self._words[index].capitalized


def _shape_of(text: str) -> str:
    known = word(text)
    if known.role is not Role.NONE:
        return known.term if known.capitalized else f"{known.term}x"
    if not known.stem or known.folded == "0":
        return known.folded
    if not known.capitalized:
        return "x"
    if len(text) == 1 or "." in text:
        return "X."
    return "Xx" if text[1:].islower() else "XX" if len(text) < 4 else "XXXX"


_SHAPES: Final = Memo(_shape_of, 1 << 14)
