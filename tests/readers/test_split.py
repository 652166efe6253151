import io

import pytest

from grantline.errors import Refusal
from grantline.readers import read_article, split_articles
from tests.readers.documents import html, jats, of_every_format, pubmed


def split(content):
    return split_articles(io.BytesIO(content))


def pubmed_set(count, inside=""):
    return f"<PubmedArticleSet>{''.join(pubmed(pmid, inside) for pmid in range(count))}</PubmedArticleSet>"


def test_one_document_passes_byte_for_byte():
    cards = html("<article>a</article><article>b</article>")
    for content in [*of_every_format().values(), pubmed_set(1).encode("utf-16"), cards.encode(), b""]:
        assert list(split(content)) == [content]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_large_set_is_streamed(encoding):
    stream = io.BytesIO(pubmed_set(400, f"<Note>{'é' * 5000}</Note>").encode(encoding))
    articles = split_articles(stream)
    first = next(articles)
    assert stream.tell() < len(stream.getvalue()) / 2
    assert [read_article(each).metadata().pmid for each in [first, *articles]] == list(map(str, range(400)))


def test_files_joined_end_to_end():
    one = '<?xml version="1.0"?>\n' + jats()
    assert list(split(f"{one}\n{one}".encode())) == [one.encode()] * 2


def test_each_article_keeps_the_entities_and_namespaces_of_the_set():
    record = f"<record><metadata>{jats(body='<p>&who; <m:x>grew</m:x></p>')}</metadata></record>"
    content = (
        f'<!DOCTYPE OAI-PMH [<!ENTITY who "Cells">]><OAI-PMH xmlns:m="urn:m">{record}<!--{record}-->{record}</OAI-PMH>'
    )
    articles = [read_article(each) for each in split(content.encode())]
    assert [(article.blocks[0].text, article.warnings) for article in articles] == [("Cells grew", [])] * 2


@pytest.mark.parametrize(("count", "missing", "whole"), [(3, 19, 3), (3, 40, 2), (2, 40, 1)])
def test_a_set_that_is_cut_short_gives_its_whole_articles_and_a_refusal(count, missing, whole):
    articles = split(pubmed_set(count).encode()[:-missing])
    assert [read_article(next(articles)).metadata().pmid for _ in range(whole)] == list(map(str, range(whole)))
    with pytest.raises(Refusal, match="cut short"):
        next(articles)
