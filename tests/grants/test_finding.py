"""The model that ships, on sentences written for these tests."""

import pytest

import grantline
from grantline.grants.numbers.finding import MAX_GRANTS


def jats(back="", front="", body="<p>We counted 40 nests.</p>"):
    return (
        f"<article><front><article-meta>{front}</article-meta></front><body>{body}</body><back>{back}</back></article>"
    )


def tags(*awards):
    groups = "".join(
        f"<award-group><funding-source>{funder}</funding-source><award-id>{number}</award-id></award-group>"
        for funder, number in awards
    )
    return f"<funding-group>{groups}</funding-group>"


def acknowledged(text, **others):
    return grantline.extract(jats(f"<ack><p>{text}</p></ack>", **others))


def numbers(record):
    return [grant["number"] for grant in record["grants"]]


def test_a_grant_has_every_field_of_the_contract():
    [grant] = acknowledged("Funded by NIH grant 5R01AI20451-18.")["grants"]
    assert grant.pop("confidence") > 0.9
    assert grant == {
        "number": "5R01AI20451-18",
        "canonical": "R01 AI020451",
        "nih": {
            "application_type": "5",
            "activity": "R01",
            "institute": "AI",
            "serial": "20451",
            "year": "18",
            "suffix": None,
        },
        "funder": {
            "as_written": "NIH",
            "name": "National Institute of Allergy and Infectious Diseases",
            "fundref": "10.13039/100000060",
            "ror": "https://ror.org/043z4tv69",
            "country": "US",
            "parents": [
                {
                    "name": "National Institutes of Health",
                    "fundref": "10.13039/100000002",
                    "ror": "https://ror.org/01cwqze88",
                },
                {
                    "name": "U.S. Department of Health and Human Services",
                    "fundref": "10.13039/100000016",
                    "ror": "https://ror.org/033jnv181",
                },
            ],
        },
        "co_funders": [],
        "programme": None,
        "doi": None,
        "recipients": [],
        "found_in": "text",
        "status": "accepted",
        "evidence": {
            "sentence": "Funded by NIH grant 5R01AI20451-18.",
            "start": 20,
            "end": 34,
            "zone": "acknowledgments",
        },
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "We were supported by NSF grants OCE-1744712, OCE-1744713 and EAR 1844714.",
            ["OCE-1744712", "OCE-1744713", "EAR 1844714"],
        ),
        ("This study was funded by NIH R01HL144712/K23HL144713.", ["R01HL144712", "K23HL144713"]),
        ("It was funded by Cancer Research UK (C4471/A14712).", ["C4471/A14712"]),
        ("It was funded by the Wellcome Trust (074471/074472).", ["074471", "074472"]),
        ("Supported by the National Natural Science Foundation of China (No.81,744,712).", ["81,744,712"]),
        ("Supported by the Deutsche Forschungsgemeinschaft (KL 4471/2–1).", ["KL 4471/2–1"]),
        ("Supported by NIH grant R01CA214471² and NSF grant 1744712¹.", ["R01CA214471", "1744712"]),
        ("Supported by NIH grant R01CA214471.12 We thank the nurses.", ["R01CA214471"]),
        ("R01GM144712 from the NIH supported this work.", ["R01GM144712"]),
        ("Este trabalho foi financiado pela FAPESP (processo nº 2019/14471-2).", ["2019/14471-2"]),
        ("Gefördert vom Bundesministerium für Bildung und Forschung (Förderkennzeichen 01KX4471).", ["01KX4471"]),
        ("本研究由国家自然科学基金(81744712)资助。", ["81744712"]),
        ("Funded by the European Union’s Horizon 2020 programme (2014–2020) under grant agreement 744712.", ["744712"]),
    ],
)
def test_finds_numbers_as_printed(text, expected):
    record = acknowledged(text)
    assert numbers(record) == expected
    for grant in record["grants"]:
        evidence = grant["evidence"]
        assert evidence["sentence"][evidence["start"] : evidence["end"]] == grant["number"]


