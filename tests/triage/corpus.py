"""Invented articles. Those about tumours tend to name one; some of either kind mislead."""

import json
import random

from grantline.training.triage.examples import Example
from grantline.triage.dictionary import Concept, Dictionary
from grantline.triage.fields import Fields

TUMOURS = ["sarcoma", "adenoma", "mammary carcinoma", "lymphoma"]
OTHERS = ["heart rate", "insulin", "sleep", "bone density", "retina", "memory", "kidney", "diet"]
FILLER = ["we", "measured", "changes", "during", "growth", "after", "treatment", "strain", "levels", "E14", "T68P"]
DICTIONARY = Dictionary.of([*map(Concept, TUMOURS + OTHERS), Concept("Mice", ("mouse",))])


def examples(count, seed=0):
    choose = random.Random(seed)
    made = []
    for number in range(count):
        positive = number % 4 == 0
        topics = choose.choices(OTHERS, k=4)
        if choose.random() < (0.95 if positive else 0.04):
            topics += choose.choices(TUMOURS, k=2)
        words = topics + choose.choices(FILLER, k=12)
        choose.shuffle(words)
        mesh = ("Mice",) if choose.random() < 0.8 else ("Humans",)
        fields = Fields(f"A study of {topics[-1]}", " ".join(words), mesh, "")
        made.append(Example(fields, frozenset(["Tumor"] if positive else [])))
    return made


def write_set(path, count=80, seed=0, **overrides):
    rows = (
        {"article_id": f"a{number}", "title": title, "abstract": abstract, "mesh": mesh, "categories": list(categories)}
        for number, ((title, abstract, mesh, _), categories, *_) in enumerate(examples(count, seed))
    )
    path.write_text("".join(json.dumps(row | overrides) + "\n" for row in rows))
    return path
