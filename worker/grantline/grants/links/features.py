"""What the models see of a number and a mention together. A change needs a new FEATURE_VERSION."""

from typing import Final

from grantline.grants.funders.features import mention_features
from grantline.grants.funders.mentions import Mention, MentionIndex
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.links.sketch import simplified
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.memo import Memo
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.passages import Passage

MAX_BEFORE: Final = 8
MAX_AFTER: Final = 4
_SIDES: Final = ("earlier", "before", "inside", "after")


def link_options(number: Number, passage: Passage, mentions: MentionIndex) -> list[Mention]:
    """The mentions that could be a number's funder: its nearest, and those of the sentence before if it has few."""
    here = mentions.of(passage)
    # The "ANR" of an ANR number says no more than the format does.
    before = [
        mention
        for mention in here
        if mention.span.first_word < number.first_word
        or (mention.span.first_word < number.stop_word and mention.span.known and not number.implied)
    ]
    after = [mention for mention in here if mention.span.first_word >= number.stop_word]
    options = before[-MAX_BEFORE:] + after[:MAX_AFTER]
    options += [mention for mention in before[:-MAX_BEFORE] if mention.strong][-2:]
    if not any(mention.strong for mention in before):
        options += [mention for mention in after[MAX_AFTER:] if mention.strong][:3]
        options += [mention for mention in mentions.before(passage) if mention.strong][-3:]
    return options


def link_choices(
    number: Number, options: list[Mention], sketch: str, directory: KnowledgeBase, contest: int
) -> list[Choice]:
    # How the number is introduced says on which side to look: "K (N)" or "grant N from K".
    lead_in = simplified(sketch[max(0, number.first_word - 40) : number.stop_word])[-4:-1]
    lead_out = simplified(sketch[number.first_word : number.stop_word + 40])[1:4]
    digits_only = number.text.isdigit()
    length = str(len(number.text)) if digits_only else "False"
    choices = []
    for mention in options:
        side, path, near, far = _path(number, mention, sketch)
        own = mention_features(mention)
        agreement, echo = _agreement(number, mention, directory), _echo(number, mention)
        terms = [
            f"{side}:{path[:5]}|{mention.span.known}|{mention.strong}",
            f"{side}-lead-in:{lead_in}",
            f"{side}-lead-out:{lead_out}",
            f"agreement:{agreement}|{length}",
            f"echo:{echo}|{side}",
            f"pair:{number.prefix}|{own.terms[0]}",
        ]
        measures: list[float] = [
            agreement,
            echo,
            far.startswith(("bN", "bB")) or path.startswith("B"),  # the name has a number of its own
            far.startswith(("b", "s")),
            path.startswith(","),
            digits_only,
            number.implied is not None,
            "K" in lead_in or "F" in lead_in,
            "b" in lead_out,
            len(options),
        ]
        of_path = _PATHS.get(f"{side} {path} {near} {far}")
        choices.append(Choice(contest, [of_path, Features(terms, measures), own]))
    return choices


def _path_features(key: str) -> Features:
    side, path, near, far = key.split(" ")
    terms = [
        f"{side}:{path[:9]}",
        f"{side}-opens:{path[:1]}",
        f"{side}-opens:{path[:3]}",
        f"{side}-closes:{path[-3:]}",
        f"{side}-far:{far[:1]}",
        f"{side}-far:{far}|{near}",
        f"{side}-rivals:{min(path.count('K'), 2)}{min(path.count('F'), 2)}{min(path.count('B'), 2)}{'N' in path}",
        *[f"{side}-via:{path[index : index + 2]}" for index in range(min(len(path), 12))],
    ]
    measures: list[float] = [_SIDES.index(side), len(path), *[path.count(mark) for mark in "KFBN;,abx"]]
    measures.append(path.count("(") - path.count(")"))
    return Features(terms, measures)


_PATHS: Final = Memo(_path_features, 1 << 12)  # Authors have few ways to put a name and a number together.


def _path(number: Number, mention: Mention, sketch: str) -> tuple[str, str, str, str]:
    """The mention's side, the sketch between it and the number, and its first steps toward and away from the number."""
    first, stop = mention.span.first_word, mention.span.stop_word
    if mention.sentence is not number.sentence:
        return "earlier", simplified(sketch[: number.stop_word])[:-1], "", ""
    leftward = simplified(sketch[max(0, first - 12) : first])[:-3:-1]
    if stop <= number.first_word:
        path = simplified(sketch[stop : number.stop_word])[:-1]
        return "before", path, path[:1], leftward
    if first >= number.stop_word:
        path = simplified(sketch[number.first_word : first])[1:]
        return "after", path, path[-1:], simplified(sketch[stop : stop + 14])[:2]
    return "inside", "", "", leftward


def _agreement(number: Number, mention: Mention, directory: KnowledgeBase) -> int:
    """Whether the number's format belongs to this funder: from -1 (surely another's) to 2 (surely its own)."""
    if any(directory.related(entry.fundref, match.fundref) for entry in mention.entries for match in number.formats):
        return 2 if number.implied else 1
    return -1 if number.implied and mention.entries else 0


def _echo(number: Number, mention: Mention) -> int:
    """How many of the number's first letters are the name's acronym or its initials, up to three."""
    if not number.prefix[:2].isalpha() or number.prefix[0] == "A" == number.prefix[1]:
        return 0
    spelt = mention.sentence.words[mention.acronym.first_word] if mention.acronym else mention.words[0]
    capitals = "".join([word.text[0] for word in mention.words if word.capitalized]) + " " + spelt.text
    return 3 if number.prefix[:3] in capitals else 2 if number.prefix[:2] in capitals else 0
