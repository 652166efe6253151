"""The places where an article's passages could name a funder."""

from mypy_extensions import mypyc_attr

from grantline.grants.funders.registry.entry import Entry
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.spans import NameSpan, find_spans
from grantline.grants.scoring.ranker import Features
from grantline.grants.text.passages import Passage
from grantline.grants.text.words import Sentence, Span, Word, stems_of


@mypyc_attr(acyclic=True)
class Mention:
    """A mention is a name span that knows its acronym and the spans that it nests with."""

    def __init__(self, sentence: Sentence, span: NameSpan, acronym: NameSpan | None = None) -> None:
        self.sentence, self.span = sentence, span
        self.acronym = acronym  # in brackets after it
        self.words = words = sentence.words[span.first_word : span.stop_word]
        self.strong = span.known or acronym is not None or any(word.is_head for word in words)
        # Spans, not mentions: links in both directions would leave every article to the cycle collector.
        self.outer: list[NameSpan] = []
        self.inner: list[NameSpan] = []
        self.features: Features | None = None
        self._name_term = ""

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The funders that it could be, by its name or else by its acronym."""
        return self.span.entries or (self.acronym.entries if self.acronym else ())

    @property
    def text(self) -> str:
        return self.sentence.span_text(self.span.first_word, self.span.stop_word)

    @property
    def name_term(self) -> str:
        """How the rankers know it: as its funder where only one has the name, and otherwise by its words."""
        if not self._name_term:
            entries = self.span.entries
            name = entries[0].name if len(entries) == 1 else " ".join([word.folded for word in self.words])
            self._name_term = f"name:{name}"
        return self._name_term

    def overlaps(self, other: "Mention") -> bool:
        ours, theirs = self.span, other.span
        return (
            self.sentence is other.sentence
            and ours.first_word < theirs.stop_word
            and theirs.first_word < ours.stop_word
        )

    def part(self, span: NameSpan) -> "Mention":
        acronym = self.acronym if span.stop_word == self.span.stop_word else None
        return Mention(self.sentence, span, acronym)


class MentionIndex:
    """The index finds the mentions of one article, in each passage only once a stage asks for them."""

    def __init__(self, knowledge_base: KnowledgeBase) -> None:
        self.knowledge_base = knowledge_base
        self._spans: dict[Passage, list[NameSpan]] = {}
        self._mentions: dict[Passage, list[Mention]] = {}
        self._earlier: dict[Passage, list[Mention]] = {}

    def of(self, passage: Passage) -> list[Mention]:
        """In order of position. They may overlap: later stages choose among them."""
        if passage not in self._mentions:
            self._mentions[passage] = _describe(passage.sentence, self._spans_of(passage))
        return self._mentions[passage]

    def before(self, passage: Passage) -> list[Mention]:
        """Those of the sentence before it."""
        if passage not in self._earlier:
            previous = Sentence(passage.previous, passage.zone)
            self._earlier[passage] = _describe(previous, find_spans(previous, self.knowledge_base))
        return self._earlier[passage]

    def known_names(self, passage: Passage) -> list[Span]:
        return [(span.first_word, span.stop_word) for span in self._spans_of(passage) if span.known]

    def _spans_of(self, passage: Passage) -> list[NameSpan]:
        if passage not in self._spans:
            self._spans[passage] = find_spans(passage.sentence, self.knowledge_base)
        return self._spans[passage]


def _describe(sentence: Sentence, spans: list[NameSpan]) -> list[Mention]:
    """A bracketed acronym is no mention of its own: it speaks for the name that it follows."""
    acronyms = {
        span.first_word - 1: span
        for span in spans
        if span.stop_word - span.first_word == 1
        and sentence.term(span.first_word - 1) == "("
        and sentence.term(span.stop_word) not in ("-", "/")
    }
    described: list[Mention] = []
    reaching: list[Mention] = []  # those that end after the present one starts
    absorbed: set[NameSpan] = set()
    for span in spans:
        if span in absorbed:
            continue
        first, stop = span.first_word, span.stop_word
        acronym = acronyms.get(stop)
        if acronym and _stands_for(acronym, sentence.words[acronym.first_word], span, sentence.words[first:stop]):
            absorbed.add(acronym)
        else:
            acronym = None
        mention = Mention(sentence, span, acronym)
        reaching = [other for other in reaching if other.span.stop_word > first]
        for other in reaching:
            if stop <= other.span.stop_word:
                mention.outer.append(other.span)
                other.inner.append(span)
            elif first == other.span.first_word:
                other.outer.append(span)
                mention.inner.append(other.span)
        reaching.append(mention)
        described.append(mention)
    return described


def similar_entries(entries: tuple[Entry, ...], words: list[Word]) -> tuple[Entry, ...]:
    """Those with a name that shares a good part of its words with this one, as a loose translation does."""
    stems = stems_of(words)
    return tuple(entry for entry in entries if any(_is_similar(stems, set(key.split())) for key in entry.keys))


def _is_similar(stems: set[str], other: set[str]) -> bool:
    shared = len(stems & other)
    return shared >= 2 and shared >= 0.35 * (len(stems) + len(other) - shared)


def _stands_for(acronym: NameSpan, letters: Word, name: NameSpan, words: list[Word]) -> bool:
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
