"""Labelled articles → the arbiter, from the options that the earlier stages give to articles they have not seen."""

from collections.abc import Iterable, Iterator, Sequence

from grantline.evaluation.labels import Label
from grantline.grants.awards.attributions import option_attribution
from grantline.grants.awards.options.features import option_choices
from grantline.grants.awards.options.shortlist import options_of
from grantline.grants.finder import Finder
from grantline.grants.funders.ids.linker import Learned, Linker
from grantline.grants.numbers.finding import Method
from grantline.grants.numbers.number import same_number
from grantline.grants.scoring.ranker import Ranker
from grantline.training.grants.corpus.documents import Document
from grantline.training.grants.corpus.invented import is_invented
from grantline.training.grants.course import Course
from grantline.training.grants.fitting.examples import Example, fold_of
from grantline.training.grants.fitting.ranker import cross_fit_ranker, fit_ranker
from grantline.training.grants.judging import funder_is_right


def fit_arbiter(course: Course, linkers: Sequence[Learned]) -> Ranker:
    """`linkers` has, for each fold, the one that has not seen it."""
    numbers = cross_fit_ranker(course.number_examples(), "grant numbers", exclusive=False).without
    links = cross_fit_ranker(course.link_examples(), "funders of numbers", exclusive=True).without
    known = course.knowledge_base
    finders = [
        Finder(course.stages(*rankers), known, Method.TREES, Linker(known, None, learned))
        for *rankers, learned in zip(numbers, links, linkers, strict=True)
    ]
    documents = [lesson.document for lesson in course.lessons if lesson.document.funders is None]
    examples = _examples(course.progress(documents, "Learning to arbitrate"), finders)
    return fit_ranker(list(examples), "ids of numbers", exclusive=False)


def _examples(documents: Iterable[Document], finders: Sequence[Finder]) -> Iterator[Example]:
    """An invented statement has no ids, so it only teaches which of several names the wording means."""
    contest = 0
    for document in documents:
        fold = fold_of(document.article_id)
        finder = finders[fold]
        linked, known = finder.link(document.article), finder.knowledge_base
        resolver = finder.resolver(document.article, linked)
        for link in linked.links:
            labels, options = _labels_of(link.number.text, document), options_of(link, resolver)
            if labels is None or (is_invented(document) and len(options) < 2):
                continue
            contest += 1
            for option, choice in zip(options, option_choices(link, options, resolver.retriever, contest), strict=True):
                funder = option_attribution(link, option, options, known).funder
                yield Example(choice, any(funder_is_right(label, funder, known) for label in labels), fold)


def _labels_of(number: str, document: Document) -> list[Label] | None:
    """Empty for a false number, and None where the labels do not settle it."""
    truth = document.truth
    labels = [each for each in truth.grants if any(same_number(number, text) for text in (each.number, *each.also))]
    if not labels:
        return None if truth.partial or any(same_number(number, text) for text in truth.ignore) else []
    return labels if is_invented(document) or all(label.fundrefs is not None for label in labels) else None
