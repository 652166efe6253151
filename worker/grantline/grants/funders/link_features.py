"""What the models see of a funder's mention. Training and serving share it: a change needs a new FEATURE_VERSION."""

from collections.abc import Callable, Iterator, Sequence
from math import log1p
from typing import NamedTuple

from grantline.grants.funders.directory import Directory
from grantline.grants.funders.mentions import Mention, abbreviates
from grantline.grants.lexicon import Role
from grantline.grants.number import Number
from grantline.grants.ranker import Choice
from grantline.grants.words import Sentence, Word

MAX_BEFORE = 9
MAX_AFTER = 4
_CREDIT_REACH = 30
_PLAIN_BETWEEN = frozenset(
    "( ) , ; : . and by from through under of to the with in for via within at".split()  # noqa: SIM905
)


class Named(NamedTuple):
    """A mention with what can be said of it before any number is looked at."""

    sentence: Sentence
    mention: Mention
    words: list[Word]
    terms: list[str]
    measures: list[float]
    acronym: Mention | None  # in brackets after it
    strong: bool  # known, or with a word such as "Foundation"

    @property
    def text(self) -> str:
        return self.sentence.span_text(self.mention.first_word, self.mention.stop_word)


def describe(sentence: Sentence, mentions: Sequence[Mention]) -> list[Named]:
    """A bracketed acronym is no mention of its own: it speaks for the name that it follows."""
    acronyms = {
        mention.first_word - 1: mention
        for mention in mentions
        if mention.stop_word - mention.first_word == 1
        and sentence.term(mention.first_word - 1) == "("
        and sentence.term(mention.stop_word) in (")", ",", ";")
    }
    aliases = {
        mention: acronym
        for mention in mentions
        if (acronym := acronyms.get(mention.stop_word)) and _stands_for(acronym, mention, sentence)
    }
    absorbed = set(aliases.values())
    kept = [mention for mention in mentions if mention not in absorbed]
    return [_describe(sentence, mention, aliases.get(mention), kept) for mention in kept]


def link_options(number: Number, here: Sequence[Named], earlier: Callable[[], Sequence[Named]]) -> list[Named]:
    """The mentions that could be a number's funder: its nearest, and those of the sentence before if it has few."""
    before = [named for named in here if named.mention.first_word < number.stop_word]
    after = [named for named in here if named.mention.first_word >= number.stop_word]
    options = before[-MAX_BEFORE:] + after[:MAX_AFTER]
    options += [named for named in before[:-MAX_BEFORE] if named.strong][-2:]
    if not any(named.strong for named in before):
        options += [named for named in after[MAX_AFTER:] if named.strong][:3]
        options += [named for named in earlier() if named.strong][-3:]
    return options


def link_choices(
    number: Number, options: Sequence[Named], numbers: Sequence[Number], directory: Directory, contest: int
) -> list[Choice]:
    """`numbers` are all those of the number's sentence."""
    sentence = number.sentence
    path = [_path_term(sentence, index) for index in range(len(sentence.words))]
    for other in numbers:
        path[other.first_word : other.stop_word] = ["N"] * (other.stop_word - other.first_word)
    for named in options:
        if named.acronym and named.sentence is sentence:
            first, stop = named.acronym.first_word, named.acronym.stop_word
            closed = sentence.term(stop) == ")"
            path[first - closed : stop + 1] = [""] * (stop + 1 - first + closed)
    strong = [named.mention for named in options if named.strong and named.sentence is sentence]
    frame = f"{sentence.term(number.first_word - 1)}|{sentence.term(number.stop_word)}"
    # A strong name since the last semicolon or closed bracket makes a funder further on unlikely.
    opened = next((index for index in range(number.first_word, 0, -1) if path[index - 1] in (";", ")")), 0)
    credited_before = any(opened <= other.first_word < number.first_word for other in strong)
    choices = []
    for named in options:
        mention = named.mention
        if named.sentence is not sentence:
            side, low, high = "earlier", 0, number.first_word
        elif mention.stop_word <= number.first_word:
            side, low, high = "before", mention.stop_word, number.first_word
        elif mention.first_word >= number.stop_word:
            side, low, high = "after", number.stop_word, mention.first_word
        else:
            side, low, high = "inside", 0, 0
        between = list(filter(None, path[low:high]))
        steps = [step for index, step in enumerate(between) if not index or step != between[index - 1]]
        rivals = [other for other in strong if low <= other.first_word and other.stop_word <= high]
        known_rivals = len(
            {other.stop_word for other in rivals if other.known and other.stop_word - other.first_word > 1}
        )
        depth = between.count("(") - between.count(")")
        agreement = _agreement(number, named, directory)
        following = (
            " ".join(list(filter(None, path[mention.stop_word : mention.stop_word + 5]))[:2])
            if side != "earlier"
            else ""
        )
        terms = [
            f"{side}:{' '.join(steps[:8])}",
            f"{side}-opens:{' '.join(steps[:2])}",
            f"{side}-closes:{' '.join(steps[-3:])}",
            f"{side}-rivals:{min(len(rivals), 3)}|{min(known_rivals, 2)}|{named.strong}",
            f"{side}-depth:{depth}|{steps.count('N') > 0}",
            f"{side}-frame:{frame}",
            f"{side}-left:{named.sentence.term(mention.first_word - 1)}",
            f"{side}-right:{following}",
            f"{side}-shape:{_brackets_only(steps)}",
            f"{side}-credited-before:{credited_before}|{steps[-1] if steps else ''}",
            f"agreement:{agreement}|{number.text.isdigit() and len(number.text)}",
            f"pair:{number.prefix}|{named.terms[0]}",
            *[f"{side}-via:{step}" for step in dict.fromkeys(steps)],
            *named.terms,
        ]
        measures: list[float] = [
            ("earlier", "before", "inside", "after").index(side),
            high - low,
            len(rivals),
            known_rivals,
            steps.count("N"),
            depth,
            between.count(";"),
            between.count(","),
            between.count("and"),
            between.count("by") + between.count("from"),
            agreement,
            number.text.isdigit(),
            len(strong),
            credited_before,
            "N" in following,
            *named.measures,
        ]
        choices.append(Choice(contest, terms, measures))
    return choices