@pytest.mark.parametrize(
    "text",
    [
        "The ethics committee granted its approval (no. 2019-EC-4471).",
        "The funded trial is registered as NCT04471234 and ISRCTN44712345.",
        "We thank the imaging core (RRID:SCR_044712) for its support.",
        "The foundation funded the filing of patent 10,447,123.",
        "The work was sponsored by Halden Inc., Rockville, MD 20850, USA.",
        "A grant of $144,712 from the Marrow Foundation supported us from 2016 to 2019.",
        "Supported by the National Institutes of Health, Bethesda, MD 20892.",
        "Supported by the National Natural Science Foundation of China, Beijing 100085, China.",
        "Funded by Halden Inc. (EudraCT 2017-004471-22), which can be reached on 703-555-0147.",
        "The trial was funded by the Marrow Foundation (KCT0004471).",
        "The Marrow Foundation awarded 250000 dollars, and a grant of CHF 144712.",
        "The study was funded by Pfizer and approved by the ethics committee (No. 2019-447).",
        "This work was not supported by NIH grant R01CA214471.",
        "Funded by the Marrow Foundation (ROR: 04abc4471; Funder ID 100044712; ISNI 0000 0001 4471 2345).",
        "Funded by the European Commission under topic SC1-BHC-44-2020 and call identifier FP7-ICT-2013-10.",
        "Funded by the Marrow Foundation (registered charity no. 1044712) and the USDA (CFDA 10.447).",
        "Funded by the NIH in response to RFA-HL-14-471 and PAR-19-447.",
        "Funded by the Marrow Foundation, whose report is at doi 10.1234/mf.44712.",
        "Funded by the Marrow Foundation (https://example.org/awards/447123).",
    ],
)
def test_other_identifiers_are_not_grants(text):
    assert numbers(acknowledged(text)) == []


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("Funded by the National Science Foundation (DEB 17-44712).", "1744712"),
        ("Funded by the EPSRC (EP/R 044712/1).", "EP/R044712/1"),
        ("Funded by the Wellcome Trust (WT204471/Z/16/Z).", "204471/Z/16/Z"),
        ("Funded by JSPS KAKENHI grant 19K04471.", "JP19K04471"),
        ("Funded by the Deutsche Forschungsgemeinschaft (SFB1447).", "SFB 1447"),
        ("Funded by the Agence Nationale de la Recherche (ANR-19-CE14-0047-01).", "ANR-19-CE14-0047"),
        ("Funded by the European Commission (HEALTH-F2-2009-244712).", "244712"),
        ("Funded by the Centers for Disease Control and Prevention under contract 45 447 123.", "45-447-123"),
    ],
)
def test_large_funders_numbers_get_their_usual_spelling(text, canonical):
    assert [grant["canonical"] for grant in acknowledged(text)["grants"]] == [canonical]


@pytest.mark.parametrize(
    ("text", "fundrefs"),
    [
        ("Supported by grant 244712 from the Research Council of Norway.", ["501100005416"]),
        (
            "Supported by the Australian Research Council (DP190144712) and the Academy of Finland (314471).",
            ["501100000923", "501100002341"],
        ),
        ("We thank the Research Council of Norway for funding. The grant number is 244712.", ["501100005416"]),
        ("This work was supported by grant BB/R044712/1.", ["501100000268"]),
        ("Supported by the NSF (DMS-1744712).", ["100000001"]),
        ("Supported by the Swiss National Science Foundation (31003A_174471).", ["501100001711"]),
        ("Supported by the National Science Foundation of China (31744712).", ["501100001809"]),
    ],
)
def test_each_number_gets_its_own_funder(text, fundrefs):
    found = [grant["funder"]["fundref"] for grant in acknowledged(text)["grants"]]
    assert found == [f"10.13039/{fundref}" for fundref in fundrefs]


@pytest.mark.parametrize(
    "name",
    [
        "Ministry of Health",
        "Ministry of Education",
        "Natural Science Foundation of Tongling City",
        "Ruritanian Department of Science and Technology",
        "Harrow Marrow Foundation",
    ],
)
def test_an_id_that_is_not_certain_is_not_given(name):
    [grant] = acknowledged(f"This study was supported by the {name} (grant no. QZ-44712).")["grants"]
    assert (grant["funder"]["as_written"], grant["funder"]["fundref"]) == (name, None)


def test_spellings_of_one_award_are_one_grant_but_a_k99_and_its_r00_are_two():
    record = acknowledged(
        "Funded by NIH grants K99GM144712 and R00GM144712. A.B. is supported by NIH 5 R00 GM144712-03."
    )
    assert sorted(grant["canonical"] for grant in record["grants"]) == ["K99 GM144712", "R00 GM144712"]


