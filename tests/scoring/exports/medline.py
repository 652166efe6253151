"""Measures the MEDLINE export's acronym, agency and country against entries of MEDLINE itself.

python -m tests.scoring.exports.medline $DATA/funders/medline_grants.jsonl.xz

Each entry that NLM has normalized, which is one with a country, becomes a sentence for the pipeline. Entries with an
odd PMID are measured, and the table of agencies is cut to those that the even ones name.
"""

import json
import lzma
import sys
from collections import Counter

from lxml import etree

import grantline
from grantline.exports.deposits.medline_agencies import AGENCIES

_FIELDS = {"Acronym": "code", "Agency": "agency", "Country": "country"}


def exported(entry):
    """None if the pipeline finds no number with a funder. An author names the NIH, and not MEDLINE's string."""
    name = "National Institutes of Health" if entry["agency"].endswith("NIH HHS") else entry["agency"]
    record = grantline.extract(f"Funding: This work was supported by the {name} (grant number {entry['number']}).")
    record["grants"] = [grant | {"status": "accepted"} for grant in record["grants"]]
    return etree.fromstring(grantline.export(record, "medline").encode()).find(".//Grant[GrantID]")


def main(path):
    with lzma.open(path) as lines:
        entries = [entry for entry in map(json.loads, lines) if entry["country"] and entry["number"]]
    seen = {entry["agency"].strip() for entry in entries if int(entry["pmid"]) % 2 == 0}
    for fundref in [fundref for fundref, agency in AGENCIES.items() if agency.name not in seen]:
        del AGENCIES[fundref]
    counts, misses = Counter(), Counter()
    for entry in (entry for entry in entries if int(entry["pmid"]) % 2):
        group = "Public Health Service" if entry["agency"].endswith(("HHS", "VA")) else "others"
        if (grant := exported(entry)) is None:
            counts["no number found"] += 1
            continue
        ours = [grant.findtext(tag, "") for tag in _FIELDS]
        theirs = [(entry[field] or "").strip() for field in _FIELDS.values()]
        for scope in ("all", group):
            counts[scope] += 1
            counts.update(
                f"{scope}: {tag}" for tag, one, other in zip(_FIELDS, ours, theirs, strict=True) if one == other
            )
        if ours != theirs:
            misses["/".join(theirs)] += 1
    for name, count in sorted(counts.items()):
        print(name, count, f"{count / counts[name.partition(':')[0]]:.3f}" if ":" in name else "")
    print("Most missed:", *misses.most_common(12), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1])
