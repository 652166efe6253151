"""A mention among its neighbours: its acronym, and the longer and shorter mentions that share its words."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from grantline.grants.funders.directory import Entry
from grantline.grants.funders.mentions import HEADS, Mention
from grantline.grants.words import Sentence, Word


@dataclass(slots=True, eq=False)
class Named:
    sentence: Sentence
    mention: Mention
    words: list[Word]
    acronym: Mention | None = None  # in brackets after it
    strong: bool = True  # known, or with a word such as "Foundation"
    # Spans, not Named objects: links in both directions would leave every article to the cycle collector.
    outer: list[Mention] = field(default_factory=list)
    inner: list[Mention] = field(default_factory=list)
    features: tuple[list[str], list[float]] | None = None

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The funders that it could be, by its name or else by its acronym."""
        return self.mention.entries or (self.acronym.entries if self.acronym else ())

    @property
    def text(self) -> str:
        return self.sentence.span_text(self.mention.first_word, self.mention.stop_word)

    def overlaps(self, other: "Named") -> bool:
        ours, theirs = self.mention, other.mention
        return (
            self.sentence is other.sentence
            and ours.first_word < theirs.stop_word
            and theirs.first_word < ours.stop_word
        )

    def part(self, mention: Mention) -> "Named":
        acronym = self.acronym if mention.stop_word == self.mention.stop_word else None
        return Named(self.sentence, mention, self.sentence.words[mention.first_word : mention.stop_word], acronym)


def describe(sentence: Sentence, mentions: Sequence[Mention]) -> list[Named]:
    """A bracketed acronym is no mention of its own: it speaks for the name that it follows."""
    acronyms = {
        mention.first_word - 1: mention
        for mention in mentions
        if mention.stop_word - mention.first_word == 1
        and sentence.term(mention.first_word - 1) == "("
        and sentence.term(mention.stop_word) not in ("-", "/")
    }
    described: list[Named] = []
    reaching: list[Named] = []  # those that end after the present one starts
    absorbed = set()
    for mention in mentions:
        first, stop, known, _ = mention
        if (first, stop) in absorbed:
            continue
        words, acronym = sentence.words[first:stop], acronyms.get(stop)
        if acronym and _stands_for(acronym, sentence.words[acronym.first_word], mention, words):
            absorbed.add((acronym.first_word, acronym.stop_word))
        else:
            acronym = None
        named = Named(
            sentence,
            mention,
            words,
            acronym,
            known or bool(acronym) or not HEADS.isdisjoint(sentence.roles[first:stop]),
        )
        reaching = [other for other in reaching if other.mention.stop_word > first]
        for other in reaching:
            if stop <= other.mention.stop_word:
                named.outer.append(other.mention)
                other.inner.append(mention)
            elif first == other.mention.first_word:
                other.outer.append(mention)
                named.inner.append(other.mention)
        reaching.append(named)
        described.append(named)
    return described


def similar_entries(entries: Sequence[Entry], words: Sequence[Word]) -> tuple[Entry, ...]:
    """Those with a name that shares a good part of its words with this one, as a loose translation does."""
    stems = {word.stem for word in words if word.stem}
    return tuple(
        entry
        for entry in entries
        if any(len(stems & key) >= max(2, 0.35 * len(stems | key)) for key in map(set, map(str.split, entry.keys)))
    )


def _stands_for(acronym: Mention, letters: Word, name: Mention, words: list[Word]) -> bool:
    if len(words) < 2:
        return False
    registered = any(entry is other for entry in acronym.entries for other in name.entries)
    return (
        registered
        or _abbreviates(letters, words)
        or (not name.entries and bool(similar_entries(acronym.entries, words)))
    )


def _abbreviates(acronym: Word, name: list[Word]) -> bool:
    """Most of its capitals open words of the name, in any order, since a translated name keeps its acronym."""
    capitals = [letter for letter in acronym.text if letter.isupper()]
    initials = {word.text[0].upper() for word in name}
    return len(capitals) > 1 and sum(letter in initials for letter in capitals) >= 0.7 * len(capitals)