def credit_terms(sentence: Sentence, options: Sequence[Named]) -> Iterator[list[str]]:
    """For the model that says whether a mention is credited as a funder at all."""
    for named in options:
        before = sentence.words[max(0, named.mention.first_word - _CREDIT_REACH) : named.mention.first_word]
        nearest = next((word.role for word in reversed(before) if word.role in (Role.SUPPORT, Role.GRANT)), "")
        after = sentence.words[named.mention.stop_word : named.mention.stop_word + 5]
        yield [
            *named.terms,
            f"credit:{nearest}|{named.strong}",
            *dict.fromkeys(f"earlier:{word.folded}" for word in before if not word.capitalized),
            *dict.fromkeys(f"later:{word.folded}" for word in after if not word.capitalized),
        ]


def _path_term(sentence: Sentence, index: int) -> str:
    word = sentence.words[index]
    if word.folded in _PLAIN_BETWEEN:
        return word.folded
    if word.role in (Role.GRANT, Role.LABEL, Role.PROJECT, Role.SUPPORT):
        return word.term
    return "X" if word.capitalized else "x"


def _brackets_only(steps: Sequence[str]) -> str:
    return "".join([step for step in steps if step in ("(", ")", ";", "N")][:7])


def _agreement(number: Number, named: Named, directory: Directory) -> int:
    """Whether the number's format belongs to this funder: from -1 (surely another's) to 2 (surely its own)."""
    ids = [entry.fundref for entry in named.mention.entries or (named.acronym or named.mention).entries]
    if any(directory.related(fundref, fit.fundref) for fit in number.fits for fundref in ids):
        return 2 if number.implied else 1
    return -1 if number.implied and ids else 0


def _stands_for(acronym: Mention, name: Mention, sentence: Sentence) -> bool:
    words = sentence.words[name.first_word : name.stop_word]
    registered = any(entry is other for entry in acronym.entries for other in name.entries)
    return len(words) > 1 and (registered or abbreviates(sentence.words[acronym.first_word], words))


def _describe(sentence: Sentence, mention: Mention, alias: Mention | None, mentions: Sequence[Mention]) -> Named:
    first, stop, known, entries = mention
    words, roles = sentence.words[first:stop], sentence.roles[first:stop]
    heads = roles.count(Role.AGENCY) + roles.count(Role.ORGANIZATION)
    acronym = len(words) == 1 and not words[0].text[1:].islower()
    within = [o for o in mentions if o is not mention and o.first_word <= first and stop <= o.stop_word]
    holds_known = any(o.known and o is not mention and first <= o.first_word and o.stop_word <= stop for o in mentions)
    within_known = any(other.known for other in within)
    left, right = _neighbour(sentence, first - 1), _neighbour(sentence, stop)
    kind = f"{known}|{bool(entries)}|{min(heads, 2)}|{acronym}"
    lower_case = sum(word.text.islower() for word in words if word.stem)
    programme = Role.PROJECT in roles or Role.GRANT in roles
    terms = [
        "name:" + " ".join([word.folded for word in words]),
        f"kind:{kind}|{programme}|{words[0].text.endswith('.')}",
        f"nesting:{known}|{bool(within)}|{within_known}|{holds_known}",
        f"first:{words[0].folded}",
        f"last:{words[-1].folded}",
        f"left:{left}",
        f"left-2:{_neighbour(sentence, first - 2)}|{left}",
        f"right:{right}",
        f"right-2:{right}|{_neighbour(sentence, stop + 1)}",
        f"around:{left}|{right}|{acronym}",
        f"alias:{alias and alias.known}|{known}",
        f"lower-case:{min(lower_case, 3)}|{known}",
        f"commas:{sum(word.folded in (',', 'and') for word in words)}|{known}|{heads}",
        f"length:{min(len(words), 12)}|{known}",
        *[f"word:{word.folded}" for word in words],
    ]
    measures: list[float] = [
        known,
        log1p(max((entry.weight for entry in entries), default=0)),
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
    return Named(sentence, mention, words, terms, measures, alias, known or heads > 0 or alias is not None)


def _neighbour(sentence: Sentence, index: int) -> str:
    if 0 <= index < len(sentence.words) and sentence.words[index].capitalized and not sentence.roles[index]:
        return "X" if sentence.words[index].folded != "0" else "0"
    return sentence.term(index)
