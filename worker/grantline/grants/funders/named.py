"""What the models see of a mention by itself. A change needs a new FEATURE_VERSION."""

from collections.abc import Iterator, Sequence
from math import log1p
from typing import NamedTuple

from grantline.grants.funders.directory import Entry
from grantline.grants.funders.mentions import Mention, abbreviates
from grantline.grants.lexicon import Role
from grantline.grants.words import Sentence, Word

_CREDIT_REACH = 30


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
    def entries(self) -> tuple[Entry, ...]:
        """The funders that it could be, by its name or else by its acronym."""
        return self.mention.entries or (self.acronym.entries if self.acronym else ())

    def holds(self, other: "Named") -> bool:
        ours, theirs = self.mention, other.mention
        return (
            self.sentence is other.sentence
            and ours.first_word <= theirs.first_word
            and theirs.stop_word <= ours.stop_word
        )

    def ends_with(self, other: "Named") -> bool:
        """As "Key Program of Fudan University" does with the university. A list of names does not count."""
        before = self.words[: len(self.words) - len(other.words)]
        is_one_name = not any(word.folded == "," for word in before) and not (
            before and before[-1].folded in ("and", "the") and before[-2:][0].folded != "of"
        )
        return self.holds(other) and self.mention.stop_word == other.mention.stop_word and is_one_name

    def overlaps(self, other: "Named") -> bool:
        ours, theirs = self.mention, other.mention
        return (
            self.sentence is other.sentence
            and ours.first_word < theirs.stop_word
            and theirs.first_word < ours.stop_word
        )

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
        and sentence.term(mention.stop_word) not in ("-", "/")
    }
    aliases = {
        mention: acronym
        for mention in mentions
        if (acronym := acronyms.get(mention.stop_word)) and _stands_for(acronym, mention, sentence)
    }
    absorbed = set(aliases.values())
    kept = [mention for mention in mentions if mention not in absorbed]
    return [_describe(sentence, mention, aliases.get(mention), kept) for mention in kept]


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


def _stands_for(acronym: Mention, name: Mention, sentence: Sentence) -> bool:
    words = sentence.words[name.first_word : name.stop_word]
    if len(words) < 2:
        return False
    registered = any(entry is other for entry in acronym.entries for other in name.entries)
    return (
        registered
        or abbreviates(sentence.words[acronym.first_word], words)
        or (not name.entries and bool(similar_entries(acronym.entries, words)))
    )


def similar_entries(entries: Sequence[Entry], words: Sequence[Word]) -> tuple[Entry, ...]:
    """Those with a name that shares half its words with this one, as a loose translation does."""
    stems = {word.stem for word in words if word.stem}
    return tuple(
        entry
        for entry in entries
        if any(2 * len(stems & key) >= len(stems | key) for key in map(set, map(str.split, entry.keys)))
    )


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
        "name:" + (entries[0].name if len(entries) == 1 else " ".join([word.folded for word in words])),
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
