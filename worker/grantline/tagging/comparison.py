"""Which of an answer's grants and funders a publisher's tag stands for."""

import re
from collections.abc import Iterator

from grantline.article import TaggedAward
from grantline.exports.deposits.funding import accepted_awards, funders_of
from grantline.grants.funders.registry.entry import Entry, fundref_id, ordered_key, ror_id
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.funders.sameness import same_funder
from grantline.records import Funder, Grant, Record
from grantline.tagging.numbers import held_by

_CLOSING_BRACKET = re.compile(r"\([^()]*\)$")
# An acronym, or the name of a funder that is seldom credited, may well stand for a body that no registry lists.
_DISTINCTIVE_WORDS = 2
_WELL_KNOWN_WORKS = 500


class Comparison:
    """Holds tags against one article's answer, with the registry to say who is who."""

    def __init__(self, answer: Record, known: KnowledgeBase) -> None:
        self.answer, self.known = answer, known
        self.awards = accepted_awards(answer)
        funders = [award.funder for award in self.awards]
        self._credited = [(each, entry) for each in funders if (entry := known.get(each["fundref"] or each["ror"]))]
        self._unidentified = [each for each in funders if not (each["fundref"] or each["ror"])]
        self._grants_by_tag: dict[str | None, list[Grant]] = {}

    def grants_of(self, tag: TaggedAward) -> list[Grant]:
        if tag.award_id not in self._grants_by_tag:
            self._grants_by_tag[tag.award_id] = held_by(tag.award_id, self.answer["grants"])
        return self._grants_by_tag[tag.award_id]

    def is_of(self, tag: TaggedAward, funder: Funder) -> bool:
        """Whether the tag's name or its id is that funder's, or that of a body above or below it."""
        if has_id(tag) and same_funder(_funder("", tag.funder_id), funder, self.known):
            return True
        return any(
            _is_written_so(funder, name) or same_funder(_funder(name), funder, self.known) for name in _names(tag)
        )

    def is_at_odds(self, tag: TaggedAward) -> bool:
        """Whether the tag gives its number to a funder, and to none that the answer gives it to."""
        funders = [funder for grant in self.grants_of(tag) for funder in funders_of(grant)]
        return names_a_funder(tag) and not any(self.is_of(tag, funder) for funder in funders)

    def may_be_scheme(self, tag: TaggedAward, sentence: str) -> bool:
        """Whether the tag names no known body, and draws on the sentence: "NSF REU" is no rival of the NSF."""
        if has_id(tag) or self.namesakes(tag) or any(self.is_of(tag, award.funder) for award in self.awards):
            return False
        stems = set(ordered_key(tag.funder_name or "").split())
        return 2 * len(stems.intersection(ordered_key(sentence).split())) >= len(stems)

    def namesakes(self, tag: TaggedAward) -> list[Entry]:
        """All that are registered under the tag's name, the most credited first."""
        found = next(filter(None, (self.known.named(ordered_key(name)) for name in _names(tag))), ())
        return sorted(found, key=lambda entry: -entry.weight)

    def body_named(self, tag: TaggedAward) -> Entry | None:
        """The one that the tag's name means, if the answer or the registry leaves no doubt. Its id is not asked."""
        if any(_is_written_so(funder, tag.funder_name or "") for funder in self._unidentified):
            return None  # the answer knows the name and gives it no id, as for a namesake abroad
        namesakes = self.namesakes(tag)
        if not namesakes:
            return _only([entry for funder, entry in self._credited if _is_written_so(funder, tag.funder_name or "")])
        credited = [entry for _, entry in self._credited if entry in namesakes]
        above = [parent for _, entry in self._credited for parent in self.known.parents(entry) if parent in namesakes]
        if credited or above:
            return _only(credited or above)
        is_distinctive = all(len(ordered_key(name).split()) >= _DISTINCTIVE_WORDS for name in _names(tag))
        current = [entry for entry in namesakes if not entry.retired]
        is_one_body = current and all(self.known.alike(current[0], entry) for entry in current)
        return current[0] if is_distinctive and is_one_body and current[0].weight > _WELL_KNOWN_WORKS else None


def has_id(tag: TaggedAward) -> bool:
    return bool(fundref_id(tag.funder_id) or ror_id(tag.funder_id))


def names_a_funder(tag: TaggedAward) -> bool:
    return bool(tag.funder_name) or has_id(tag)


def _names(tag: TaggedAward) -> Iterator[str]:
    """The name, and then its core: publishers write "Ministry | Council (acronym or translation)"."""
    name = tag.funder_name or ""
    yield from filter(None, dict.fromkeys([name, _CLOSING_BRACKET.sub("", name.rpartition("|")[2]).strip()]))


def _funder(name: str, identifier: str | None = None) -> Funder:
    return Funder(as_written=None, name=name, fundref=fundref_id(identifier), ror=ror_id(identifier), country=None)


def _is_written_so(funder: Funder, name: str) -> bool:
    spellings = filter(None, (funder["name"], funder["as_written"]))
    return any((ordered_key(spelling) or spelling) == (ordered_key(name) or name) for spelling in spellings)


def _only(entries: list[Entry]) -> Entry | None:
    return entries[0] if entries and all(entry == entries[0] for entry in entries) else None
