import pytest

import grantline
from grantline.article import Block, Zone
from grantline.databanks import find_databanks


def find(*texts):
    return find_databanks([Block(text, Zone.BODY) for text in texts])


def accessions(*texts):
    return [found["accession"] for found in find(*texts)]


def statuses(*texts):
    return {found["accession"]: found["status"] for found in find(*texts)}


@pytest.mark.parametrize(
    ("name", "printed", "accession"),
    [
        ("ClinicalTrials.gov", "NCT 01234567", "NCT01234567"),
        ("ISRCTN", "ISRCTN number: 12345678", "ISRCTN12345678"),
        ("EudraCT", "EudraCT 2015–001234‐56", "2015-001234-56"),
        ("ANZCTR", "ACTRN12615000123456p", "ACTRN12615000123456"),
        ("ChiCTR", "ChiCTR-TRC-12001234", None),
        ("ChiCTR", "ChiCTR2000012345", None),
        ("CTRI", "CTRI/2015/01/001234", None),
        ("DRKS", "DRKS00001234", None),
        ("IRCT", "IRCT201501011234N1", None),
        ("NTR", "NTR1234", None),
        ("NTR", "NL1234 in the Netherlands Trial Register", "NL1234"),
        ("PACTR", "PACTR201501000123456", None),
        ("UMIN-CTR", "UMIN (No. 000012345)", "UMIN000012345"),
    ],
)
def test_each_trial_registry(name, printed, accession):
    [found] = find(f"This trial was registered as {printed}.")
    assert (found["name"], found["accession"]) == (name, accession or printed)


@pytest.mark.parametrize(
    ("name", "place", "printed", "accession"),
    [
        ("GEO", "GEO", "GSE12345", None),
        ("GENBANK", "GenBank", "AB123456.1", "AB123456"),
        ("GENBANK", "DDBJ", "ABCD01000000", None),
        ("RefSeq", "RefSeq", "NC_012345.1", "NC_012345"),
        ("SRA", "the ENA", "ERP012345", None),
        ("BioProject", "the SRA", "PRJNA123456", None),
        ("dbGaP", "dbGaP", "phs001234.v1.p1", None),
        ("PDB", "the Protein Data Bank in 2019", "1abc", "1ABC"),
        ("Dryad", "Dryad", "https://doi.org/10.5061/dryad.ab12c", "10.5061/dryad.ab12c"),
        ("figshare", "figshare", "10.6084/m9.figshare.1234567.v2", "10.6084/m9.figshare.1234567"),
    ],
)
def test_each_repository(name, place, printed, accession):
    [found] = find(f"Our data were deposited in {place} as {printed}.")
    assert (found["name"], found["accession"]) == (name, accession or printed)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ClinicalTrials.gov, NCT01234567.", ["NCT01234567"]),
        ("Tea for tired readers: a randomised trial [ISRCTN12345678]", ["ISRCTN12345678"]),
        ("This double-blind trial (NCT01234567) ran in four towns.", ["NCT01234567"]),
        ("The counts are available from GEO (GSE12345).", ["GSE12345"]),
        (
            "We sent them off and they were deposited in GenBank. The accession numbers run AB123456–AB123460.",
            ["AB123456", "AB123460"],
        ),
        ("Genes ABC12345 and ABC12346 are available in GenBank under accession number MH123456.", ["MH123456"]),
        ("PDB code | 1ABC | 2DEF", ["1ABC", "2DEF"]),
    ],
)
def test_other_ways_to_claim_an_accession(text, expected):
    assert accessions(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "A larger trial is ongoing (NCT01234567).",
        "Another trial was registered last year (NCT01234567).",
        "Tea | Phase II | NCT01234567",
        "We downloaded GSE12345, which is available from GEO.",
        "These reads were previously deposited in the SRA (SRP012345).",
        "Primers were designed using the human gene (GenBank accession no. AB123456).",
        "A model deposited in the Protein Data Bank (1ABC) served as the search model.",
        "The skins were deposited in the town's museum under accession number AB123456.",
        "This trial was registered as NCT0123456.",
        "The receptor NTR1 was deposited on glass.",
        "Our reads were deposited in GenBank. Strain B was close to a known one (accession no. AB123456).",
    ],
)
def test_what_is_only_cited_or_is_no_accession_is_left_out(text):
    assert accessions(text) == []


def test_available_data_are_not_the_articles_own_if_it_says_elsewhere_that_it_fetched_them():
    assert accessions("We retrieved GSE12345.", "The data are available as GSE12345 and GSE54321.") == ["GSE54321"]


def test_a_review_has_no_trials_of_its_own_but_a_pooled_analysis_can_list_many():
    numbers = [f"NCT0123456{n}" for n in range(6)]
    assert accessions(*(f"A trial of tea was conducted in adults ({number})." for number in numbers)) == []
    assert accessions("; ".join(numbers)) == numbers


def test_a_neighbour_of_a_deposited_sequence_belongs_to_the_same_submission():
    mentions = "The second isolate (GenBank accession AB123457) resembled the type (GenBank accession AB654321)."
    assert accessions("One isolate was deposited in GenBank as AB123456.", mentions) == ["AB123456", "AB123457"]


def test_listed_data_sets_follow_their_heading():
    listed = ("The following dataset was generated:", "Doe J, 2020, Tea, GSE11111")
    used = ("The following previously published datasets were used:", "Roe R, 2010, Publicly available at GSE22222")
    assert accessions(*listed, *used) == ["GSE11111"]


def test_an_accession_is_listed_once_with_the_sentence_that_claims_it():
    sentence = "Our 😀 counts were deposited in GEO as GSE12345."
    [found] = find("GSE12345 has six samples.", f"We counted. {sentence}")
    assert found["evidence"] == {"sentence": sentence, "start": 38, "end": 46, "zone": "body"}


def test_a_long_list_does_not_repeat_itself_in_every_evidence():
    numbers = [f"SRR{1_000_000 + n}" for n in range(500)]
    found = find(f"Reads were deposited as {', '.join(numbers)}.")
    evidence = [each["evidence"] for each in found]
    assert [each["sentence"][each["start"] : each["end"]] for each in evidence] == numbers
    assert max(len(each["sentence"]) for each in evidence) < 1000


def test_only_what_is_plainly_the_articles_own_is_accepted():
    assert statuses("Our counts were deposited in GEO as GSE12345.") == {"GSE12345": "accepted"}
    doubtful = statuses("The expression data sets used in this study are available from GEO: GSE11111 and GSE22222.")
    assert doubtful == {"GSE11111": "review", "GSE22222": "review"}


def test_new_sequences_that_only_a_table_lists_go_to_review_without_those_of_others():
    new = [f"MZ4471{n}" for n in range(10, 16)]
    table = "".join(f"<tr><td>Isolate {n}</td><td>{number}</td></tr>" for n, number in enumerate(new))
    table += "<tr><td>Type strain</td><td>AB447100</td></tr><tr><td>Outgroup</td><td>KC900001</td></tr>"
    body = f"<p>All new sequences were deposited in GenBank (Table 1).</p><table>{table}</table>"
    found = grantline.extract(f"<article><body>{body}</body></article>")["databanks"]
    assert {each["accession"]: each["status"] for each in found} == dict.fromkeys(new, "review")


@pytest.mark.parametrize(
    "text",
    [
        "The GenBank accession numbers are AB123456 (tea) and KC654321 (coffee).",
        "Reads were uploaded as SRR1234567; those of the control come from another paper (SRR7654321).",
    ],
)
def test_a_list_that_may_hold_the_data_of_others_is_not_accepted(text):
    assert set(statuses(text).values()) == {"review"}
