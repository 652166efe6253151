import json
import zipfile

import pytest
from click.testing import CliRunner

import grantline
from grantline.cli.main import main
from grantline.grants.funders.registry.entry import ordered_key
from grantline.loading import load_funders

COUNCIL, PROGRAMME, FORERUNNER = (f"10.13039/50119999999{n}" for n in (1, 2, 3))
ROR = "https://ror.org/0abcdef12"


def concept(fundref, name, more=""):
    label = f"<xl:prefLabel><xl:Label><xl:literalForm>{name}</xl:literalForm></xl:Label></xl:prefLabel>"
    return f'<skos:Concept rdf:about="http://dx.doi.org/{fundref}">{label}{more}</skos:Concept>'


RDF = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dct="http://purl.org/dc/terms/"
 xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:xl="http://www.w3.org/2008/05/skos-xl#">
{concept(COUNCIL, "Quillmere Heritage Council")}
{concept(PROGRAMME, "Old Mills Programme")}
{concept(FORERUNNER, "Quillmere Antiquities Board", f'<dct:isReplacedBy rdf:resource="http://dx.doi.org/{COUNCIL}"/>')}
{concept("10.13039/100000001", "National Science Foundation")}
</rdf:RDF>"""
SCHEMA_2 = [
    {
        "id": ROR,
        "types": ["funder"],
        "names": [
            {"value": "Quillmere Heritage Council", "types": ["ror_display"]},
            {"value": "Cyngor Treftadaeth Quillmere", "types": ["label"]},
        ],
        "external_ids": [{"type": "fundref", "all": ["501199999992", "501199999991"], "preferred": None}],
        "locations": [{"geonames_details": {"country_code": "GB"}}],
    },
    {
        "id": "https://ror.org/0abcdef34",
        "types": ["education"],
        "names": [{"value": "A School", "types": []}],
        "external_ids": [],
    },
]
SCHEMA_1 = {
    "id": ROR,
    "name": "Quillmere Heritage Council",
    "acronyms": ["QHC"],
    "labels": [],
    "country": {"country_code": "GB"},
    "external_ids": {"FundRef": {"preferred": "501199999991", "all": ["501199999991"]}},
}
NAMES = "- id: 0abcdef12\n  name: Quillmere Heritage Council\n  title:\n    no: Kulturminneradet Quillmere\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    (folder / "registry.rdf").write_text(RDF)
    with zipfile.ZipFile(folder / "ror.zip", "w") as dump:
        dump.writestr("v2.0-ror-data.json", json.dumps(SCHEMA_2))
    (folder / "old.jsonl").write_text(json.dumps(SCHEMA_1))
    (folder / "names.yaml").write_text(NAMES)
    dumps = [str(folder / name) for name in ("registry.rdf", "ror.zip", "old.jsonl", "names.yaml")]
    result = CliRunner().invoke(main, ["funders", "build", *dumps, "--out", str(folder / "own.funders")])
    assert result.exit_code == 0, result.output
    return folder / "own.funders"


def test_each_funder_is_there_once_with_what_every_dump_says(built):
    entries = {entry.fundref: entry for entry in load_funders(built)}
    assert len(entries) == len(load_funders(built)) == 4
    council = entries[COUNCIL]
    assert (council.ror, council.country, council.folded) == (ROR, "GB", False)
    assert set(council.keys) >= set(
        map(ordered_key, ["Cyngor Treftadaeth Quillmere", "QHC", "Kulturminneradet Quillmere"])
    )
    assert (entries[FORERUNNER].retired, entries[FORERUNNER].successor) == (True, COUNCIL)


def test_a_programme_takes_its_owner_for_a_parent_and_not_its_names(built):
    [programme] = [entry for entry in load_funders(built) if entry.fundref == PROGRAMME]
    assert (programme.ror, programme.parent, list(programme.keys)) == (ROR, COUNCIL, ["old mills program"])


def test_counts_of_works_come_from_the_knowledge_base_that_ships(built):
    assert load_funders(built)[0].weight > 100_000


def test_the_built_file_serves_as_own_funders(built):
    text = "This work was supported by the Old Mills Programme (grant no. QH-44712)."
    funder = grantline.Extractor(funders=built).extract(text)["grants"][0]["funder"]
    assert (funder["fundref"], [parent["fundref"] for parent in funder["parents"]]) == (PROGRAMME, [COUNCIL])
    found = CliRunner().invoke(main, ["funders", "search", "quillmere", "antiq", "--funders", str(built)])
    assert json.loads(found.stdout)["successor"] == COUNCIL


def test_a_dump_that_cannot_be_read_is_named_and_nothing_is_written(tmp_path):
    (tmp_path / "ror.json").write_text('[{"names": 3}]')
    result = CliRunner().invoke(main, ["funders", "build", str(tmp_path / "ror.json"), "--out", str(tmp_path / "out")])
    assert (result.exit_code, "ror.json" in result.stderr, (tmp_path / "out").exists()) == (2, True, False)
