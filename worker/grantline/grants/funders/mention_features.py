"""What the models see of a mention by itself. A change needs a new FEATURE_VERSION."""

from collections.abc import Iterator, Sequence
from math import log1p
from operator import attrgetter

from grantline.grants.funders.named import Named
from grantline.grants.lexicon import Role
from grantline.grants.words import Sentence

_CREDIT_REACH = 30
_CREDITING = frozenset({Role.SUPPORT, Role.GRANT})
_KNOWN = attrgetter("known")


def mention_features(named: Named) -> tuple[list[str], list[float]]:
    """Worked out once, however many numbers ask."""
    if named.features is None:
        named.features = _features(named)
    return named.features


def credit_terms(sentence: Sentence, options: Sequence[Named]) -> Iterator[list[str]]:
    """For the model that says whether a mention is credited as a funder at all."""
    for named in options:
        before = sentence.words[max(0, named.mention.first_word - _CREDIT_REACH) : named.mention.first_word]
        nearest = next((word.role for word in reversed(before) if word.role in _CREDITING), "")
        after = sentence.words[named.mention.stop_word : named.mention.stop_word + 5]
        yield [
            *mention_features(named)[0],
            f"credit:{nearest}|{named.strong}",
            *{f"earlier:{word.folded}": None for word in before if not word.capitalized},
            *{f"later:{word.folded}": None for word in after if not word.capitalized},
        ]


def _features(named: Named) -> tuple[list[str], list[float]]:
    sentence, words, alias = named.sentence, named.words, named.acronym
    first, stop, known, entries = named.mention
    roles, folded = sentence.roles[first:stop], [word.folded for word in words]
    heads = roles.count(Role.AGENCY) + roles.count(Role.ORGANIZATION)
    acronym = len(words) == 1 and not words[0].text[1:].islower()
    within = named.outer
    holds_known = any(map(_KNOWN, named.inner))
    within_known = any(map(_KNOWN, within))
    left, right = _neighbour(sentence, first - 1), _neighbour(sentence, stop)
    kind = f"{known}|{bool(entries)}|{min(heads, 2)}|{acronym}"
    lower_case = sum([word.text.islower() for word in words if word.stem])
    programme = Role.PROJECT in roles or Role.GRANT in roles
    terms = [
        "name:" + (entries[0].name if len(entries) == 1 else " ".join(folded)),
        f"kind:{kind}|{programme}|{words[0].text.endswith('.')}",
        f"nesting:{known}|{bool(within)}|{within_known}|{holds_known}",
        f"first:{folded[0]}",
        f"last:{folded[-1]}",
        f"left:{left}",
        f"left-2:{_neighbour(sentence, first - 2)}|{left}",
        f"right:{right}",
        f"right-2:{right}|{_neighbour(sentence, stop + 1)}",
        f"around:{left}|{right}|{acronym}",
        f"alias:{alias and alias.known}|{known}",
        f"lower-case:{min(lower_case, 3)}|{known}",
        f"commas:{folded.count(',') + folded.count('and')}|{known}|{heads}",
        f"length:{min(len(words), 12)}|{known}",
        *[f"word:{each}" for each in folded],
    ]
    measures: list[float] = [
        known,
        log1p(max([entry.weight for entry in entries]) if entries else 0),
        heads,
        programme,
        acronym,
        len(words),
        len(within),
        within_known,
        holds_known,
        left == "X",
        right == "X",
        left == "(",
        alias is not None,
        lower_case,
    ]
    return terms, measures


def _neighbour(sentence: Sentence, index: int) -> str:
    if 0 <= index < len(sentence.words) and sentence.words[index].capitalized and not sentence.roles[index]:
        return "X" if sentence.words[index].folded != "0" else "0"
    return sentence.term(index)
