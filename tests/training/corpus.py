"""A made-up corpus that is large enough to train on."""

import json
import random

FUNDERS = ["Marrow Foundation", "Oste Research Council", "Halden Trust", "Brill Science Agency", "Quill Institute"]


def statements(count, seed=0):
    """Each is a text, its number and its funder."""
    chance = random.Random(seed)
    for _ in range(count):
        funder, other = chance.sample(FUNDERS, 2)
        number = f"{chance.choice(['MF', 'OR', 'HT'])}-{chance.randrange(10000, 99999)}"
        credit = chance.choice(
            [
                f"This work was supported by the {funder} (grant {number}).",
                f"We were funded by the {other} and by the {funder} (no. {number}).",
                f"Grant {number} from the {funder} supported the study.",
            ]
        )
        yield f"{credit} We thank the {other} for sending strain K{chance.randrange(1000, 9999)}.", number, funder


def article(text, front=""):
    return (
        f"<article><front><article-meta><aff>Quill Institute, Leeds 40771</aff>{front}</article-meta></front>"
        f"<body><p>We weighed 4000 seeds.</p></body><back><ack><p>{text}</p></ack></back></article>"
    )


def write_labelled(path, count, seed=0):
    rows = (
        {
            "article_id": f"{seed}-{index}",
            "publisher": "<b>Press</b>",
            "content": article(text),
            "grants": [{"number": number, "funder": funder}],
        }
        for index, (text, number, funder) in enumerate(statements(count, seed))
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
