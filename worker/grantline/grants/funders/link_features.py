"""What the models see of a number and a mention together. A change needs a new FEATURE_VERSION."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from grantline.grants.funders.directory import Directory
from grantline.grants.funders.mention_features import mention_features
from grantline.grants.funders.named import Named
from grantline.grants.number import Number
from grantline.grants.ranker import Choice
from grantline.grants.spelling import REPEATED
from grantline.grants.words import Sentence

MAX_BEFORE = 8
MAX_AFTER = 4
_SIDES = ("earlier", "before", "inside", "after")

# A sentence's sketch has one letter a word: N in a number, K in a known name, F in another strong name, and else
# the word's own mark. These steps cut the sketch between a name and a number down to what decides the link.
_SIMPLIFICATIONS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"_+", ""),
        (REPEATED, ""),
        (r"t[X,a]*X", ""),  # "to A.B. and C.D."
        (r"\([^()N]*\)", ""),  # an aside
        (r"g?N(?:[,;a]*g?N)*", "N"),  # a list of numbers
        (r"\([^()]*\)", "B"),  # somebody else's numbers
        (REPEATED, ""),
    )
]


def link_options(number: Number, here: Sequence[Named], earlier: Callable[[], Sequence[Named]]) -> list[Named]:
    """The mentions that could be a number's funder: its nearest, and those of the sentence before if it has few."""
    # The "ANR" of an ANR number says no more than the format does.
    before = [
        named
        for named in here
        if named.mention.first_word < number.first_word
        or (named.mention.first_word < number.stop_word and named.mention.known and not number.implied)
    ]
    after = [named for named in here if named.mention.first_word >= number.stop_word]
    options = before[-MAX_BEFORE:] + after[:MAX_AFTER]
    options += [named for named in before[:-MAX_BEFORE] if named.strong][-2:]
    if not any(named.strong for named in before):
        options += [named for named in after[MAX_AFTER:] if named.strong][:3]
        options += [named for named in earlier() if named.strong][-3:]
    return options


def sketch_of(sentence: Sentence, named: Sequence[Named], numbers: Sequence[Number]) -> str:
    marks = [word.mark for word in sentence.words]
    for each in sorted((each for each in named if each.strong), key=lambda each: each.mention.known):
        first, stop, known, _ = each.mention
        marks[first:stop] = "FK"[known] * (stop - first)
        if each.acronym:
            marks[each.acronym.first_word] = "_"
    for number in numbers:
        marks[number.first_word : number.stop_word] = "N" * (number.stop_word - number.first_word)
    return "".join(marks)


def link_choices(
    number: Number, options: Sequence[Named], sketch: str, directory: Directory, contest: int
) -> list[Choice]:
    # How the number is introduced says on which side to look: "K (N)" or "grant N from K".
    lead_in = _simplified(sketch[max(0, number.first_word - 40) : number.stop_word])[-4:-1]
    lead_out = _simplified(sketch[number.first_word : number.stop_word + 40])[1:4]
    credited_before = "K" in lead_in or "F" in lead_in
    number_measures = (
        number.text.isdigit(),
        number.implied is not None,
        credited_before,
        "b" in lead_out,
        len(options),
    )
    choices = []
    for named in options:
        side, path, near, far = _path(number, named, sketch)
        path_terms, path_measures, far_measures = _path_features(side, path, near, far)
        own_terms, own_measures = mention_features(named)
        agreement, echo = _agreement(number, named, directory), _echo(number, named)
        terms = [
            *path_terms,
            f"{side}:{path[:5]}|{named.mention.known}|{named.strong}",
            f"{side}-lead-in:{lead_in}",
            f"{side}-lead-out:{lead_out}",
            f"agreement:{agreement}|{number.text.isdigit() and len(number.text)}",
            f"echo:{echo}|{side}",
            f"pair:{number.prefix}|{own_terms[0]}",
            *own_terms,
        ]
        measures = [*path_measures, agreement, echo, *far_measures, *number_measures, *own_measures]
        choices.append(Choice(contest, terms, measures))
    return choices


@lru_cache(maxsize=1 << 12)  # Authors have few ways to put a name and a number together.
def _path_features(side: str, path: str, near: str, far: str) -> tuple[Sequence[str], Sequence[float], Sequence[float]]:
    terms = (
        f"{side}:{path[:9]}",
        f"{side}-opens:{path[:1]}",
        f"{side}-opens:{path[:3]}",
        f"{side}-closes:{path[-3:]}",
        f"{side}-far:{far[:1]}",
        f"{side}-far:{far}|{near}",
        f"{side}-rivals:{min(path.count('K'), 2)}{min(path.count('F'), 2)}{min(path.count('B'), 2)}{'N' in path}",
        *[f"{side}-via:{path[index : index + 2]}" for index in range(min(len(path), 12))],
    )
    measures = (_SIDES.index(side), len(path), *map(path.count, "KFBN;,abx"), path.count("(") - path.count(")"))
    has_own_number = far.startswith(("bN", "bB")) or path.startswith("B")
    return terms, measures, (has_own_number, far.startswith(("b", "s")), path.startswith(","))


def _path(number: Number, named: Named, sketch: str) -> tuple[str, str, str, str]:
    """The mention's side, the sketch between it and the number, and its first steps toward and away from the number."""
    first, stop = named.mention.first_word, named.mention.stop_word
    if named.sentence is not number.sentence:
        return "earlier", _simplified(sketch[: number.stop_word])[:-1], "", ""
    leftward = _simplified(sketch[max(0, first - 12) : first])[:-3:-1]
    if stop <= number.first_word:
        path = _simplified(sketch[stop : number.stop_word])[:-1]
        return "before", path, path[:1], leftward
    if first >= number.stop_word:
        path = _simplified(sketch[number.first_word : first])[1:]
        return "after", path, path[-1:], _simplified(sketch[stop : stop + 14])[:2]
    return "inside", "", "", leftward


@lru_cache(maxsize=1 << 13)
def _simplified(sketch: str) -> str:
    for pattern, replacement in _SIMPLIFICATIONS:
        sketch = pattern.sub(replacement, sketch)
    return sketch


def _agreement(number: Number, named: Named, directory: Directory) -> int:
    """Whether the number's format belongs to this funder: from -1 (surely another's) to 2 (surely its own)."""
    if any(directory.related(entry.fundref, fit.fundref) for entry in named.entries for fit in number.fits):
        return 2 if number.implied else 1
    return -1 if number.implied and named.entries else 0


def _echo(number: Number, named: Named) -> int:
    """How many of the number's first letters are the name's acronym or its initials, up to three."""
    if not number.prefix[:2].isalpha() or number.prefix[0] == "A" == number.prefix[1]:
        return 0
    spelt = named.sentence.words[named.acronym.first_word] if named.acronym else named.words[0]
    capitals = "".join([word.text[0] for word in named.words if word.capitalized]) + " " + spelt.text
    return 3 if number.prefix[:3] in capitals else 2 if number.prefix[:2] in capitals else 0
