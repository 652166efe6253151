"""Words that name a country, to tell one "Ministry of Health" from the next."""

# Georgia, Mongolia, Chad and the like are left out, since they name provinces or people as often.
_TABLE = """
AD andorra; AE emirates uae; AF afghanistan; AG antigua; AL albania; AM armenia armenian; AO angola;
AR argentina argentine argentinian argentinean; AT austria austrian; AU australia australian; AZ azerbaijan; BA bosnia;
BB barbados; BD bangladesh; BE belgium belgian; BF burkina; BG bulgaria bulgarian; BH bahrain; BI burundi; BJ benin;
BN brunei; BO bolivia; BR brazil brasil brazilian; BS bahamas; BT bhutan; BW botswana; BY belarus belarusian; BZ belize;
CA canada canadian; CD congo; CH switzerland swiss; CI ivoire; CL chile chilean; CM cameroon; CN china chinese prc;
CO colombia colombian; CR rica; CU cuba cuban; CY cyprus; CZ czech czechia; DE germany german deutschland; DJ djibouti;
DK denmark danish; DM dominica; DO dominican; DZ algeria algerian; EC ecuador; EE estonia estonian; EG egypt egyptian;
ER eritrea; ES spain spanish espana; ET ethiopia ethiopian; FI finland finnish; FJ fiji; FM micronesia;
FR france french; GA gabon; GB uk britain british kingdom england scotland scottish; GD grenada; GH ghana; GM gambia;
GR greece greek hellenic; GT guatemala; GY guyana; HK hong kong; HN honduras; HR croatia croatian; HT haiti;
HU hungary hungarian; ID indonesia indonesian; IE ireland irish; IL israel israeli; IN india indian; IQ iraq;
IR iran iranian; IS iceland icelandic; IT italy italian italia; JM jamaica; JO jordan; JP japan japanese; KE kenya;
KG kyrgyzstan; KH cambodia; KI kiribati; KM comoros; KR korea korean; KW kuwait; KZ kazakhstan; LA laos;
LB lebanon lebanese; LI liechtenstein; LK lanka; LR liberia; LS lesotho; LT lithuania lithuanian; LU luxembourg;
LV latvia latvian; LY libya; MA morocco; MC monaco; MD moldova; ME montenegro; MG madagascar; MK macedonia; ML mali;
MM myanmar; MO macau macao; MR mauritania; MT malta; MU mauritius; MV maldives; MW malawi; MX mexico mexican;
MY malaysia malaysian; MZ mozambique; NA namibia; NE niger; NG nigeria; NI nicaragua; NL netherlands dutch;
NO norway norwegian; NP nepal; NR nauru; NZ zealand; OM oman; PA panama; PE peru; PG papua; PH philippines philippine;
PK pakistan; PL poland polish; PS palestine; PT portugal portuguese; PW palau; PY paraguay; QA qatar;
RO romania romanian; RS serbia serbian; RU russia russian; RW rwanda; SA saudi arabia; SC seychelles; SD sudan;
SE sweden swedish; SG singapore; SI slovenia slovenian; SK slovakia slovak; SL leone; SN senegal; SO somalia;
SR suriname; SY syria; SZ eswatini swaziland; TG togo; TH thailand thai; TJ tajikistan; TL timor; TM turkmenistan;
TN tunisia tunisian; TO tonga; TR turkey turkish turkiye; TT trinidad; TV tuvalu; TW taiwan taiwanese; TZ tanzania;
UA ukraine; UG uganda; US us usa states american; UY uruguay; UZ uzbekistan; VE venezuela; VN vietnam vietnamese;
VU vanuatu; WS samoa; YE yemen; ZA africa african; ZM zambia; ZW zimbabwe
"""

COUNTRY_OF_WORD = {word: row.split()[0] for row in _TABLE.split(";") for word in row.split()[1:]}
