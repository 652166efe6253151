"""What the ranker of credits sees of a mention: its own words, the words that govern it, and the numbers near it."""

from typing import Final

from grantline.article import Zone
from grantline.grants.credits.items import list_items
from grantline.grants.funders.features import mention_features
from grantline.grants.funders.mentions import Mention
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.spelling import squeezed
from grantline.grants.text.words import Sentence, Word

_NEAR: Final = 6
_FAR: Final = 60
# Besides the words of support, these open a list of names.
_THANKS: Final = frozenset(
    {"thank", "thanks", "grateful", "acknowledge", "acknowledges", "acknowledged", "indebted", "gratitude", "provided"}
    | {"received", "receives", "recipient", "holds", "performed", "conducted", "carried", "member", "employee"}
)


class CreditContext:
    """A sentence as its mentions' features need it, worked out once for all of them.

    Its sketch is that of `links.sketch`, with L for a name that a number has taken.
    """

    def __init__(self, sentence: Sentence, mentions: list[Mention], links: list[Link]) -> None:
        self.sentence = sentence
        marks = [word.mark for word in sentence.words]
        for mention in mentions:
            if mention.strong:
                _mark(marks, mention, "F")
        self.in_award = [False] * len(marks)  # between a number and its funder
        for link in links:
            number, funder = link.number, link.mention
            if funder and funder.sentence is sentence:
                _mark(marks, funder, "L")
                first, stop = sorted((funder.span.first_word, number.first_word))
                for index in range(first, min(stop, first + _FAR)):
                    self.in_award[index] = True
        for link in links:
            for index in range(link.number.first_word, link.number.stop_word):
                marks[index] = "N"
        self.sketch = "".join(marks)
        self.items = list_items(sentence)
        self.item_of = [(0, 0)] * len(marks)
        for first, stop in self.items:
            self.item_of[first:stop] = [(first, stop)] * (stop - first)
        self.governors = _governors(sentence.words)
        self.sources = _sources(sentence.words)
        zone = sentence.zone
        funders = len({each.span.stop_word for each in mentions if each.span.entries}) / (len(self.items) or 1)
        self.features = Features(
            [f"zone:{zone}|{bool(links)}", *_small_words("sentence:", sentence.words[:_FAR])],
            [zone is Zone.FUNDING, zone is Zone.ACKNOWLEDGMENTS, zone is Zone.BODY, len(links), len(marks), funders],
        )

    def is_free(self, mention: Mention) -> bool:
        """Whether it is no part of a number, or of a number's funder."""
        marks = self.sketch[mention.span.first_word : mention.span.stop_word]
        return "N" not in marks and "L" not in marks


def credit_choices(mentions: list[Mention], context: CreditContext, first_contest: int) -> list[Choice]:
    """Mentions that overlap are rivals."""
    choices = []
    contest, reach = first_contest - 1, 0
    for mention in mentions:
        contest += mention.span.first_word >= reach
        reach = max(reach, mention.span.stop_word)
        choices.append(
            Choice(contest, [context.features, _place_features(mention, context), mention_features(mention)])
        )
    return choices


def _place_features(mention: Mention, context: CreditContext) -> Features:
    sentence, sketch = context.sentence, context.sketch
    words, first, stop = sentence.words, mention.span.first_word, mention.span.stop_word
    before, after = sketch[max(0, first - _FAR) : first], sketch[stop : stop + _FAR]
    left, right = squeezed(before.replace("_", "")), squeezed(after.replace("_", ""))
    governor = context.governors[first]
    governing = f"{words[governor].folded} {sentence.term(governor + 1)}" if governor >= 0 else ""
    since = squeezed(sketch[max(governor + 1, first - _FAR) : first].replace("_", ""))
    purpose = _purpose(words, stop)
    in_brackets = before.rfind("(") > before.rfind(")")
    in_award = context.in_award[first]
    cut_left, cut_right = first - context.item_of[first][0], context.item_of[stop - 1][1] - stop
    source = context.sources[first]
    listed = not in_brackets and left[-1:] in ("b", ",", ";", "a")
    pays = any(word.mark in "sg" and word.folded != "support" for word in words[purpose : purpose + _NEAR])
    terms = [
        f"source:{source}|{listed}|{pays}",
        f"source-end:{source}|{left[-1:]}|{right[:1]}",
        f"item:{min(cut_left, 2)}|{max(-1, min(cut_right, 2))}|{mention.span.known}",
        f"cut-right:{words[stop].folded if cut_right > 0 else ''}",
        f"item-last:{words[context.item_of[stop - 1][1] - 1].term if cut_right > 0 else ''}",
        f"governor:{governing}",
        f"governor:{governing}|{mention.strong}|{left[-1:]}",
        f"since:{since[-6:]}",
        f"before:{left[-2:]}",
        f"before-3:{left[-3:]}",
        f"before-4:{left[-4:]}",
        f"after:{right[:2]}",
        f"after-3:{right[:3]}",
        f"after-4:{right[:4]}",
        f"between:{left[-2:]}|{right[:2]}",
        f"place:{in_brackets}|{in_award}|{mention.span.known}|{left[-1:]}",
        *_small_words("earlier:", words[max(0, first - _NEAR) : first]),
        *_small_words("later:", words[stop : stop + _NEAR]),
        *_small_words("purpose:", words[purpose : purpose + _NEAR]),
    ]
    measures: list[float] = [
        in_brackets,
        in_award,
        source,
        listed,
        pays,
        since.count("x"),
        any(word.country for word in words[stop + 1 : stop + 2]),
        all(word.country or not word.capitalized for word in mention.words),
        cut_left,
        cut_right,
        first,
        first - governor if governor >= 0 else -1,
        governor >= 0 and words[governor].mark in "sg",
        right.find("N"),
        right.find("L"),
        right.find("s"),
        left[::-1].find("N"),
        left[::-1].find("L"),
        left[::-1].find("F"),
        left[::-1].find("b"),
        left[-1:] in (",", ";", "a"),
        left[-1:] in ("u", "o", "t"),
    ]
    return Features(terms, measures)


def _governors(words: list[Word]) -> list[int]:
    """For each word, the nearest word of support or thanks before it, or -1."""
    governors, latest = [], -1
    for index, word in enumerate(words):
        governors.append(latest)
        if word.folded in _THANKS or (word.mark in "sg" and (index == 0 or not word.capitalized)):
            latest = index
    return governors


def _sources(words: list[Word]) -> list[int]:
    """For each word, how far the sentence has gone towards naming a source of money.

    That is 2 after "supported … by" or "grants … from", 1 after a word of support alone, -1 after thanks alone.
    """
    sources, source = [], 0
    for word in words:
        sources.append(source)
        if word.mark in "sg":
            source = max(source, 1)
        elif source == 1 and word.folded in ("by", "from", "through", "of", ":"):
            source = 2
        elif word.folded.startswith(("thank", "grateful")):
            source = -1
    return sources


def _purpose(words: list[Word], stop: int) -> int:
    """Where the next "for funding" or "for the samples" starts, which says what a list of names is thanked for."""
    for index in range(stop, min(stop + _FAR, len(words) - 1)):
        if words[index].folded == "for" and not words[index + 1].capitalized:
            return index + 1
    return len(words)


def _small_words(prefix: str, words: list[Word]) -> list[str]:
    return [prefix + each for each in dict.fromkeys([word.folded for word in words if not word.capitalized])]


def _mark(marks: list[str], mention: Mention, mark: str) -> None:
    for index in range(mention.span.first_word, mention.span.stop_word):
        marks[index] = mark
    if mention.acronym:
        marks[mention.acronym.first_word] = "_"
