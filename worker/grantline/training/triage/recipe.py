"""Everything a user chooses about a triage model, and the rules that follow from it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from grantline.errors import UsageError
from grantline.training.triage.profile import CategoryProfile
from grantline.triage.dictionary import Dictionary, is_searchable
from grantline.triage.rules import Rules
from grantline.triage.text import phrase_key


@dataclass(frozen=True)
class Recipe:
    """The user's choices for a triage model."""

    profile: Mapping[str, CategoryProfile] = field(default_factory=dict)
    dictionaries: Mapping[str, Dictionary] = field(default_factory=dict)
    only: tuple[str, ...] = ()  # the categories to keep; all of them if empty
    utilities: Mapping[str, float] = field(default_factory=dict)
    required: tuple[str, ...] = ()  # for every category
    chi_square: int | None = None  # how many concepts to keep
    full_text: bool = False
    notify: Callable[[str], None] = lambda message: None

    def category_names(self, labelled: Iterable[str] = ()) -> list[str]:
        names = list(dict.fromkeys([*self.profile, *sorted(labelled)]))
        if not names:
            raise UsageError('no article has a category; give each row a list such as "categories": ["Tumor"]')
        for name in (*self.only, *self.utilities):
            if name not in names:
                raise UsageError(f"there is no category {name!r}; there are: {', '.join(names)}")
        return [name for name in names if not self.only or name in self.only]

    def utility(self, category: str) -> float | None:
        return self.utilities.get(category) or self.profile.get(category, CategoryProfile()).utility

    def compile(self, categories: Iterable[str]) -> tuple[dict[str, Rules], list[Dictionary]]:
        """Each category's rules, and all the dictionaries that find their concepts."""
        rules, dictionaries = {}, list(self.dictionaries.values())
        for category in categories:
            written = self.profile.get(category, CategoryProfile())
            required = (*written.required, *self.required)
            positive, negative = self._names(written.positive), self._names(written.negative)
            if both := set(map(phrase_key, positive)) & set(map(phrase_key, negative)):
                raise UsageError(f"{min(both)!r} is both positive and negative for {category}")
            for name in written.positive_dictionaries:
                if name in self.dictionaries:
                    positive |= set(self.dictionaries[name].phrases.values())
                else:
                    self.notify(f"{category} goes without its dictionary; add it with --dictionary {name}=FILE")
            rules[category] = Rules(self._names(required), positive - negative, negative)
            # Looked up apart, so that a longer match ("knockout mice") cannot hide a required concept ("mice").
            groups = (required, (*written.positive, *written.negative))
            dictionaries += [self._dictionary_of(terms) for terms in groups if terms]
        return rules, dictionaries

    @cached_property
    def _known_names(self) -> dict[str, str]:
        """The dictionaries' concepts by the key of their own name; the first dictionary wins."""
        names = (dict.fromkeys(each.phrases.values()) for each in reversed(list(self.dictionaries.values())))
        return {phrase_key(name): name for each in names for name in each}

    def _name(self, term: str) -> str:
        if not is_searchable(key := phrase_key(term)):
            raise UsageError(f"{term!r} cannot be a concept: it must be more than one letter or a number")
        return self._known_names.get(key, term)

    def _names(self, terms: Iterable[str]) -> frozenset[str]:
        return frozenset(map(self._name, terms))

    def _dictionary_of(self, terms: tuple[str, ...]) -> Dictionary:
        """A term that is a concept's name in some dictionary brings that concept's synonyms with it."""
        names = self._names(terms)
        everything = (entry for dictionary in self.dictionaries.values() for entry in dictionary.phrases.items())
        synonyms = {key: name for key, name in everything if name in names}
        return Dictionary(synonyms | {phrase_key(term): self._name(term) for term in terms})
