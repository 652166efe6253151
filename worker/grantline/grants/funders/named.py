"""A mention among its neighbours: its acronym, and the longer and shorter mentions that share its words."""

from mypy_extensions import mypyc_attr

from grantline.grants.funders.directory import Entry
from grantline.grants.funders.mentions import Mention
from grantline.grants.ranker import Features
from grantline.grants.words import Sentence, Word, stems_of


@mypyc_attr(acyclic=True)
class Named:
    def __init__(self, sentence: Sentence, mention: Mention, acronym: Mention | None = None) -> None:
        self.sentence, self.mention = sentence, mention
        self.acronym = acronym  # in brackets after it
        self.words = words = sentence.words[mention.first_word : mention.stop_word]
        self.strong = mention.known or acronym is not None or any(word.is_head for word in words)
        # Spans, not Named objects: links in both directions would leave every article to the cycle collector.
        self.outer: list[Mention] = []
        self.inner: list[Mention] = []
        self.features: Features | None = None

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
        return Named(self.sentence, mention, acronym)


def describe(sentence: Sentence, mentions: list[Mention]) -> list[Named]:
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
    absorbed: set[Mention] = set()
    for mention in mentions:
        if mention in absorbed:
            continue
        first, stop = mention.first_word, mention.stop_word
        acronym = acronyms.get(stop)
        if acronym and _stands_for(acronym, sentence.words[acronym.first_word], mention, sentence.words[first:stop]):
            absorbed.add(acronym)
        else:
            acronym = None
        named = Named(sentence, mention, acronym)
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


def similar_entries(entries: tuple[Entry, ...], words: list[Word]) -> tuple[Entry, ...]:
    """Those with a name that shares a good part of its words with this one, as a loose translation does."""
    stems = stems_of(words)
    return tuple(entry for entry in entries if any(_is_similar(stems, set(key.split())) for key in entry.keys))


def _is_similar(stems: set[str], other: set[str]) -> bool:
    shared = len(stems & other)
    return shared >= 2 and shared >= 0.35 * (len(stems) + len(other) - shared)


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
