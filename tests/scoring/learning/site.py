"""Splits the training articles into a site and the rest of the world, and fits a model that has never seen the site.

python -m tests.scoring.learning.site $DATA FOLDER
"""

import pickle
import sys
from dataclasses import replace
from pathlib import Path

import orjson

from grantline.article import ListedByline
from grantline.evaluation.json_rows import require_rows
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.pipeline import scanner
from grantline.readers import read_article
from grantline.training.grants.corpus.documents import Document, lot, make_document
from grantline.training.grants.corpus.reading import read_labels
from grantline.training.grants.fit import is_held_out, train_model

COUNTRIES = {"CN", "JP", "KR", "TW"}
BASE_ARTICLES, BASE_HELD_OUT, FEED_ARTICLES = 2000, 1000, 1500
LABELS = Path(__file__).parents[3] / "worker/grantline/training/labels"  # which a wheel lacks


def labelled():
    """A document without its text for each article."""
    truths = read_labels(LABELS / "train-articles.jsonl.xz")
    documents = [Document(article_id, None, truth) for article_id, truth in truths.items()]
    return sorted(documents, key=lambda document: lot(document, "replay"))


def is_of_the_site(document):
    entries = (default_knowledge_base().get(each) for label in document.truth.grants for each in label.fundrefs or ())
    return any(entry and entry.country in COUNTRIES for entry in entries)


def with_text(data, documents):
    wanted, read = {document.article_id: document.truth for document in documents}, {}
    for name in ("train-trimmed", "train-whole"):
        for row in require_rows(data / f"grants/{name}.jsonl.xz", orjson.loads):
            if (article_id := row["article_id"]) in wanted:
                article = read_article(row["content"], row["format"], scanner())
                article = replace(article, awards=[], byline=ListedByline((), article.byline.affiliations))
                read[article_id] = make_document(article_id, article, wanted[article_id])
    return read


def main(data, folder):
    parts = {(of_site, held_out): [] for of_site in (False, True) for held_out in (False, True)}
    for document in labelled():
        # Few articles without a grant are kept, since they teach little for what they cost.
        if document.truth.grants or lot(document, "unfunded") < 0.3:
            parts[is_of_the_site(document), is_held_out(document)].append(document)
    base = parts[False, False][:BASE_ARTICLES] + parts[False, True][:BASE_HELD_OUT]
    feed, test = parts[True, False][:FEED_ARTICLES], parts[True, True]
    read = with_text(data, base + feed + test)
    base, feed, test = ([read[each.article_id] for each in part] for part in (base, feed, test))
    print(f"{len(base)} articles for the base model, {len(feed)} in the feed, {len(test)} to test on", flush=True)
    folder.mkdir(exist_ok=True)
    (folder / "site.pickle").write_bytes(pickle.dumps((feed, test)))
    (folder / "base.model").write_bytes(train_model(base, default_knowledge_base(), 1.0, [], lambda items, _: items))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
