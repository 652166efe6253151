"""Labels from publishers' tags. A tagged number is a grant; an untagged one may be one too."""

from collections.abc import Iterable

from grantline.article import Article
from grantline.evaluation.labels import Label, Truth
from grantline.grants.funders.registry.entry import fundref_id
from grantline.grants.numbers.tags import tagged_numbers
from grantline.grants.text.spelling import count_digits

# Shorter ones turn up in a text by chance.
_MIN_DIGITS = 4


def truth_from_tags(article: Article) -> Truth:
    return Truth(tuple(dict.fromkeys(_labels(article))), partial=True)


def _labels(article: Article) -> Iterable[Label]:
    for award in article.awards:
        for sentence, candidate in tagged_numbers(award):
            number = sentence.text[candidate.start : candidate.end]
            if count_digits(number) >= _MIN_DIGITS:
                yield Label(number, award.funder_name, fundref_id(award.funder_id))
