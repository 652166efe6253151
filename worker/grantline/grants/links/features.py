"""What the models see of a number and a mention together. `model.py` says how it may change."""

from typing import Final

from grantline.grants.funders.features import mention_features
from grantline.grants.funders.mentions import Mention
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.links.layout import Layout
from grantline.grants.numbers.number import Number
from grantline.grants.scoring.memo import Memo
from grantline.grants.scoring.ranker import Choice, Features
from grantline.grants.text.lexicon import Role
from grantline.grants.text.spelling import outline, shape
from grantline.grants.text.words import Sentence

_SIDES: Final = ("earlier", "before", "inside", "after")
_HOSTS: Final = frozenset(
    "university universidad universidade universite universitat universita college hospital school laboratory".split()  # noqa: SIM905
)
_MANY_BODIES: Final = 12
_FAR: Final = 60  # words


def link_choices(
    number: Number, options: list[Mention], layout: Layout, knowledge_base: KnowledgeBase, contest: int
) -> list[Choice]:
    # How the number is introduced says on which side to look: "K (N)" or "grant N from K".
    lead_in = layout.path(number.first_word - 40, number.stop_word)[-4:-1]
    lead_out = layout.path(number.first_word, number.stop_word + 40)[1:4]
    digits_only = number.text.isdigit()
    length = str(len(number.text)) if digits_only else "False"
    choices = []
    agreements = [_agreement(number, mention, knowledge_base) for mention in options]
    echoes = [_echo(number, mention) for mention in options]
    best_agreement, best_echo = max(agreements, default=0), max(echoes, default=0)
    for index, mention in enumerate(options):
        side, path, near, far = _path(number, mention, layout)
        own = mention_features(mention)
        agreement, echo = agreements[index], echoes[index]
        terms = [
            f"{side}:{path[:5]}|{mention.span.known}|{mention.strong}",
            f"{side}-lead-in:{lead_in}",
            f"{side}-lead-out:{lead_out}",
            f"agreement:{agreement}|{length}",
            f"echo:{echo}|{side}",
            f"pair:{number.prefix}|{mention.name_term}",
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
        setting = _setting_features(number, mention, layout, side, path)
        passed = _passed_features(number, mention, layout, side, knowledge_base)
        rivalry = Features([], [agreement - best_agreement, echo - best_echo])
        choices.append(Choice(contest, [of_path, Features(terms, measures), own, setting, rivalry, passed]))
    return choices


def _setting_features(number: Number, mention: Mention, layout: Layout, side: str, path: str) -> Features:
    """The words that give a name its part: a payer, a host, a recipient, or one of a list that the numbers follow."""
    sentence, first, stop = mention.sentence, mention.span.first_word, mention.span.stop_word
    before, next_word = word_before(sentence, first), sentence.term(stop + 3 if mention.acronym else stop)
    is_host = any(word.folded in _HOSTS for word in mention.words)
    country = mention.entries[0].country if len(mention.entries) == 1 else None
    parallel = layout.parallel(number, mention)
    gap = max(number.first_word - stop, first - number.stop_word, 0)
    distance = _FAR if side == "earlier" else min(gap, _FAR)
    bodies_between = 3 if side == "earlier" else len(layout.bodies_between(mention, number))
    terms = [
        f"{side}-part:{before}|{is_host}",
        f"{side}-part:{before}|{is_host}|{path[:2]}",
        f"{side}-then:{next_word}|{min(bodies_between, 1)}",
        f"{side}-bodies:{bodies_between}|{mention.strong}|{'N' in path}",
        f"{side}-number-after:{word_before(number.sentence, number.first_word)}",
        f"{side}-number-before:{number.sentence.term(number.stop_word)}|{path[:2]}",
        f"parallel:{parallel}|{layout.says_respectively}",
        f"country:{number.prefix}|{country}",
        f"shaped:{shape(number.text)}|{mention.name_term}",
        f"outlined:{outline(number.text)}|{country}",
        *[f"with:{number.prefix}|{word.stem}" for word in mention.words if word.stem],
    ]
    measures: list[float] = [
        distance,
        bodies_between,
        parallel,
        parallel * layout.says_respectively,
        is_host,
        before in ("at", "to"),
        bool(mention.entries),
        min(len(layout.bodies), _MANY_BODIES),
        len(number.formats),
    ]
    return Features(terms, measures)


def _passed_features(
    number: Number, mention: Mention, layout: Layout, side: str, knowledge_base: KnowledgeBase
) -> Features:
    """What stands between the two. A funder's programme may, but seldom another funder, least of all a foreign one."""
    between, entries = layout.bodies_between(mention, number), mention.entries
    strangers = foreigners = programmes = 0
    for body in between:
        is_programme = any(word.role is Role.PROJECT or word.role is Role.GRANT for word in body.words)
        programmes += is_programme
        if entries and body.entries and not knowledge_base.alike(entries[0], body.entries[0]):
            strangers += 1
            foreigners += {each.country for each in entries}.isdisjoint([each.country for each in body.entries])
    terms = [f"{side}-passes:{len(between)}|{min(strangers, 2)}|{min(foreigners, 1)}|{min(programmes, 1)}"]
    return Features(terms, [strangers, foreigners, programmes])


def word_before(sentence: Sentence, word: int) -> str:
    return sentence.term(word - 2 if sentence.term(word - 1) in ("the", "a", "an") else word - 1)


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


def _path(number: Number, mention: Mention, layout: Layout) -> tuple[str, str, str, str]:
    """The mention's side, the sketch between it and the number, and its first steps toward and away from the number."""
    first, stop = mention.span.first_word, mention.span.stop_word
    if mention.sentence is not number.sentence:
        return "earlier", layout.path(0, number.stop_word)[:-1], "", ""
    leftward = layout.path(first - 12, first)[:-3:-1]
    if stop <= number.first_word:
        path = layout.path(stop, number.stop_word)[:-1]
        return "before", path, path[:1], leftward
    if first >= number.stop_word:
        path = layout.path(number.first_word, first)[1:]
        return "after", path, path[-1:], layout.path(stop, stop + 14)[:2]
    return "inside", "", "", leftward


def _agreement(number: Number, mention: Mention, knowledge_base: KnowledgeBase) -> int:
    """Whether the number's format belongs to this funder: from -1 (surely another's) to 2 (surely its own)."""
    if any(
        knowledge_base.related(entry.fundref, match.fundref) for entry in mention.entries for match in number.formats
    ):
        return 2 if number.implied else 1
    return -1 if number.implied and mention.entries else 0


def _echo(number: Number, mention: Mention) -> int:
    """How many of the number's first letters are the name's acronym or its initials, up to three."""
    if not number.prefix[:2].isalpha() or number.prefix[0] == "A" == number.prefix[1]:
        return 0
    spelt = mention.sentence.words[mention.acronym.first_word] if mention.acronym else mention.words[0]
    capitals = "".join([word.text[0] for word in mention.words if word.capitalized]) + " " + spelt.text
    return 3 if number.prefix[:3] in capitals else 2 if number.prefix[:2] in capitals else 0
