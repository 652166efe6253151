"""Words that name a country, to tell one "Ministry of Health" from the next."""

_TABLE = """
AE emirates uae; AF afghanistan; AL albania; AM armenia armenian; AR argentina argentine argentinian argentinean;
AT austria austrian; AU australia australian; AZ azerbaijan; BA bosnia; BD bangladesh; BE belgium belgian; BF burkina;
BG bulgaria bulgarian; BH bahrain; BJ benin; BN brunei; BO bolivia; BR brazil brasil brazilian; BW botswana;
BY belarus belarusian; CA canada canadian; CH switzerland swiss; CI ivoire; CL chile chilean; CM cameroon;
CN china chinese prc; CO colombia colombian; CR rica; CU cuba cuban; CY cyprus; CZ czech czechia;
DE germany german deutschland; DK denmark danish; DZ algeria algerian; EC ecuador; EE estonia estonian;
EG egypt egyptian; ES spain spanish espana; ET ethiopia ethiopian; FI finland finnish; FJ fiji; FR france french;
GB uk britain british kingdom england scotland scottish; GH ghana; GM gambia; GR greece greek hellenic; GT guatemala;
HK hong kong; HR croatia croatian; HU hungary hungarian; ID indonesia indonesian; IE ireland irish; IL israel israeli;
IN india indian; IQ iraq; IR iran iranian; IS iceland icelandic; IT italy italian italia; JM jamaica; JO jordan;
JP japan japanese; KE kenya; KG kyrgyzstan; KH cambodia; KR korea korean; KW kuwait; KZ kazakhstan; LA laos;
LB lebanon lebanese; LK lanka; LT lithuania lithuanian; LU luxembourg; LV latvia latvian; LY libya; MA morocco;
MD moldova; ME montenegro; MG madagascar; MK macedonia; ML mali; MM myanmar; MO macau macao; MT malta; MU mauritius;
MW malawi; MX mexico mexican; MY malaysia malaysian; MZ mozambique; NA namibia; NG nigeria; NL netherlands dutch;
NO norway norwegian; NP nepal; NZ zealand; OM oman; PA panama; PE peru; PH philippines philippine; PK pakistan;
PL poland polish; PS palestine; PT portugal portuguese; PY paraguay; QA qatar; RO romania romanian; RS serbia serbian;
RU russia russian; RW rwanda; SA saudi arabia; SD sudan; SE sweden swedish; SG singapore; SI slovenia slovenian;
SK slovakia slovak; SN senegal; SY syria; TH thailand thai; TN tunisia tunisian; TR turkey turkish turkiye; TT trinidad;
TW taiwan taiwanese; TZ tanzania; UA ukraine; UG uganda; US us usa states american; UY uruguay; UZ uzbekistan;
VE venezuela; VN vietnam vietnamese; YE yemen; ZA africa african; ZM zambia; ZW zimbabwe
"""

COUNTRY_OF_WORD = {word: row.split()[0] for row in _TABLE.split(";") for word in row.split()[1:]}