def test_tags_are_split_cleaned_and_compared_with_the_text():
    front = tags(("NIH", "R01GM144712; Grant No. R21AI144713, R03HD144714"), ("Howard Hughes Medical Institute", "N/A"))
    record = acknowledged("Supported by NIH grants R01 GM144712 and T32GM144715.", front=front)
    assert {grant["canonical"]: (grant["found_in"], grant["evidence"] is None) for grant in record["grants"]} == {
        "R01 GM144712": ("both", False),
        "T32 GM144715": ("text", False),
        "R21 AI144713": ("tags", True),
        "R03 HD144714": ("tags", True),
    }
    assert [funder["name"] for funder in record["funders"]] == ["Howard Hughes Medical Institute"]


def test_a_tag_that_repeats_a_name_does_not_lend_it_an_id_that_the_text_belies():
    text = "Funded by the National Science Foundation of Bhutan (grant 44712)."
    [grant] = acknowledged(text, front=tags(("National Science Foundation", "44712")))["grants"]
    assert (grant["found_in"], grant["funder"]["fundref"]) == ("both", None)


def test_funders_without_a_number_are_listed_once():
    record = acknowledged(
        "This work was supported by the Leverhulme Trust and by the Swedish Research Council (2017-04471). "
        "We thank Ida Marrow of Uppsala University for comments."
    )
    assert [funder["as_written"] for funder in record["funders"]] == ["Leverhulme Trust"]


def test_a_number_in_a_disclosure_is_never_accepted():
    back = '<fn-group><fn fn-type="conflict"><p>A.B. is supported by NIH grant R01GM144712.</p></fn></fn-group>'
    [grant] = grantline.Extractor(accept_threshold=0).extract(jats(back))["grants"]
    assert (grant["status"], grant["reason"]) == ("review", "in_disclosure")


def test_a_disclosure_is_known_by_its_wording_too():
    [grant] = acknowledged("A.B. reports grants from the NIH (R01HL144712) outside the submitted work.")["grants"]
    assert (grant["status"], grant["reason"]) == ("review", "in_disclosure")


def test_two_funders_numbers_are_not_merged_for_their_digits():
    record = acknowledged("Funded by the Simons Foundation (grant 54471) and the Academy of Finland (grant AF-54471).")
    assert numbers(record) == ["54471", "AF-54471"]


def test_a_lone_surrogate_does_not_crash():
    assert numbers(grantline.extract("Funding\nFunded by \ud800 NIH grant R01GM114471.")) == ["R01GM114471"]


def test_the_threshold_is_a_setting_but_a_grant_with_no_funder_always_needs_review():
    text = "This work was supported by the Academy of Finland (314471)."
    statuses = [grantline.Extractor(accept_threshold=bar).extract(text)["grants"][0]["status"] for bar in (0, 1)]
    assert statuses == ["accepted", "review"]
    [grant] = grantline.Extractor(accept_threshold=0).extract("This work was supported by grant QZ-44712.")["grants"]
    assert (grant["funder"], grant["reason"]) == (None, "no_funder")


def test_the_papers_classifier_serves_as_a_baseline():
    baseline = grantline.Extractor(method="bayes")
    assert numbers(baseline.extract("This work was supported by NIH grant R01 GM144712.")) == ["R01 GM144712"]
    assert numbers(baseline.extract("Mice carrying allele GM144712 lived 4471 days.")) == []


def test_a_consortium_passes_and_an_absurd_list_is_refused():
    def listing(count):
        return " ".join(f"Site {index} was funded by NIH grant U01HL{100000 + index}." for index in range(count))

    assert len(acknowledged(listing(300))["grants"]) == 300
    with pytest.raises(grantline.Refusal, match=r"over_limit.*more than 2,000 grant numbers"):
        acknowledged(listing(MAX_GRANTS + 1))


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("grants 81744712–81744714", ["81744712", "81744713", "81744714"]),
        ("grants QZ-44719 to QZ-44721", ["QZ-44719", "QZ-44720", "QZ-44721"]),
        ("grants CA-44712, -45823 and -46934", ["CA-44712", "CA-45823", "CA-46934"]),
        ("grants MC_UU_14471/3 and /5", ["MC_UU_14471/3", "MC_UU_14471/5"]),
        ("grant 2017-04471", ["2017-04471"]),
        ("grant 310030-174471", ["310030-174471"]),
        ("grant 81744712 and https://doi.org/10.55776/F4471", ["81744712", "10.55776/F4471"]),
        ("award DOI: 10.99999/qz44712", ["10.99999/qz44712"]),
    ],
)
def test_ranges_endings_and_dois_are_written_out(printed, expected):
    assert numbers(acknowledged(f"This work was supported by the Marrow Foundation ({printed}).")) == expected


