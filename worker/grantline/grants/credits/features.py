"""What the ranker of credits sees of a mention: its own words, the words that govern it, and the numbers near it."""

from typing import Final

from grantline.article import Zone
from grantline.grants.funders.features import mention_features
from grantline.grants.funders.mentions import Mention
from grantline.grants.links.linking import Link
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.lexicon import Role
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
        self.awards: list[tuple[int, int]] = []  # from each number to its funder
        for link in links:
            number, funder = link.number, link.mention
            if funder and funder.sentence is sentence:
                _mark(marks, funder, "L")
                first, stop = funder.span.first_word, funder.span.stop_word
                self.awards.append((min(first, number.first_word), max(stop, number.stop_word)))
        for link in links:
            for index in range(link.number.first_word, link.number.stop_word):
                marks[index] = "N"
        self.sketch = "".join(marks)
        zone = sentence.zone
        self.features = Features(
            [f"zone:{zone}|{bool(links)}", *_small_words("sentence:", sentence.words)],
            [zone is Zone.FUNDING, zone is Zone.ACKNOWLEDGMENTS, zone is Zone.BODY, len(links), len(marks)],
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
    governor = _governor(words, first)
    governing = f"{words[governor].folded} {sentence.term(governor + 1)}" if governor >= 0 else ""
    since = squeezed(sketch[governor + 1 : first].replace("_", ""))
    purpose = _purpose(words, stop)
    in_brackets = before.rfind("(") > before.rfind(")")
    in_award = any(start < first and stop < end for start, end in context.awards)
    terms = [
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


def _governor(words: list[Word], first: int) -> int:
    """The nearest word of support or thanks before a name, or -1."""
    for index in range(first - 1, -1, -1):
        word = words[index]
        if word.role is Role.SUPPORT or word.folded in _THANKS or (word.role is Role.GRANT and not word.capitalized):
            return index
    return -1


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
