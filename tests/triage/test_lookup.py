import gzip

import pytest

from grantline.errors import UsageError
from grantline.training.triage.ontologies import read_dictionary
from grantline.triage.dictionary import Concept, Dictionary
from grantline.triage.features import find_concepts
from grantline.triage.text import Text

TERMS = Dictionary.of(
    [
        Concept("cell"),
        Concept("cell death", ("apoptosis",)),
        Concept("cell death in the limb"),
        Concept("death"),
        Concept("ear"),
        Concept("artery"),
        Concept("Sjögren syndrome"),
        Concept("Wiskott-Aldrich syndrome", ("WAS", "W", "7")),
        Concept("immunodeficiency", ("AIDS",)),
        Concept("Mice", ("mouse",)),
    ]
)


@pytest.mark.parametrize(
    ("abstract", "found"),
    [
        ("Cell death in the limb", ["cell death in the limb"]),
        ("cell death in the tail", ["cell death"]),
        ("cell-death and APOPTOSIS", ["cell death", "cell death"]),
        ("cell\u00a0death,\ncell\ndeath", ["cell death", "cell death"]),
        ("a heart, early in the year", []),
        ("ears and arteries", ["ear", "artery"]),
        ("in each cell. Death followed", ["cell", "death"]),
        ("Sjogren syndrome, Sjo\u0308gren syndrome", ["Sjögren syndrome"] * 2),
        ("it was one of the aids", []),
        ("WAS and AIDS", ["Wiskott-Aldrich syndrome", "immunodeficiency"]),
        ("7 W", []),
        ("", []),
    ],
)
def test_finds_the_longest_whole_word_match(abstract, found):
    assert TERMS.find(Text("", abstract)) == found


def test_no_phrase_runs_from_the_title_into_the_abstract():
    assert TERMS.find(Text("The cell", "death")) == ["cell", "death"]


def test_assigned_headings_are_concepts_without_their_qualifiers():
    text = Text("A mouse", "", ["*Mice/genetics", "Mice/growth", "Liver", " "])
    assert find_concepts(text, [TERMS], False) == {"Mice": 2, "Liver": 1}


def test_a_concept_in_two_dictionaries_counts_once():
    assert find_concepts(Text("ear to ear"), [TERMS, TERMS], False) == {"ear": 2}


def test_a_name_wins_over_another_concepts_synonym():
    assert Dictionary.of([Concept("limb", ("leg",)), Concept("leg")]).find(Text("leg")) == ["leg"]


OBO = r"""format-version: 1.2

[Term]
id: X:1
name: fin bud ! a comment
synonym: "the \"early\" fin" EXACT []
synonym: "finlet" RELATED [X:2]
synonym: "appendage" BROAD []

[Term]
id: X:2
name: old fin
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
TSV = 'id\tName\tsynonyms\tnote\nX:1\tfin bud\t"the ""early"" fin|finlet"\t"open\n\nX:2\t\t\t\n'


@pytest.mark.parametrize("text", [OBO, TSV], ids=["obo", "tsv"])
@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    ],
    ids=["plain", "gzip", "windows"],
)
def test_reads_names_and_synonyms(tmp_path, text, save):
    (tmp_path / "terms").write_bytes(save(text))
    phrases = read_dictionary([tmp_path / "terms"]).phrases
    assert phrases == {"fin bud": "fin bud", "the early fin": "fin bud", "finlet": "fin bud"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "holds no concept"),
        (b"id,name\n1,fin\n", "tab-separated"),
        ("name\nSjögren".encode("latin-1"), "not UTF-8"),
        (gzip.compress(OBO.encode())[:40], "cannot read"),
    ],
)
def test_a_bad_dictionary_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "terms").write_bytes(data)
    with pytest.raises(UsageError, match=cause):
        read_dictionary([tmp_path / "terms"])
