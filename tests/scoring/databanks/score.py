"""Scores the accessions in records against labels.

grantline extract --events $DATA/grants/train-whole.jsonl.xz | python -m tests.scoring.databanks.score LABELS
"""

import sys
from collections import Counter
from pathlib import Path

import orjson


def main(labels_path: str) -> None:
    found = {
        record["article_id"]: {databank["accession"] for databank in record["databanks"]}
        for record in map(orjson.loads, sys.stdin.buffer)
    }
    counts: Counter[str] = Counter()
    for label in map(orjson.loads, Path(labels_path).read_bytes().splitlines()):
        wanted = set(label["accessions"])
        given = found.get(label["article_id"], set()) - set(label.get("ignore", ()))
        counts.update(articles=1, labelled=len(wanted), given=len(given), right=len(wanted & given))
        for kind, accessions in (("false", given - wanted), ("missed", wanted - given)):
            if accessions:
                print(label["article_id"], kind, *sorted(accessions), file=sys.stderr)
    precision, recall = (round(counts["right"] / (counts[whole] or 1), 3) for whole in ("given", "labelled"))
    print(orjson.dumps({**counts, "precision": precision, "recall": recall}).decode())


if __name__ == "__main__":
    main(sys.argv[1])
