import pytest

from grantline.article import ListedByline, Zone
from grantline.grants.funders.ids.linker import Linker
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.ids.usage import Sighting, count_usage
from grantline.grants.funders.registry.entry import Entry, name_key, ordered_key
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.numbers.candidates import find_candidates
from grantline.grants.numbers.number import Number
from grantline.grants.text.words import Sentence

NSF = "10.13039/100000001"
DFG, WELLCOME = "10.13039/501100001659", "10.13039/100010269"


@pytest.fixture(scope="module")
def linker():
    return Linker(default_knowledge_base())


def resolve(linker, marked, number=None, affiliations=(), tagged_id=None):
    """The mention is between « and », or else is the whole text."""
    before, _, rest = (marked if "«" in marked else f"«{marked}»").partition("«")
    name, _, after = rest.partition("»")
    sentence = Sentence(before + name + after, Zone.FUNDING)
    if number:
        printed = Sentence(number, Zone.FUNDING)
        number = Number(printed, max(find_candidates(printed), key=lambda span: span.end - span.start), 0.0)
    resolver = Resolver(linker, [], ListedByline(affiliations=affiliations))
    return resolver.resolve(sentence, *sentence.word_range(len(before), len(before + name)), number, tagged_id)


@pytest.mark.parametrize(
    ("marked", "name"),
    [
        ("German Research Foundation (DFG)", "Deutsche Forschungsgemeinschaft"),
        ("Deutsche Forschungsgemeinshaft", "Deutsche Forschungsgemeinschaft"),
        ("Levrehulme Trust", "Leverhulme Trust"),
        ("KULeuven", "KU Leuven"),
        ("Российского научного фонда", "Russian Science Foundation"),
        ("江苏省自然科学基金", "Natural Science Foundation of Jiangsu Province"),
        ("Hunan Natural Science Foundation", "Natural Science Foundation of Hunan Province"),
        ("by the Swiss «National Science Foundation» in", "Schweizerischer Nationalfonds zur Förderung der"),
        ("by the «National Science Foundation» (NSF), Colombo, Sri Lanka.", "National Science Foundation of Sri Lanka"),
        ("by the «National Science Foundation», Swiss Cancer League and", "National Science Foundation"),
        ("UK National Institute of Health Research", "National Institute for Health and Care Research"),
        ("Washington University in St. Louis", "Washington University in St. Louis"),
        ("University of Washington", "University of Washington"),
        # A programme is itself if it is registered, and else the body that runs it.
        ("Marsden Fund of the Royal Society of New Zealand", "Marsden Fund"),
        ("Young Lecturers' Start-up Fund of Fudan University", "Fudan University"),
        ("National Eye Institute of the National Institutes of Health", "National Eye Institute"),
    ],
)
def test_a_name_is_linked_however_it_is_written(linker, marked, name):
    assert resolve(linker, marked).entry.name.startswith(name)


@pytest.mark.parametrize(
    "marked",
    [
        "Ministry of Health",
        "Quillmere Heritage Trust",
        "Natural Science Foundation of Quillmere Province",
        "by the Quillmere «Department of Science and Technology» in",
        "Peruvian Heart Foundation",
        "of the",
        "Japan",
        "word " * 500,
    ],
    ids=lambda marked: marked[:40],
)
def test_a_name_that_settles_nothing_gets_no_id(linker, marked):
    assert resolve(linker, marked, "QZ-44712").entry is None


@pytest.mark.parametrize(
    ("name", "country", "code"),
    [
        ("Ministry of Health", "Italy", "IT"),
        ("Ministry of Health", "Czech Republic", "CZ"),
        ("National Research Foundation", "South Africa", "ZA"),
        ("National Research Foundation", "Republic of Korea", "KR"),
        ("Ministry of Science and Technology", "Taiwan", "TW"),
    ],
)
def test_the_authors_country_tells_namesakes_apart(linker, name, country, code):
    assert resolve(linker, name, affiliations=(f"Institute of Limnology, {country}",)).entry.country == code


def test_a_number_does_too_but_does_not_outweigh_a_full_name(linker):
    assert resolve(linker, "National Research Foundation", "2019R1A2C4471234").entry.country == "KR"
    assert resolve(linker, "Ministry of Science and Technology", "MOST 108-2314-B-447-012").entry.country == "TW"
    assert resolve(linker, "British Heart Foundation", "204471/Z/16/Z").entry.name == "British Heart Foundation"


def test_doubt_comes_with_runners_up_that_are_different_funders(linker):
    resolution = resolve(linker, "Ministry of Science and Technology")
    entries, chances = zip(*resolution.runners_up, strict=True)
    assert resolution.chance < 0.9
    assert list(chances) == sorted(chances, reverse=True)
    assert len({entry.country for entry in entries}) > 1


def test_a_tagged_id_settles_what_the_name_leaves_open(linker):
    assert resolve(linker, "Ministry of Health", tagged_id="10.13039/501100003196").entry.country == "IT"
    assert resolve(linker, "Our Long-Time Sponsor", tagged_id=DFG).entry.fundref == DFG
    assert resolve(linker, "Wellcome", tagged_id=f"https://doi.org/{WELLCOME}").chance > 0.99


def test_a_tagged_id_does_not_outweigh_another_funders_full_name(linker):
    resolution = resolve(linker, "Deutsche Forschungsgemeinschaft", tagged_id=WELLCOME)
    assert resolution.entry.fundref == DFG
    assert [entry.fundref for entry, _ in resolution.runners_up] == [WELLCOME]


def test_a_well_known_name_needs_no_look_at_the_byline(linker):
    class Unread:
        affiliations = property(lambda self: pytest.fail("the byline was read"))

    assert Resolver(linker, [], Unread()).resolve_name("Deutsche Forschungsgemeinschaft").entry.fundref == DFG


def test_counted_verdicts_teach_an_unregistered_funder_and_its_numbers():
    names = ["Quillmere Heritage Trust", "Old Mills Scheme"] * 6
    trust = Entry("Quillmere Heritage Trust", keys=[*map(ordered_key, names[:2]), "nsf"])
    known = default_knowledge_base().extended([trust])
    verdicts = [Sighting(name_key(name), trust, f"QHT/{n + 10}/X{n + 100}") for n, name in enumerate(names)]
    taught = Linker(known, count_usage(verdicts, known))
    for name in ("Quillmere Heritage Trust", "Quillmere Trust", "Old Mills Scheme"):
        resolution = resolve(taught, name, "QHT/31/X977")
        assert (resolution.entry.name, resolution.chance > 0.9) == (trust.name, True)
    assert resolve(taught, "NSF", "DEB-1447120").entry.fundref == NSF
