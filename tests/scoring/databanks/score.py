"""Scores the accessions in records against labels.

grantline extract --events $DATA/grants/dev-articles.jsonl.xz | python -m tests.scoring.databanks.score LABELS
"""

import sys
from collections import Counter
from pathlib import Path

import orjson


def main(labels_path: str) -> None:
    found = {record["article_id"]: record["databanks"] for record in map(orjson.loads, sys.stdin.buffer)}
    counts = Counter()
    for label in map(orjson.loads, Path(labels_path).read_bytes().splitlines()):
        wanted = set(label["accessions"])
        judged = [
            each for each in found.get(label["article_id"], []) if each["accession"] not in label.get("ignore", ())
        ]
        given = {each["accession"] for each in judged}
        accepted = {each["accession"] for each in judged if each["status"] == "accepted"}
        counts.update(articles=1, labelled=len(wanted), given=len(given), right=len(wanted & given))
        counts.update(accepted=len(accepted), accepted_right=len(wanted & accepted))
        for kind, accessions in (("accepted, false", accepted - wanted), ("missed", wanted - given)):
            if accessions:
                print(label["article_id"], kind, *sorted(accessions), file=sys.stderr)
    shares = {
        "precision": ("right", "given"),
        "recall": ("right", "labelled"),
        "accepted_precision": ("accepted_right", "accepted"),
        "accepted_recall": ("accepted_right", "labelled"),
    }
    figures = {name: round(counts[part] / (counts[whole] or 1), 3) for name, (part, whole) in shares.items()}
    print(orjson.dumps({**counts, **figures}).decode())


if __name__ == "__main__":
    main(sys.argv[1])
