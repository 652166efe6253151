import itertools
import math
import random
from collections import defaultdict

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from grantline.article import Article, Block, Zone
from grantline.evaluation.labels import parse_truth
from grantline.grants.credits.finding import credit_contexts, find_credits
from grantline.grants.credits.tagging.chances import LEAST_CHANCE, tag_names
from grantline.grants.credits.tagging.lattice import lattices
from grantline.grants.finder import Finder
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.grants.numbers.finding import Method
from grantline.grants.scoring.ranker import Linear
from grantline.model.file import read_model_file
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.corpus.names import align_names
from grantline.training.grants.fitting.credits import fit_credits
from grantline.training.grants.fitting.tagger import Field, LabelledLattices


@pytest.fixture(scope="module")
def finder():
    stages = GrantModel(read_model_file(DEFAULT_MODEL)).stages
    return Finder(stages, stages.knowledge_base, Method.TREES)


def read(finder, text, **labels):
    article = Article("text", [Block(text, Zone.FUNDING)])
    return Document(text, article, parse_truth({"grants": [], **labels})), finder.link(article)


def aligned(finder, text, **labels):
    document, linked = read(finder, text, **labels)
    return align_names(document, credit_contexts(linked.crediting, linked.mentions, linked.links))


@pytest.mark.parametrize(
    ("text", "label", "printed"),
    [
        ("Funded by the Halden Trust and Brill.", "Halden Trust", "Halden Trust"),
        ("Funded by the Oste Research Council (ORC).", "ORC", "Oste Research Council"),
        ("Funded by the Ministry of Salt and Tides, Oslo.", "Ministry for Salt & Tides", "Ministry of Salt and Tides"),
        ("Funded by the Wellcome Trust.", {"name": "WT", "fundrefs": ["10.13039/100004440"]}, "Wellcome Trust"),
    ],
)
def test_a_label_is_found_however_it_is_spelt(finder, text, label, printed):
    [(context, names)] = aligned(finder, text, funders=[label]).items()
    assert [context.sentence.span_text(*span) for span in names.credits] == [printed]


def test_only_a_name_that_counts_neither_way_goes_unjudged(finder):
    text = "Funded by the Halden Trust, with reagents from Brill Labs in Oslo."
    [names] = aligned(finder, text, funders=["Halden Trust"], maybe=["Brill Labs"]).values()
    halden_trust, halden, brill, oslo = (3, 5), (3, 4), (9, 10), (12, 13)
    assert names.verdicts([halden_trust, halden, brill, oslo]) == [True, False, None, False]


@pytest.fixture(scope="module")
def tagging(finder):
    """Two lattices, as serving and as training have them, with random weights."""
    text = "Funded by Halden Trust and Brill, Oslo; Quill Institute."
    [(context, names)] = aligned(finder, text, funders=["Halden Trust"], maybe=["Brill"]).items()
    columns = defaultdict(itertools.count().__next__)
    labelled, served = LabelledLattices(columns), lattices(context, finder.knowledge_base)
    for lattice in served:
        labelled.add(lattice, context, names)
    weights = np.random.default_rng(0).normal(0, 0.2, len(columns))
    return served, Field(labelled), weights, Linear(dict(zip(columns, weights.tolist(), strict=True)), 0.0)


def chances_by_listing_every_reading(lattice, tagger):
    def readings(start):
        yield ()
        for edge in lattice.edges:
            if edge.first >= start:
                yield from ((edge, *rest) for rest in readings(edge.stop))

    def score(edge):
        inside = lattice.inside[edge.first : edge.stop]
        return sum(
            map(tagger.score, [lattice.opening[edge.first], *inside, lattice.closing[edge.stop - 1], edge.parts])
        )

    odds = {reading: math.exp(sum(map(score, reading))) for reading in readings(0)}
    for edge in lattice.edges:
        chance = sum(odds[reading] for reading in odds if edge in reading) / sum(odds.values())
        if chance >= LEAST_CHANCE:
            yield (lattice.first_word + edge.first, lattice.first_word + edge.stop), chance


def test_serving_and_training_give_each_span_its_share_of_the_readings(tagging):
    served, field, weights, tagger = tagging
    expected = dict(each for lattice in served for each in chances_by_listing_every_reading(lattice, tagger))
    assert len(served) == 2 and len(expected) > 3
    assert dict(each for lattice in served for each in tag_names(lattice, tagger).items()) == pytest.approx(expected)
    assert {span: chance for _, span, chance in field.tagged(weights)} == pytest.approx(expected)


def test_the_slope_is_that_of_the_loss(tagging):
    _, field, weights, _ = tagging
    assert field.loss(weights)[1] == pytest.approx(approx_fprime(weights, lambda at: field.loss(at)[0]), abs=1e-4)


def test_credits_are_learned_from_labels_that_are_many_and_varied(finder):
    chance = random.Random(0)

    def name():
        return "".join(chance.choices("bdklmnrst", k=3)).title() + "ow " + chance.choice(["Circle", "Guild", "Lodge"])

    def statement(slips):
        first, second, host = name(), name(), name()
        funders = [first] if chance.random() < slips else [first, second]
        return read(finder, f"Funded by {first} and {second} during a stay near {host}.", funders=funders)

    assert fit_credits([statement(0.0) for _ in range(400)], finder.knowledge_base) is None
    statements = [statement(0.1) for _ in range(400)]
    assert fit_credits(statements[:50], finder.knowledge_base) is None
    model = fit_credits(statements, finder.knowledge_base)
    _, linked = read(finder, "Funded by Zyxow Guild and Vuzow Lodge during a stay near Quxow Circle.")
    credited = find_credits(linked.crediting, linked.mentions, linked.links, model)
    assert [each.mention.text for each in credited] == ["Zyxow Guild", "Vuzow Lodge"]