@pytest.mark.parametrize("separator", [", ", " "])
def test_one_endless_sentence_loses_no_number_and_its_record_stays_small(separator):
    listed = [f"R01CA{100000 + 37 * index}" for index in range(600)]
    record = acknowledged(f"Supported by NIH grants {separator.join(listed)}.")
    assert numbers(record) == listed
    for grant in record["grants"]:
        evidence = grant["evidence"]
        assert len(evidence["sentence"]) < 300
        assert evidence["sentence"][evidence["start"] : evidence["end"]] == grant["number"]


SIMONS, FINLAND, NORWAY, SWEDEN = "100000893", "501100002341", "501100005416", "501100004359"


def credited(record):
    return [
        (grant["number"], (grant["funder"]["fundref"] or "").removeprefix("10.13039/")) for grant in record["grants"]
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The Academy of Finland and the Simons Foundation funded us (grants 314471 and 544712, respectively).",
            [("314471", FINLAND), ("544712", SIMONS)],
        ),
        (
            "We used awards 314471 and 244712 of the Academy of Finland and the Research Council of Norway, "
            "respectively.",
            [("314471", FINLAND), ("244712", NORWAY)],
        ),
        (
            "A.B. and C.D. were supported by the Academy of Finland (314471 and 314582, respectively).",
            [("314471", FINLAND), ("314582", FINLAND)],
        ),
        (
            "Funding came from a Simons Foundation award hosted by the University of Bristol (544712).",
            [("544712", SIMONS)],
        ),
        (
            "Funded by the Academy of Finland (grant 314471) and by the Simons Foundation (grant 314471).",
            [("314471", FINLAND), ("314471", SIMONS)],
        ),
        (
            "Our centre has core funding from the Academy of Finland (XC004471), the Research Council of Norway "
            "(XC004471) and the Simons Foundation (XC004471).",
            [("XC004471", FINLAND), ("XC004471", NORWAY), ("XC004471", SIMONS)],
        ),
        ("Funded by the NIHR (NIHR144712).", [("NIHR144712", "501100000272")]),
        ("本工作由国家自然科学基金项目（81744712）支持。", [("81744712", "501100001809")]),
        ("본 실험은 한국연구재단의 연구비로 수행됨(2019R1A2C1044712).", [("2019R1A2C1044712", "501100003725")]),
        (
            "Экспедиция поддержана Российским фондом фундаментальных исследований, грант 19-04-04471.",
            [("19-04-04471", "501100002261")],
        ),
    ],
)
def test_hard_credits_give_each_number_its_funder(text, expected):
    assert credited(acknowledged(text)) == expected


def test_a_table_of_grants_is_read_but_not_a_table_of_other_studies():
    def table(*headings):
        rows = [headings, ("Simons Foundation", "544712", "Oste"), ("Academy of Finland", "314471", "Brill")]
        cells = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows)
        return grantline.extract(jats(body=f"<table-wrap><table>{cells}</table></table-wrap>"))

    assert credited(table("Funding body", "Award ID", "Recipient")) == [("544712", SIMONS), ("314471", FINLAND)]
    markdown = "| Grant | Funder |\n|---|---|\n| 544712 | Simons Foundation |\n| 314471 | Academy of Finland |"
    assert credited(grantline.extract(markdown)) == [("544712", SIMONS), ("314471", FINLAND)]
    assert "314471" not in numbers(table("Funder", "Participants", "Study"))


@pytest.mark.parametrize(
    ("text", "co_funders"),
    [
        ("Jointly funded by the Simons Foundation and the Academy of Finland (grant 314471).", [SIMONS]),
        ("Funded by the Academy of Finland (grant 314471), co-funded by the Simons Foundation.", [SIMONS]),
        ("Funded by the Simons Foundation and the Academy of Finland (grant 314471).", []),
    ],
)
def test_co_funders_are_those_that_the_text_calls_joint(text, co_funders):
    [grant] = acknowledged(text)["grants"]
    sharing = {funder["fundref"].removeprefix("10.13039/") for funder in (grant["funder"], *grant["co_funders"])}
    assert sharing == {FINLAND, *co_funders}


