"""The trials that an article registers and the data that it deposits, as against those it cites."""

import re
from collections.abc import Iterable, Iterator

from grantline.article import Block
from grantline.databanks.choice import Judged, choose_own
from grantline.databanks.claims import Claim, data_claim, trial_claim
from grantline.databanks.shapes import CUES, mentions, plain_dashes, shapes_in
from grantline.grants.text.sentences import split_sentences
from grantline.records import Databank, Evidence

__all__ = ["CUES", "find_databanks"]

# Each accession carries its sentence, so a long list of them would otherwise grow with its square.
_EVIDENCE_REACH = 400
_SENTENCES_BACK = 2
# Some journals list data sets under two such lines.
_LIST_HEADING = re.compile(r"The following (previously published )?data ?sets? w(?:as|ere) (?:generated|used)")


def find_databanks(blocks: Iterable[Block]) -> list[Databank]:
    """One entry an accession, in the order of first mention. Only blocks that match one of `CUES` need be given."""
    return [
        {"name": own.mention.shape.name, "accession": own.mention.accession, "evidence": _evidence(own)}
        for own in choose_own(_judge(blocks))
    ]


def _judge(blocks: Iterable[Block]) -> Iterator[Judged]:
    listed_as = None
    for block in blocks:
        if heading := _LIST_HEADING.match(block.text):
            listed_as = Claim.CITED if heading[1] else Claim.STATED
        if not (shapes := shapes_in(block.text)):
            continue
        recent: list[str] = []
        for printed in split_sentences(block.text):
            recent = [plain_dashes(printed), *recent[:_SENTENCES_BACK]]
            claims: dict[str, Claim] = {}
            for mention in mentions(recent, shapes):
                name = mention.shape.name
                if name not in claims and mention.shape.is_trial:
                    claims[name] = trial_claim(printed, mention.start, block.text)
                elif name not in claims:
                    claims[name] = listed_as or data_claim(recent, name)
                yield Judged(claims[name], mention, printed, block.zone)


def _evidence(judged: Judged) -> Evidence:
    _, mention, sentence, zone = judged
    cut = max(0, mention.start - _EVIDENCE_REACH)
    return {
        "sentence": sentence[cut : mention.end + _EVIDENCE_REACH],
        "start": mention.start - cut,
        "end": mention.end - cut,
        "zone": zone.value,
    }
