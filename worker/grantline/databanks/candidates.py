"""Gathers every accession that an article prints, with the sentences that print it."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grantline.article import Block, Zone
from grantline.databanks.shapes import Occurrence, occurrences, plain_dashes, shapes_in
from grantline.databanks.wording import Stance, data_stance, trial_stance
from grantline.grants.text.sentences import split_sentences

_SENTENCES_BACK = 2
# Some journals list data sets under two such lines.
_LIST_HEADING = re.compile(r"The following (previously published )?data ?sets? w(?:as|ere) (?:generated|used)")


class Mention(NamedTuple):
    """An occurrence in its surroundings."""

    occurrence: Occurrence
    sentence: str
    lead_in: str  # the sentence before it or, for a table's row, the last passage on databanks before the table
    zone: Zone
    is_in_table: bool
    stance: Stance


class Candidate(NamedTuple):
    """An accession that may be the article's own."""

    name: str
    accession: str
    is_trial: bool
    mentions: list[Mention]  # that with the strongest stance first

    @property
    def best(self) -> Mention:
        return self.mentions[0]

    @property
    def stance(self) -> Stance:
        return self.best.stance


def find_candidates(blocks: Iterable[Block]) -> list[Candidate]:
    """In the order of first mention."""
    by_accession: dict[str, list[Mention]] = {}
    for mention in _mentions(blocks):
        key = mention.occurrence.accession.partition(".v")[0]  # dbGaP's, with its version or without
        by_accession.setdefault(key, []).append(mention)
    candidates = []
    for mentions in by_accession.values():
        mentions.sort(key=lambda mention: -mention.stance)
        shape, accession, *_ = mentions[0].occurrence
        candidates.append(Candidate(shape.name, accession, shape.is_trial, mentions))
    return candidates


def _mentions(blocks: Iterable[Block]) -> Iterator[Mention]:
    listed_as, caption = None, ""
    for block in blocks:
        if heading := _LIST_HEADING.match(block.text):
            listed_as = Stance.CITED if heading[1] else Stance.STATED
        is_row = " | " in block.text
        if not is_row:
            caption = block.text
        if not (shapes := shapes_in(block.text)):
            continue
        recent: list[str] = []
        for printed in [block.text] if is_row else split_sentences(block.text):
            recent = [plain_dashes(printed), *recent[:_SENTENCES_BACK]]
            lead_in = caption if is_row else "".join(recent[1:2])
            stances: dict[str, Stance] = {}
            for found in occurrences(recent, shapes):
                name = found.shape.name
                if name not in stances and found.shape.is_trial:
                    stances[name] = trial_stance(printed, found.start, block.text)
                elif name not in stances:
                    stances[name] = listed_as or data_stance(recent, name)
                yield Mention(found, printed, lead_in, block.zone, is_row, stances[name])