def test_tags_that_give_one_number_to_two_funders_are_one_award():
    front = tags(("Academy of Finland", "314471"), ("Simons Foundation", "314471"))
    [grant] = grantline.extract(jats(front=front))["grants"]
    assert [grant["funder"]["as_written"], *[each["name"] for each in grant["co_funders"]]] == [
        "Academy of Finland",
        "Simons Foundation",
    ]


@pytest.mark.parametrize(
    ("text", "programme"),
    [
        ("Supported by a Wellcome Trust Senior Research Fellowship (204471/Z/16/Z).", "Senior Research Fellowship"),
        ("Supported by a Discovery Grant from the Australian Research Council (DP190144712).", "Discovery Grant"),
        ("Supported by a grant from the Australian Research Council (DP190144712).", None),
        ("Supported by a Marrow Fellowship and by the Australian Research Council (DP190144712).", None),
    ],
)
def test_the_programme_is_given_as_written(text, programme):
    assert [grant["programme"] for grant in acknowledged(text)["grants"]] == [programme]


@pytest.mark.parametrize(
    ("text", "number", "doi"),
    [
        ("the Wellcome Trust (204471/Z/16/Z; https://doi.org/10.35802/204471)", "204471/Z/16/Z", "10.35802/204471"),
        ("the NWO (grant 016.Vidi.184.471, doi:10.61686/QZQZQ44712)", "016.Vidi.184.471", "10.61686/QZQZQ44712"),
        ("the Austrian Science Fund [10.55776/P44712]", "10.55776/P44712", "10.55776/P44712"),
    ],
)
def test_an_awards_doi_goes_with_its_number(text, number, doi):
    assert [(grant["number"], grant["doi"]) for grant in acknowledged(f"Funded by {text}.")["grants"]] == [
        (number, doi)
    ]


def test_a_grant_in_review_offers_the_funders_that_it_may_have_instead():
    front = tags(("Swedish Research Council", "314471"))
    text = jats("<ack><p>Funded by the Academy of Finland (314471).</p></ack>", front)
    [grant] = grantline.Extractor(accept_threshold=1).extract(text)["grants"]
    assert (grant["reason"], grant["runners_up"][0]["fundref"]) == ("tags_name_another_funder", f"10.13039/{SWEDEN}")


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("<mn>1744712</mn>", ["1744712"]),
        ("<mrow><mi>DMS</mi><mo>−</mo><mn>1744712</mn></mrow>", ["DMS−1744712"]),
        ("<msup><mn>17447</mn><mn>12</mn></msup>", []),
    ],
)
def test_a_number_that_is_set_as_a_formula_is_read(formula, expected):
    math = f'<inline-formula><math xmlns="http://www.w3.org/1998/Math/MathML">{formula}</math></inline-formula>'
    assert numbers(acknowledged(f"This work was supported by NSF grant {math}.")) == expected


def test_one_sentence_of_hundreds_of_credits_gives_each_number_its_funder():
    funders = [("Academy of Finland", FINLAND), ("Simons Foundation", SIMONS), ("Research Council of Norway", NORWAY)]
    listed = [(str(314471 + 37 * index), *funders[index % 3]) for index in range(300)]
    record = acknowledged("Supported by " + ", ".join(f"the {name} (no. {number})" for number, name, _ in listed) + ".")
    assert credited(record) == [(number, fundref) for number, _, fundref in listed]


@pytest.mark.parametrize(
    "funder",
    [
        "Department of Energy of the Philippines",
        "National Science Foundation of Nepal",
        "Philippine Department of Energy",
        "National Cancer Institute, Egypt",
    ],
)
def test_a_funder_does_not_take_the_id_of_its_namesake_abroad(funder):
    [grant] = acknowledged(f"Supported by the {funder} (grant 2020-1187).")["grants"]
    assert grant["funder"]["country"] != "US"


@pytest.mark.parametrize("place", [" of the United States", ", USA", ", New Mexico"])
def test_a_funder_keeps_its_id_beside_its_own_country(place):
    [grant] = acknowledged(f"Supported by the Department of Energy{place} (grant 2020-1187).")["grants"]
    assert grant["funder"]["fundref"] == "10.13039/100000015"


def test_a_number_with_backslashes_is_read_whole():
    assert numbers(acknowledged(r"Funded by the Royal Society (grant URF\R1\201234).")) == [r"URF\R1\201234"]
