"""A site whose articles credit a funder that no registry has, and its indexers' verdicts."""

import random

import orjson

from grantline.events import parse_event
from grantline.grants.model import DEFAULT_MODEL, GrantModel
from grantline.model.file import read_model_file
from grantline.pipeline import Pipeline

FUNDER = "Oskeby Harbour Guild"
TAUGHT = (
    "This work was supported by the {funder} ({number}).",
    "We thank the {funder} for its backing under {number}.",
    "Field costs were met by the {funder}, docket {number}.",
    "The survey was made possible by docket {number} of the {funder}.",
)
UNSEEN = (
    "This study was funded by the {funder} ({number}).",
    "The authors thank the {funder} for docket {number}.",
    "Boat hire was paid for by the {funder} (docket {number}).",
    "Our sampling was financed through {number} from the {funder}.",
    "Support came from the {funder} under {number}, and we are grateful.",
)


def odd_number(seed):
    chance = random.Random(seed)
    return f"{chance.randint(10, 99)}.kv/{chance.choice('bdfgh')}{chance.randint(100, 999)}"


def statements(wordings, count, funder=FUNDER, number=odd_number):
    """Each with its number, which no other wording has."""
    numbers = [number(f"{wordings[0]} {index}") for index in range(count)]
    return [(wordings[index % len(wordings)].format(funder=funder, number=n), n) for index, n in enumerate(numbers)]


def article(text):
    return f"<article><body><p>Eels were counted.</p></body><back><ack><p>{text}</p></ack></back></article>"


def pipeline_of(path=DEFAULT_MODEL):
    return Pipeline(GrantModel(read_model_file(path)))


def record_of(pipeline, text, layout=article):
    event = parse_event(orjson.dumps({"article_id": text, "content": layout(text)}))
    return pipeline.process(event).require_record()


def verdict(record, *grants, **fields):
    return orjson.dumps({"feedback_id": record["record_id"], "record": record, "grants": grants, **fields})


def corrections(pipeline, examples, **funder):
    funder = funder or {"funder": FUNDER}
    return [
        verdict(record_of(pipeline, text), {"number": number, "sentence": text, **funder}) for text, number in examples
    ]


def accepted(record):
    """Each accepted grant as its number, its funder's name and its funder's id."""
    grants = [grant for grant in record["grants"] if grant["status"] == "accepted"]
    return [(grant["number"], grant["funder"]["name"], grant["funder"]["fundref"]) for grant in grants]


def count_accepted(pipeline, examples, name=FUNDER, fundref=None):
    return sum(accepted(record_of(pipeline, text)) == [(number, name, fundref)] for text, number in examples)
