"""The learned parts that choose a funder's id, and a memory of the names that they have met."""

from functools import cache
from typing import Any, Final, NamedTuple

from grantline.grants.funders.ids import DEFAULT_LINKER
from grantline.grants.funders.ids.candidates import Candidate, retrieve, retrieve_in
from grantline.grants.funders.ids.likeness import Likeness, Profile
from grantline.grants.funders.ids.query import Query, widened
from grantline.grants.funders.ids.usage import ALL, Usage
from grantline.grants.funders.registry.entry import Entry, identifier_of
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.registry.roots import root_of
from grantline.grants.scoring.ranker import Ranker
from grantline.grants.text.words import Sentence
from grantline.model.file import read_model_file

KIND: Final = "linker"
FEATURE_VERSION: Final = 2
_SHORTLISTS: Final = 2_000
_PROFILES: Final = 4_000
_MOST_CANDIDATES: Final = 7
_MOST_WORDS: Final = 50  # more than any registered name has
# Beside a funder whose name fits wholly, one that fits less than this is no rival.
_RIVAL_FIT: Final = 0.75
_LOCAL_FIT: Final = 0.25
_WHOLE: Final = 0.999
_USUAL_SHARE: Final = 0.5
_SETTLED_TIMES: Final = 5
_SETTLED_SHARE: Final = 0.98


class Learned(NamedTuple):
    """What `make linker` learns. `places` has the country of each stem that only one country's funders use."""

    ranker: Ranker
    usage: Usage
    places: dict[str, str]

    def parts(self) -> dict[str, Any]:
        return {**self.ranker.parts("ids"), "usage": self.usage._asdict(), "places": self.places}


@cache
def _packaged() -> tuple[Learned, Ranker]:
    file = read_model_file(DEFAULT_LINKER)
    file.require(KIND, FEATURE_VERSION)
    learned = Learned(Ranker.from_parts(file.parts, "ids"), Usage(**file.parts["usage"]), file.parts["places"])
    return learned, Ranker.from_parts(file.parts, "arbiter")


def default_learned() -> Learned:
    return _packaged()[0]


def default_arbiter() -> Ranker:
    """The ranker of awards/options/. It learns from the linker's mistakes, so the two share a file."""
    return _packaged()[1]


class Linker:
    """A linker joins the ranker that ships to a model's knowledge base, and to the usage that the model adds."""

    def __init__(self, known: KnowledgeBase, own_usage: Usage | None = None, learned: Learned | None = None) -> None:
        self.ranker, usage, places = learned or default_learned()
        self.retriever = Retriever(known, usage.plus(own_usage) if own_usage else usage, places)


class Retriever:
    """A retriever makes the shortlist of a name, and remembers those of the names that keep coming."""

    def __init__(self, known: KnowledgeBase, usage: Usage, places: dict[str, str]) -> None:
        self.known, self.usage, self.places = known, usage, places
        self._shortlists: dict[str, Shortlist] = {}
        self._profiles: dict[str, Profile] = {}
        self._parents_roots: dict[str, set[str]] = {}  # the children of one body share them

    def shortlist(self, sentence: Sentence, first: int, stop: int) -> "Shortlist | None":
        """None for a span with no word that could be part of a name."""
        if not any(word.stem and not word.country for word in sentence.words[first : min(stop, first + _MOST_WORDS)]):
            return None
        start, end = widened(sentence, first, stop)
        end = min(end, first + _MOST_WORDS)
        key = f"{first - start} {stop - start} {sentence.span_text(start, end)}"
        found = self._shortlists.get(key)
        if found is None:
            if len(self._shortlists) >= _SHORTLISTS:  # what is common is soon back
                self._shortlists.clear()
            query = Query(sentence.words[start:end], (first - start, stop - start), self.known.registry.index)
            found = self._shortlists[key] = Shortlist(query, self)
        return found

    def issuers(self, shapes: list[dict[str, int]]) -> list[Entry]:
        """The funders that most numbers of this shape have come from. A programme's name may say no more than that."""
        counts = shapes[0]
        usual = [label for label, count in counts.items() if label != ALL and count > _USUAL_SHARE * (counts[ALL] + 1)]
        return [entry for label in usual if (entry := self.known.get(label))][:1]

    def profile(self, entry: Entry) -> Profile:
        found = self._profiles.get(identifier_of(entry))
        if found is None:
            if len(self._profiles) >= _PROFILES:
                self._profiles.clear()
                self._parents_roots.clear()
            found = Profile(entry, self._roots_of_parents(entry), self.known.registry.index, self.places)
            self._profiles[identifier_of(entry)] = found
        return found

    def _roots_of_parents(self, entry: Entry) -> set[str]:
        parents = self.known.parents(entry)
        line = " ".join([identifier_of(parent) for parent in parents])
        if line not in self._parents_roots:
            stems = [stem for parent in parents for key in parent.keys for stem in key.split()]
            self._parents_roots[line] = {root_of(stem) for stem in stems}
        return self._parents_roots[line]


