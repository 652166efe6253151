"""Models are fitted with scikit-learn and served from a file with numpy; the two must agree."""

import math
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize

from grantline.model.file import unpack
from grantline.training.triage.examples import Example, labels_of
from grantline.training.triage.fitting import Trainer
from grantline.training.triage.measures import Confusion
from grantline.training.triage.methods.joint import damped, new_regression
from grantline.training.triage.methods.svm import new_machine
from grantline.training.triage.profile import CategoryProfile
from grantline.training.triage.recipe import Recipe
from grantline.training.triage.results import scores_of
from grantline.triage.features import JointFeatures, Method, find_concepts
from grantline.triage.fields import Fields
from grantline.triage.model import TriageModel
from grantline.triage.text import Text
from tests.triage.corpus import DICTIONARY, TUMOURS, examples

TRAIN, UNSEEN = examples(160), examples(80, seed=1)
LABELS = labels_of(TRAIN, "Tumor")


def fitted(method, train=TRAIN, **choices):
    trainer = Trainer(train, Recipe(dictionaries={"terms": DICTIONARY}, **choices))
    file = unpack(trainer.pack(trainer.fit(method)))
    return TriageModel(file), file.training["categories"]["Tumor"]


def counts(model, articles):
    rows = []
    for text in (Text(*article.fields) for article in articles):
        concepts = find_concepts(text, [DICTIONARY], False)
        is_joint = model.classifier.method is Method.JOINT
        rows.append(Counter(JointFeatures(text, concepts, {}).mentions) if is_joint else concepts)
    return DictVectorizer().fit([dict.fromkeys(model.classifier.features, 1)]).transform(rows)


def served(model):
    return [model.decide(*article.fields)["Tumor"]["score"] for article in UNSEEN]


def kept_vectors(model):
    kept = model.classifier.categories["Tumor"].scorer.scale > 0
    return [normalize(counts(model, articles).toarray()[:, kept]) for articles in (TRAIN, UNSEEN)]


@pytest.mark.parametrize("chi_square", [None, 5])
def test_the_served_svm_is_scikit_learns(chi_square):
    model, chosen = fitted(Method.SVM, chi_square=chi_square)
    known, unseen = kept_vectors(model)
    machine = new_machine(chosen["C"], 3, gamma=chosen["gamma"]).fit(known, LABELS)
    assert served(model) == pytest.approx(machine.decision_function(unseen), abs=2e-3)


@pytest.mark.parametrize("chi_square", [None, 5])
def test_the_served_bayes_is_scikit_learns(chi_square):
    model, chosen = fitted(Method.BAYES, chi_square=chi_square)
    known, unseen = kept_vectors(model)
    against, in_favour = MultinomialNB(alpha=chosen["alpha"]).fit(known, LABELS).predict_log_proba(unseen).T
    assert served(model) == pytest.approx(in_favour - against + math.log(3), abs=2e-4)


def test_the_served_joint_model_is_scikit_learns():
    model, chosen = fitted(Method.JOINT)
    scale = model.classifier.categories["Tumor"].scorer.scale
    known, unseen = (normalize(damped(counts(model, each)).toarray() * scale) for each in (TRAIN, UNSEEN))
    scores = new_regression(chosen["cost"]).fit(known, LABELS).decision_function(unseen)
    assert served(model) == pytest.approx(chosen["slope"] * scores + chosen["offset"], abs=2e-4)


@pytest.mark.parametrize("method", Method)
def test_each_method_learns_and_names_its_reasons(method):
    model, _ = fitted(method)
    assert Confusion.of(labels_of(UNSEEN, "Tumor"), scores_of(model.classifier, UNSEEN)["Tumor"] > 0).utility(3) > 0.7
    decision = model.decide("A study of sarcoma", "Sleep after a sarcoma and a lymphoma", ["Mice"])["Tumor"]
    assert decision["selected"]
    assert decision["concepts"][0] in ("sarcoma", "lymphoma")
    assert math.isfinite(model.decide("", "")["Tumor"]["score"])


@pytest.mark.parametrize("method", Method)
def test_no_method_selects_without_the_required_concept(method):
    model, _ = fitted(method, required=("Mice",))
    assert model.decide("Sarcoma and lymphoma in the mouse", "")["Tumor"]["selected"]
    assert not model.decide("Sarcoma and lymphoma in the dog", "")["Tumor"]["selected"]


def test_chi_square_keeps_the_telling_concepts():
    classifier = fitted(Method.SVM, chi_square=4)[0].classifier
    assert set(np.array(classifier.features)[classifier.categories["Tumor"].scorer.scale > 0]) == set(TUMOURS)


def test_rules_are_proposed_from_the_ratios():
    def articles(count, mesh, categories=()):
        return [Example(Fields("", "", mesh, ""), frozenset(categories))] * count

    train = [
        *articles(30, ("Mice", "Glioma"), ["Tumor"]),
        *articles(30, ("Mice", "Fibroma"), ["Tumor"]),
        *articles(60, ("Mice", "Glioma", "Grafts")),
        *articles(12, ("Mice",)),
    ]
    _, chosen = fitted(Method.RULES, train)
    assert chosen["proposed"] == {"positive": ["Fibroma", "Glioma"], "negative": ["Grafts"]}


def test_combined_applies_the_rules_and_then_the_svm():
    profile = {"Tumor": CategoryProfile(positive=("Mice",), negative=("xenograft",))}
    model, _ = fitted(Method.COMBINED, profile=profile)
    titles = ["Sarcoma and lymphoma in mice", "Sarcoma and lymphoma", "Sleep, diet and memory in mice"]
    assert [model.decide(title, "")["Tumor"]["selected"] for title in titles] == [True, False, False]
    assert model.decide(titles[0], "A xenograft")["Tumor"] == {
        "selected": False,
        "score": -1,
        "concepts": ["xenograft"],
    }


def test_joint_learns_from_a_rule_whose_concept_it_never_saw():
    model, _ = fitted(Method.JOINT, profile={"Tumor": CategoryProfile(positive=(*TUMOURS, "thymoma"))})
    decision = model.decide("A thymoma", "")["Tumor"]
    assert decision["selected"]
    assert decision["concepts"][0] == "Tumor rules select"


def test_the_utility_moves_the_joint_score_by_its_logarithm():
    low, high = (np.array(served(fitted(Method.JOINT, utilities={"Tumor": u})[0])) for u in (2, 200))
    assert high - low == pytest.approx(math.log(100), abs=2e-4)


@pytest.mark.parametrize("method", Method)
def test_the_smallest_set_trains_and_gives_the_same_model_twice(method):
    assert fitted(method, TRAIN[:9])[0].version == fitted(method, TRAIN[:9])[0].version
