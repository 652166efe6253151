"""Gives each grant number and each credited funder the people that its sentence ties to it."""

from bisect import bisect
from collections.abc import Sequence
from typing import Final, NamedTuple

from grantline.article import Byline
from grantline.grants.funders.mentions import Mention
from grantline.grants.links.linking import Link
from grantline.grants.numbers.number import Number
from grantline.grants.people.authors import AuthorIndex
from grantline.grants.people.features import Party, is_verb, mark_of, pair_features, party_features
from grantline.grants.people.names import Person, find_people
from grantline.grants.scoring.ranker import Choice, Ranker
from grantline.grants.text.words import Sentence
from grantline.records import Recipient

_PAIR_BAR: Final = 0.8  # log-odds
_WITHIN_A_LIST: Final = frozenset({",", "and", "&", "/", "y", "et", "dr", "prof", "professor", "mr", "ms", "."})
_LONGEST_GAP: Final = 5
_NEAREST_PARTIES: Final = 4  # on each side of an award, which keeps the cost of a long list linear

Holding = Number | Mention  # what a person can hold: a numbered grant, or a funder's support


class Pair(NamedTuple):
    """A pair is something to hold, a party that could hold it, and what the ranker sees of the two."""

    holding: Holding
    party: Party
    choice: Choice


class Holders:
    """The holders are the people that one article ties to each holding."""

    def __init__(self) -> None:
        self.people: dict[Holding, list[Person]] = {}

    def of(self, holdings: Sequence[Holding]) -> tuple[Recipient, ...]:
        """Each once, though a person may be "M.Q." here and "Dr Quellin" there."""
        once: dict[object, Person] = {}
        for holding in holdings:
            for person in self.people.get(holding, []):
                once.setdefault(person.author or person.text, person)
        return tuple([person.recipient for person in once.values()])


def find_recipients(links: list[Link], credited: list[Mention], byline: Byline, ranker: Ranker) -> Holders:
    pairs = recipient_pairs(links, credited, byline)
    holders = Holders()
    held: dict[Party, list[Holding]] = {}
    for pair in _chosen(pairs, ranker.scores([pair.choice for pair in pairs])):
        held.setdefault(pair.party, []).append(pair.holding)
    for party, holdings in held.items():
        one_each = len(party.people) == len(holdings) and "respectively" in holdings[0].sentence.vocabulary
        for index, holding in enumerate(sorted(holdings, key=_first_word)):
            holders.people.setdefault(holding, []).extend([party.people[index]] if one_each else party.people)
    return holders


def _chosen(pairs: list[Pair], scores: list[float]) -> list[Pair]:
    """Of its likely parties, a holding takes the nearest on each side, as in "A.B. is paid from a grant to C.D."."""
    before: dict[Holding, Pair] = {}
    after: dict[Holding, Pair] = {}
    for pair, score in zip(pairs, scores, strict=True):
        if score > _PAIR_BAR and pair.party.first_word < _first_word(pair.holding):
            before[pair.holding] = pair
        elif score > _PAIR_BAR:
            after.setdefault(pair.holding, pair)
    return [*before.values(), *after.values()]


def _first_word(holding: Holding) -> int:
    return holding.first_word if isinstance(holding, Number) else holding.span.first_word


def recipient_pairs(links: list[Link], credited: list[Mention], byline: Byline, first: int = 0) -> list[Pair]:
    """The pairs of one holding are rivals. Their contests are numbered from `first` on."""
    holdings: dict[Sentence, list[Holding]] = {}
    funders: dict[Sentence, list[Mention]] = {}
    for link in links:
        holdings.setdefault(link.number.sentence, []).append(link.number)
        if link.mention and link.log_odds > 0:
            funders.setdefault(link.mention.sentence, []).append(link.mention)
    for mention in credited:
        holdings.setdefault(mention.sentence, []).append(mention)
        funders.setdefault(mention.sentence, []).append(mention)
    authors = AuthorIndex(byline)
    pairs: list[Pair] = []
    for sentence, held in holdings.items():
        marks = _marks(sentence, held, funders.get(sentence, []))
        if people := find_people(sentence, [mark in ("N", "F", "") for mark in marks], authors):
            pairs += _pairs(sentence, marks, held, _parties(sentence, people), first + len(pairs))
    return pairs


def _marks(sentence: Sentence, holdings: list[Holding], funders: list[Mention]) -> list[str]:
    """A letter for each word. That of a number or a funder stands at its first word, and the others have none."""
    marks = [mark_of(word) for word in sentence.words]
    for funder in funders:
        _mark(marks, funder.span.first_word, funder.span.stop_word, "F")
        if funder.acronym:
            marks[funder.acronym.first_word] = ""
    for holding in holdings:
        if isinstance(holding, Number):
            _mark(marks, holding.first_word, holding.stop_word, "N")
    return marks


def _mark(marks: list[str], first: int, stop: int, mark: str) -> None:
    for index in range(first, stop):
        marks[index] = mark if index == first else ""


def _parties(sentence: Sentence, people: list[Person]) -> list[Party]:
    lists = [[people[0]]]
    for person in people[1:]:
        gap = sentence.words[lists[-1][-1].stop_word : person.first_word]
        is_listed = len(gap) <= _LONGEST_GAP and all(word.folded in _WITHIN_A_LIST for word in gap)
        # In "to A.B., and C.D. is supported by", the second opens a clause.
        opens_a_clause = sentence.term(lists[-1][0].first_word - 1) == "to" and is_verb(sentence, person.stop_word)
        if is_listed and not opens_a_clause:
            lists[-1].append(person)
        else:
            lists.append([person])
    return [Party(each) for each in lists]


def _pairs(
    sentence: Sentence, marks: list[str], holdings: list[Holding], parties: list[Party], first: int
) -> list[Pair]:
    for party in parties:
        _mark(marks, party.first_word, party.stop_word, "P")
    for holding in holdings:
        if isinstance(holding, Mention):
            marks[holding.span.first_word] = "FN"
    sketch, places = _sketch(marks)
    seen = [party_features(party, sentence, sketch, places[party.first_word]) for party in parties]
    party_places = [places[party.first_word] for party in parties]
    pairs = []
    for contest, holding in enumerate(holdings, first):
        place = places[_first_word(holding)]
        earlier = bisect(party_places, place)
        for index in range(max(0, earlier - _NEAREST_PARTIES), min(len(parties), earlier + _NEAREST_PARTIES)):
            party = parties[index]
            parts = [seen[index], pair_features(sketch, place, places[party.first_word])]
            pairs.append(Pair(holding, party, Choice(contest, parts)))
    return pairs


def _sketch(marks: list[str]) -> tuple[str, list[int]]:
    """With the place in it of each word's last letter."""
    letters: list[str] = []
    places = []
    for mark in marks:
        if mark != "_" and (mark in "NP" or not letters or mark != letters[-1]):
            for letter in mark:
                letters.append(letter)
        places.append(len(letters) - 1)
    return "".join(letters), places
