import gzip
import json
import zipfile

import pytest

import grantline
from grantline.errors import UsageError

TEXT = "This work was supported by the Quillmere Heritage Trust (grant no. QH-44712)."
ROR = [
    {
        "id": "https://ror.org/0abcdef12",
        "status": "active",
        "names": [
            {"value": "QHT", "types": ["acronym"]},
            {"value": "Quillmere Heritage Trust", "types": ["ror_display"]},
        ],
        "external_ids": [{"type": "fundref", "all": ["501100099991"], "preferred": None}],
        "locations": [{"geonames_details": {"country_code": "GB"}}],
    }
]
RDF = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
 xmlns:skos="http://www.w3.org/2004/02/skos/core#" xmlns:xl="http://www.w3.org/2008/05/skos-xl#" xmlns:svf="urn:svf">
<skos:Concept rdf:about="http://dx.doi.org/10.13039/501100099991">
<xl:prefLabel><xl:Label><xl:literalForm>Quillmere Heritage Trust</xl:literalForm></xl:Label></xl:prefLabel>
<svf:country rdf:resource="http://sws.geonames.org/2635167/"/>
</skos:Concept></rdf:RDF>"""


def funder_with(path, text=TEXT):
    funder = grantline.Extractor(funders=path).extract(text)["grants"][0]["funder"]
    return funder["fundref"], funder["ror"], funder["country"]


def test_a_ror_dump_adds_its_funders_to_those_of_the_model(tmp_path):
    with zipfile.ZipFile(tmp_path / "ror.zip", "w") as dump:
        dump.writestr("v2.0-ror-data.csv", "id")
        dump.writestr("v2.0-ror-data.json", json.dumps(ROR))
    assert funder_with(None) == (None, None, None)
    assert funder_with(tmp_path / "ror.zip") == ("10.13039/501100099991", "https://ror.org/0abcdef12", "GB")
    assert funder_with(tmp_path / "ror.zip", "Funded by the Academy of Finland (314471).")[0] == "10.13039/501100002341"


def test_the_funder_registry_is_read_compressed_too(tmp_path):
    (tmp_path / "registry.rdf.gz").write_bytes(gzip.compress(RDF.encode()))
    assert funder_with(tmp_path / "registry.rdf.gz") == ("10.13039/501100099991", None, "GB")


def test_own_funders_are_named_in_the_pipeline_string(tmp_path):
    (tmp_path / "ror.json").write_text(json.dumps(ROR))
    assert (
        grantline.Extractor(funders=tmp_path / "ror.json").extract(TEXT)["pipeline"]
        != grantline.extract(TEXT)["pipeline"]
    )


@pytest.mark.parametrize(
    ("content", "cause"), [("id,name", "not a ROR dump"), ("[]", "lists no funder"), ("<a>", "not a ROR")]
)
def test_another_kind_of_file_is_named_with_the_cause(tmp_path, content, cause):
    (tmp_path / "list.txt").write_text(content)
    with pytest.raises(UsageError, match=f"list.txt.*{cause}"):
        grantline.Extractor(funders=tmp_path / "list.txt")
