"""The paper's rules: a negative concept rejects, else a positive one selects, else reject."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Rules:
    """Concepts by name. An article without any of the `required` ones, if there are such, is never selected."""

    required: frozenset[str] = frozenset()
    positive: frozenset[str] = frozenset()
    negative: frozenset[str] = frozenset()

    def admits(self, concepts: Collection[str]) -> bool:
        return not self.required or not self.required.isdisjoint(concepts)

    def selects(self, concepts: Collection[str]) -> bool:
        return self.admits(concepts) and self.negative.isdisjoint(concepts) and not self.positive.isdisjoint(concepts)

    def judge(self, concepts: Collection[str]) -> tuple[int, list[str]]:
        """The number of concepts that decided, negative for a rejection, and those concepts."""
        if against := list(filter(self.negative.__contains__, concepts)):
            return -len(against), against
        in_favour = list(filter(self.positive.__contains__, concepts))
        return len(in_favour), in_favour
