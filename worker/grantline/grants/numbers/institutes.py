"""The administering organizations of the US Public Health Service, by their two-letter codes (NLM's list)."""

from typing import NamedTuple

NIH = "10.13039/100000002"
HHS = "10.13039/100000016"


class Institute(NamedTuple):
    """An institute administers the grants that bear its code."""

    acronym: str
    name: str
    agency: str  # as MEDLINE spells it
    fundref: str | None


# codes | acronym | what follows it in MEDLINE's agency string | Funder Registry id | name
# An office with no id of its own is listed under the agency that it is part of.
_TABLE = """
AA | NIAAA | NIH HHS | 100000027 | National Institute on Alcohol Abuse and Alcoholism
AG | NIA | NIH HHS | 100000049 | National Institute on Aging
AI AO | NIAID | NIH HHS | 100000060 | National Institute of Allergy and Infectious Diseases
AM | NIADDK | NIH HHS | | National Institute of Arthritis, Diabetes, and Digestive and Kidney Diseases
AR | NIAMS | NIH HHS | 100000069 | National Institute of Arthritis and Musculoskeletal and Skin Diseases
AT | NCCIH | NIH HHS | 100008460 | National Center for Complementary and Integrative Health
CA BC CB CM CN CO CP PC SC | NCI | NIH HHS | 100000054 | National Cancer Institute
CL | CLC | NIH HHS | 100000098 | NIH Clinical Center
CT | CIT | NIH HHS | 100000093 | Center for Information Technology
DA | NIDA | NIH HHS | 100000026 | National Institute on Drug Abuse
DC | NIDCD | NIH HHS | 100000055 | National Institute on Deafness and Other Communication Disorders
DE | NIDCR | NIH HHS | 100000072 | National Institute of Dental and Craniofacial Research
DK | NIDDK | NIH HHS | 100000062 | National Institute of Diabetes and Digestive and Kidney Diseases
EB | NIBIB | NIH HHS | 100000070 | National Institute of Biomedical Imaging and Bioengineering
ES | NIEHS | NIH HHS | 100000066 | National Institute of Environmental Health Sciences
EY | NEI | NIH HHS | 100000053 | National Eye Institute
GM | NIGMS | NIH HHS | 100000057 | National Institute of General Medical Sciences
HD | NICHD | NIH HHS | 100000071 | National Institute of Child Health and Human Development
HG | NHGRI | NIH HHS | 100000051 | National Human Genome Research Institute
HL HB HC HI HO HR HV | NHLBI | NIH HHS | 100000050 | National Heart, Lung, and Blood Institute
LM | NLM | NIH HHS | 100000092 | National Library of Medicine
MD | NIMHD | NIH HHS | 100006545 | National Institute on Minority Health and Health Disparities
MH | NIMH | NIH HHS | 100000025 | National Institute of Mental Health
NR | NINR | NIH HHS | 100000056 | National Institute of Nursing Research
NS | NINDS | NIH HHS | 100000065 | National Institute of Neurological Disorders and Stroke
RC | CCR | NIH HHS | | Center for Cancer Research
RG | CSR | NIH HHS | 100005440 | Center for Scientific Review
RR | NCRR | NIH HHS | 100000097 | National Center for Research Resources
RS | DRS | NIH HHS | | Division of Research Services
TR | NCATS | NIH HHS | 100006108 | National Center for Advancing Translational Sciences
TW | FIC | NIH HHS | 100000061 | Fogarty International Center
WH | WHI | NIH HHS | | Women's Health Initiative
OD NH DS GF GW JT NB OF OL OP OR RA RI RM SF WT | NIH | HHS | 100000002 | National Institutes of Health
CE | NCIPC | CDC HHS | 100005217 | National Center for Injury Prevention and Control
DP | NCCDPHP | CDC HHS | | National Center for Chronic Disease Prevention and Health Promotion
OH | NIOSH | CDC HHS | 100000125 | National Institute for Occupational Safety and Health
CD | ODCDC | CDC HHS | | Office of the Director, Centers for Disease Control and Prevention
PH | PHPPO | CDC HHS | | Public Health Practice Program Office
CC CH CI CK DD EH EP GD GH HK HM HY | CDC | HHS | 100000030 | Centers for Disease Control and Prevention
IP LS MN ND OE OT PR PS SE SH SO TP WC | CDC | HHS | 100000030 | Centers for Disease Control and Prevention
TS | ATSDR | HHS | | Agency for Toxic Substances and Disease Registry
FD BA BB BD BE BF BG BH BI BJ BK BL BM BN BO BP BQ BR BS BT BU | FDA | HHS | 100000038 | Food and Drug Administration
AH DH MB NU PE SA | BHP | HRSA HHS | 100000102 | Health Resources and Services Administration
ST | HRSA | HHS | 100000102 | Health Resources and Services Administration
HS | AHRQ | HHS | 100000133 | Agency for Healthcare Research and Quality
SM | CMHS | SAMHSA HHS | | Center for Mental Health Services
SP | CSAP | SAMHSA HHS | | Center for Substance Abuse Prevention
TI | CSAT | SAMHSA HHS | | Center for Substance Abuse Treatment
OA SU | SAMHSA | HHS | 100000058 | Substance Abuse and Mental Health Services Administration
AD | ADAMHA | HHS | | Alcohol, Drug Abuse, and Mental Health Administration
FP | OFP | OASH HHS | | Office of Family Planning
HH AE AS MP OC OW PG | HHS | | 100000016 | U.S. Department of Health and Human Services
BX | BLRD | VA | 100007496 | Biomedical Laboratory Research and Development, VA Office of Research and Development
CX | CSRD | VA | 100000738 | U.S. Department of Veterans Affairs
HX | HSRD | VA | 100007217 | Health Services Research and Development
RX | RRD | VA | 100006380 | Rehabilitation Research and Development Service
VA CU RD | VA | | 100000738 | U.S. Department of Veterans Affairs
"""


def _read_table() -> dict[str, Institute]:
    by_code = {}
    for row in _TABLE.strip().splitlines():
        codes, acronym, parents, number, name = (cell.strip() for cell in row.split("|"))
        entry = Institute(acronym, name, f"{acronym} {parents}".strip(), f"10.13039/{number}" if number else None)
        by_code.update(dict.fromkeys(codes.split(), entry))
    return by_code


INSTITUTES = _read_table()
