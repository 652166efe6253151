import pytest

from grantline.article import Article, Block, Metadata, Zone
from grantline.errors import UsageError
from grantline.events import Event
from grantline.model.file import unpack
from grantline.training.triage.assembly import build_from_profile
from grantline.training.triage.profile import CategoryProfile, read_profile
from grantline.training.triage.recipe import Recipe
from grantline.triage.dictionary import Concept, Dictionary
from grantline.triage.fields import fields_of
from grantline.triage.model import TriageModel

MESH = Dictionary.of(
    [Concept("Mice", ("mouse",)), Concept("Mice, Knockout", ("knockout mice",)), Concept("skin tumor")]
)
TUMOR = CategoryProfile(required=("mice",), positive=("tumor", "sarcoma"), negative=("transplanted tumors",))


def built(profile, **choices):
    return TriageModel(unpack(build_from_profile(Recipe(profile, **choices))))


@pytest.mark.parametrize(
    ("title", "mesh", "score", "concepts"),
    [
        ("Sarcomas and other tumors of the mouse", [], 2, ["sarcoma", "tumor"]),
        ("A sarcoma", ["Mice"], 1, ["sarcoma"]),
        ("A skin tumor in knockout mice", [], 1, ["tumor"]),
        ("Sarcoma as a transplanted tumor in mice", [], -1, ["transplanted tumors"]),
        ("Sleep in mice", [], 0, []),
        ("A sarcoma in dogs", [], -1, []),
    ],
)
def test_a_negative_rejects_else_a_positive_selects_else_reject(title, mesh, score, concepts):
    decision = built({"Tumor": TUMOR}, dictionaries={"mesh": MESH}).decide(title, "", mesh)["Tumor"]
    assert decision == {"selected": score > 0, "score": score, "concepts": concepts}


@pytest.mark.parametrize("full_text", [False, True])
def test_the_body_is_read_only_by_choice(full_text):
    model = built({"Tumor": TUMOR}, full_text=full_text)
    assert model.reads_full_text == model.decide("Mice", "", (), "a sarcoma")["Tumor"]["selected"] == full_text


def test_the_events_fields_win_and_references_are_not_text():
    blocks = [Block("Results.", Zone.BODY), Block("Cited.", Zone.REFERENCES)]
    article = Article("jats", blocks, lambda: Metadata("Its title", "Its abstract", ("Mice",)))
    assert fields_of(Event("a", title="Given"), article, True) == ("Given", "Its abstract", ("Mice",), "Results.")


def test_the_mgi_profile_uses_each_categorys_own_ontology():
    terms = {"go": "kinase activity", "emapa": "limb bud", "mp": "short tail", "tumor": "thymoma"}
    dictionaries = {name: Dictionary.of([Concept(term)]) for name, term in terms.items()}
    model = built(read_profile("mgi"), dictionaries=dictionaries)

    def selected(title):
        return [name for name, decision in model.decide(title, "").items() if decision["selected"]]

    utilities = {name: category.utility for name, category in model.classifier.categories.items()}
    assert utilities == {"Allele": 17, "Expression": 64, "GO": 11, "Tumor": 231}
    assert [selected(term) for term in terms.values()] == [["GO"], ["Expression"], ["Allele"], ["Tumor"]]
    assert selected("Mice") == ["Allele", "Expression", "GO"]
    assert selected("A syngeneic thymoma") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no category"),
        ("[Tumor", "not valid"),
        ('positive = ["a"]', "under a category's heading"),
        ('[Tumor]\npositives = ["tumor"]', "unknown key 'positives'"),
        ("[Tumor]\npositive = [1]", "quoted names"),
        ("[Tumor]\nutility = nan", "above zero"),
        ('[Tumor]\nnegative = ["graft"]', "no positive concept"),
        ('[Tumor]\npositive = ["?"]', "cannot be a concept"),
        ('[Tumor]\npositive = ["Tumors"]\nnegative = ["tumor"]', "both positive and negative"),
    ],
)
def test_a_bad_profile_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "profile.toml").write_text(text)
    with pytest.raises(UsageError, match=cause):
        built(read_profile(str(tmp_path / "profile.toml")))
