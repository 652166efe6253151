"""A training document: the part of an article that speaks of funding, and what is known to be true of it."""

import hashlib
import random
import re
from dataclasses import dataclass, replace

from grantline.article import Article, Block, Metadata, Zone
from grantline.evaluation.labels import Truth
from grantline.grants.text.cues import FUNDING_ZONES, has_cue
from grantline.grants.text.lexicon import Role
from grantline.grants.text.sentences import split_sentences
from grantline.grants.text.words import word

_ZONELESS_SHARE = 0.2
_REWORDED_SHARE = 0.1
_ORDINARY_WORD = re.compile(r"(?<!\S)(?:(?!and\b)[a-z]{2,}|This|The|We)(?=[ ,.])")
_PLAIN_SENTENCES = {Zone.AFFILIATION: 1, Zone.BODY: 2}


@dataclass(frozen=True)
class Document:
    """A document is what training keeps of an article, with its labels."""

    article_id: str
    article: Article
    truth: Truth
    # Ordinary sentences and affiliations. Without them Naive Bayes takes every address for a grant, as the paper found.
    plain: tuple[Block, ...] = ()
    funders: tuple[str, ...] | None = None  # every funder that it credits, where that was labelled

    @property
    def links_funders(self) -> bool:
        """Whether a number with no funder in the labels has none in the text."""
        return not self.truth.partial and any(label.funder for label in self.truth.grants)


def make_document(article_id: str, whole: Article, truth: Truth, funders: tuple[str, ...] | None = None) -> Document:
    kept: list[Block] = []
    others: list[Block] = []
    for block in whole.blocks:
        matters = block.zone in FUNDING_ZONES or (block.zone is not Zone.REFERENCES and has_cue(block.text))
        (kept if matters else others).append(block)
    chance = random.Random(article_id)
    plain = []
    for zone, count in _PLAIN_SENTENCES.items():
        blocks = [block for block in others if block.zone is zone]
        for block in chance.sample(blocks, min(count, len(blocks))):
            plain.append(Block(chance.choice(split_sentences(block.text) or [""]), zone))
    return Document(article_id, replace(whole, blocks=kept, metadata=Metadata), truth, tuple(plain), funders)


def varied(document: Document) -> Document:
    """A share of documents lose their zones, as they would in plain text with no headings."""
    if lot(document, "zoneless") >= _ZONELESS_SHARE:
        return document
    blocks = [
        Block(block.text, Zone.BODY) if block.zone in (*FUNDING_ZONES, Zone.FOOTNOTE) else block
        for block in document.article.blocks
    ]
    return replace(document, article=replace(document.article, blocks=blocks))


def reworded(document: Document) -> Document:
    """A share of documents get nonsense for their ordinary words, as a text in another language would seem.

    The models then learn to go by a number's shape, the names near it and the classes of words.
    """
    if lot(document, "reworded") >= _REWORDED_SHARE:
        return document
    kept = " ".join(label.funder or "" for label in document.truth.grants).split()
    # Half of these also lose the verb, as in a statement with unusual wording.
    roles = (Role.NONE, Role.SUPPORT) if lot(document, "verbless") < 0.5 else (Role.NONE,)
    chance = random.Random(document.article_id)

    def garbled(found: re.Match[str]) -> str:
        text = found[0]
        if text in kept or word(text).role not in roles:
            return text
        return text[0] + "".join(chance.choices("qxzjk", k=6))

    blocks = [Block(_ORDINARY_WORD.sub(garbled, block.text), block.zone) for block in document.article.blocks]
    return replace(document, article=replace(document.article, blocks=blocks))


def lot(document: Document, purpose: str) -> float:
    """A fixed number in [0, 1) for drawing shares: a document stays on its side whatever else is in the corpus."""
    return lot_of(document.article_id, purpose)


def lot_of(article_id: str, purpose: str) -> float:
    return int.from_bytes(hashlib.sha256(f"{purpose}:{article_id}".encode()).digest()[:4]) / 2**32