class Shortlist:
    """A shortlist has the candidates of one query. It holds no retriever, so that it is freed once forgotten."""

    def __init__(self, query: Query, retriever: Retriever) -> None:
        self.query = query
        self._made: dict[str, Candidate] = {}
        self._local: dict[str, list[Candidate]] = {}
        used = retriever.usage.of_name(query.key)
        found = self._compared(retrieve(query, retriever.known, retriever.usage), retriever)
        found.sort(key=lambda each: (each.identifier not in used, -each.fit - each.of_part - (not each.missing)))
        whole = [each for each in found if each.of_whole > _WHOLE and each.stated >= 0]
        self._countries_of_whole = {each.profile.country for each in whole}
        rivals = [each for each in found if each.identifier in used or not whole or each.fit >= _RIVAL_FIT]
        self._candidates = self._described(rivals[:_MOST_CANDIDATES], retriever)
        # A name that has often been seen, and has always meant one funder, needs no look at the article.
        times = used.get(ALL, 0)
        self.is_settled = times >= _SETTLED_TIMES and any(
            used.get(each.identifier, 0) >= _SETTLED_SHARE * times and not each.beside for each in rivals
        )
        self.rankings: dict[str, list[tuple[Entry, float]]] = {}  # of a settled name, by the kind of number

    def candidates(self, countries: list[str], issuers: list[Entry], retriever: Retriever) -> list[Candidate]:
        """With the likest funders of these countries, and with those that issue numbers like the one at hand."""
        found = list(self._candidates)
        for issuer in issuers:
            made = self._made.get(identifier_of(issuer))
            issuing = [made] if made else self._described(self._compared([issuer], retriever), retriever)
            # A number can tell namesakes apart, but cannot turn one funder's whole name into another's.
            found += [each for each in issuing if each.fit >= _LOCAL_FIT or not self._countries_of_whole]
        for country in [] if self.is_settled else countries:
            if country not in self._local:
                local = self._compared(retrieve_in(country, self.query, retriever.known), retriever)
                least_fit = _RIVAL_FIT if country in self._countries_of_whole else _LOCAL_FIT
                self._local[country] = self._described([each for each in local if each.fit >= least_fit], retriever)
            found += self._local[country]
        return list(dict.fromkeys(found))

    def _compared(self, entries: list[Entry], retriever: Retriever) -> list[Likeness]:
        profiles = [retriever.profile(entry) for entry in {identifier_of(each): each for each in entries}.values()]
        return [Likeness(self.query, profile) for profile in profiles if profile.names]

    def _described(self, likenesses: list[Likeness], retriever: Retriever) -> list[Candidate]:
        for each in likenesses:
            if each.identifier not in self._made:
                self._made[each.identifier] = Candidate(self.query, each, retriever.usage, retriever.places)
        return [self._made[each.identifier] for each in likenesses]
