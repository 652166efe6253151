import pickle

import pytest

from grantline.grants.funders.registry.entry import Entry, name_key, ordered_key
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base, names_only

NIH, NCI, HHS = "10.13039/100000002", "10.13039/100000054", "10.13039/100000016"
NIH_ROR = "https://ror.org/01cwqze88"
NSFC, JIANGSU = "10.13039/501100001809", "10.13039/501100004608"
WELLCOME, OLD_WELLCOME = "10.13039/100010269", "10.13039/100004440"


@pytest.fixture(scope="module")
def known():
    return default_knowledge_base()


@pytest.mark.parametrize(
    "spelling",
    [
        NIH,
        "100000002",
        f"http://dx.doi.org/{NIH}",
        f" https://doi.org/{NIH} ",
        NIH_ROR,
        "ror.org/01CWQZE88",
        "01cwqze88",
    ],
)
def test_an_id_is_found_however_it_is_written(known, spelling):
    assert known.get(spelling).fundref == NIH


@pytest.mark.parametrize("text", [None, "", "10.13039/501199999999", "https://ror.org/0zzzzzz99", "NIH", "10.13039/x"])
def test_what_is_no_known_id_finds_nothing(known, text):
    assert known.get(text) is None


def test_a_ror_id_means_the_body_and_not_its_better_known_programme(known):
    programme = known.get("10.13039/501100012166")
    assert known.get(programme.ror).name.startswith("Ministry of Science and Technology")
    assert known.parents(programme)[0] is known.get(programme.ror)


def test_parents_come_nearest_first(known):
    assert [each["fundref"] for each in known.funder(known.get(NCI), "NCI")["parents"]] == [NIH, HHS]


def test_a_provincial_foundation_is_not_the_national_one(known):
    assert not known.alike(known.get(JIANGSU), known.get(NSFC))


def test_a_retired_id_has_a_successor(known):
    assert known.get(OLD_WELLCOME).retired
    assert known.successor(known.get(OLD_WELLCOME)).fundref == WELLCOME
    assert known.successor(known.get(WELLCOME)) is None


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("wellc", "Wellcome Trust"),
        ("nsf", "National Science Foundation"),
        ("nsf sri lanka", "National Science Foundation of Sri Lanka"),
        ("ministry of health ita", "Ministero della Salute"),
        ("German Research Found", "Deutsche Forschungsgemeinschaft"),
        ("vetenskapsradet", "Vetenskapsrådet"),
        ("国家自然科学", "National Natural Science Foundation of China"),
        (NCI, "National Cancer Institute"),
    ],
)
def test_search_finds_what_is_being_typed(known, typed, first):
    assert known.search(typed)[0].name == first


@pytest.mark.parametrize("typed", ["", "  ", "of the", "%_*(", "qqzzxxqq"])
def test_search_for_nothing_finds_nothing(known, typed):
    assert known.search(typed) == []


def test_own_funders_lie_over_the_registry_and_leave_it_as_it_was(known):
    local = Entry("Quillmere Heritage Trust", parent=NIH, keys=[ordered_key("Quillmere Heritage Trust")])
    extended = known.extended([local, Entry("", NCI, keys=[ordered_key("Bethesda Tumour Office")])], ["fund harrow"])
    for each in (extended, pickle.loads(pickle.dumps(extended))):
        assert each.search("quillm")[0].name == each.get(local.name).name == local.name
        assert [parent.fundref for parent in each.parents(each.get(local.name))] == [NIH, HHS]
        [institute] = each.named(name_key("Bethesda Tumour Office"))
        assert (institute.name, institute.parent) == ("National Cancer Institute", NIH)
        assert [entry for entry in each.named("nci") if entry.fundref == NCI] == [institute]
    assert known.get(local.name) is None


def test_a_models_old_copy_of_the_registry_adds_names_and_overrules_nothing(known):
    stale = Entry("Old name", JIANGSU, known.get(NSFC).ror, "CN", None, 9.0, ["jsnsf"])
    [entry] = known.extended(names_only([stale])).named("jsnsf")
    assert (entry.name, entry.ror) == (known.get(JIANGSU).name, None)


def test_parents_and_successors_that_run_in_a_circle_end(known):
    one, other = "10.13039/501199999991", "10.13039/501199999992"
    circle = known.extended(
        [Entry("A", one, parent=other, successor=other), Entry("B", other, parent=one, successor=one)]
    )
    assert [each.name for each in circle.parents(circle.get(one))] == ["B"]
    assert circle.successor(circle.get(one)).name == "B"
