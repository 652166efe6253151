"""Finds the funders of a document's labels in its sentences, though a label need not spell a name as the text does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from grantline.article import Zone
from grantline.evaluation.labels import FunderLabel
from grantline.grants.credits.context import CreditContext
from grantline.grants.funders.spans import MAX_NAME_WORDS
from grantline.grants.text.words import Span, stems_of, words_of
from grantline.training.grants.corpus.documents import Document

# Shares of the words in either name.
_SAME_NAME = 0.7
_RELATED_NAME = 0.4


@dataclass
class AlignedNames:
    """Aligned names are the spans of one sentence that its labels speak of. Any other span is no credit."""

    credits: set[Span] = field(default_factory=set)
    repeats: set[Span] = field(default_factory=set)  # a credited funder again, perhaps only as someone's employer
    unsure: set[Span] = field(default_factory=set)  # what overlaps one of these teaches nothing

    def verdicts(self, spans: Sequence[Span]) -> list[bool | None]:
        """Where a credit is none of the spans, those that overlap it are neither right nor wrong."""
        right = self.credits.intersection(spans)
        unsure = self.unsure | (self.credits - right)
        return [
            True
            if span in right
            else None
            if span in self.repeats or (unsure and _overlaps(span, unsure) and not _overlaps(span, right))
            else False
            for span in spans
        ]


def align_names(document: Document, contexts: Sequence[CreditContext]) -> dict[CreditContext, AlignedNames]:
    truth = document.truth
    aligned = {context: AlignedNames() for context in contexts}
    numbered = [FunderLabel(label.funder, fundrefs=label.fundrefs or ()) for label in truth.grants if label.funder]
    for label in dict.fromkeys([*numbered, *map(FunderLabel, filter(None, truth.maybe))]):
        for context, span in _occurrences(label, contexts)[1]:
            aligned[context].unsure.add(span)
    for label in truth.funders or map(FunderLabel, document.funders or ()):
        likeness, places = _occurrences(label, contexts)
        for place, (context, span) in enumerate(places):
            if likeness < _SAME_NAME:
                aligned[context].unsure.add(span)
            elif (place == 0 or _follows_by(span, context)) and not _overlaps(span, aligned[context].credits):
                aligned[context].credits.add(span)
            else:
                aligned[context].repeats.add(span)
    return aligned


def _follows_by(span: Span, context: CreditContext) -> bool:
    return context.sources[span[0]] == 2 and context.sketch_before(span[0]).endswith("b")


def _occurrences(
    label: FunderLabel, contexts: Sequence[CreditContext]
) -> tuple[float, list[tuple[CreditContext, Span]]]:
    """The spans most like the label, and how like. Those where a credit is likeliest come first."""
    found = [(likeness, context, span) for context in contexts for likeness, span in _likenesses(label, context)]
    best = max((likeness for likeness, _, _ in found), default=0.0)
    places: list[tuple[CreditContext, Span]] = []
    for likeness, context, span in sorted(found, key=lambda each: -each[0]):
        taken = {other for where, other in places if where is context}
        if likeness >= min(best, _SAME_NAME) and not _overlaps(span, taken):
            places.append((context, span))
    places.sort(key=lambda each: (each[0].sources[each[1][0]] < 2, each[0].sentence.zone is not Zone.FUNDING))
    return best, places


def _likenesses(label: FunderLabel, context: CreditContext) -> Iterator[tuple[float, Span]]:
    words = context.sentence.words
    spelt_out = {each.acronym.first_word: each.span for each in reversed(context.mentions) if each.acronym}
    name = words_of((label.name or "").partition("(")[0] or label.name or "")
    wanted, order = stems_of(name), [word.stem for word in name if word.stem]
    places = [index for index, word in enumerate(words) if word.stem in wanted]
    for position, first in enumerate(places):
        for last in places[position:]:
            if last - first >= MAX_NAME_WORDS:
                break
            stems = [word.stem for word in words[first : last + 1] if word.stem]
            shared = len(wanted.intersection(stems))
            likeness = shared / (len(stems) + len(order) - shared) + (stems == order)
            if likeness >= _RELATED_NAME:
                full = spelt_out.get(first) if first == last else None
                start = first - (first > 0 and words[first - 1].text == "United")  # it has no stem
                yield likeness, (full.first_word, full.stop_word) if full else (start, last + 1)
    ids = {label.fundref, *(label.fundrefs or ())} - {None}
    for mention in context.mentions:
        if any(entry.fundref in ids for entry in mention.span.entries):
            yield _SAME_NAME, (mention.span.first_word, mention.span.stop_word)


def _overlaps(span: Span, others: set[Span]) -> bool:
    return any(first < span[1] and span[0] < stop for first, stop in others)
