"""The trials that an article registers and the data that it deposits, as against those it cites.

`shapes` knows what accessions look like, and `candidates` gathers them. `wording` tells each sentence's stance towards
its accessions. `features` adds what the rest of the article does, and the `model` turns that into a confidence.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, filterfalse

from grantline.article import Block, Zone
from grantline.databanks.candidates import Candidate, Mention, find_candidates
from grantline.databanks.features import ArticleFeatures, looks_like_a_submission
from grantline.databanks.model import default_model
from grantline.databanks.shapes import CUES
from grantline.readers import Scanner
from grantline.records import Databank, Evidence

__all__ = ["CUES", "described_candidates", "find_databanks"]

# Below this an accession is taken as cited, and is not worth an indexer's look.
LISTED_FROM = 0.5
# Each accession carries its sentence, so a long list of them would otherwise grow with its square.
_EVIDENCE_REACH = 400


def find_databanks(blocks: Sequence[Block]) -> list[Databank]:
    """One entry an accession, in the order of first mention."""
    found: list[Databank] = []
    for candidate, terms, is_claimed in described_candidates(blocks):
        model = default_model()
        confidence = model.confidence(terms)
        if confidence >= LISTED_FROM or looks_like_a_submission(terms):
            found.append(
                {
                    "name": candidate.name,
                    "accession": candidate.accession,
                    "confidence": confidence,
                    "status": "accepted" if is_claimed and confidence >= model.threshold else "review",
                    "evidence": _evidence(candidate.best),
                }
            )
    return found


def described_candidates(blocks: Sequence[Block]) -> Iterator[tuple[Candidate, list[str], bool]]:
    """Each that is not plainly cited, with its terms and whether its wording claims it."""
    # Only blocks with a cue count, so that the result is the same however much of the rest was skipped.
    own = [block for block in blocks if block.zone is not Zone.REFERENCES]
    cued = list(compress(own, _scanner().match_each([block.text for block in own])))
    if candidates := find_candidates(cued):
        features = ArticleFeatures(candidates, cued)
        for candidate in filterfalse(features.is_cited, candidates):
            yield candidate, features.terms(candidate), features.is_claimed(candidate)


@cache
def _scanner() -> Scanner:
    return Scanner(CUES)


def _evidence(mention: Mention) -> Evidence:
    _, _, start, end = mention.occurrence
    cut = max(0, start - _EVIDENCE_REACH)
    return {
        "sentence": mention.sentence[cut : end + _EVIDENCE_REACH],
        "start": start - cut,
        "end": end - cut,
        "zone": mention.zone.value,
    }
