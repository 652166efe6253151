import random

from grantline.article import Article, Block, Zone
from grantline.evaluation.labels import Label, Truth
from grantline.grants.awards.options.arbiter import arbitrate
from grantline.grants.awards.options.shortlist import options_of
from grantline.grants.finder import Finder
from grantline.grants.funders.ids.linker import default_learned
from grantline.grants.funders.registry.knowledge_base import default_knowledge_base
from grantline.grants.numbers.finding import Method
from grantline.grants.scoring.ranker import Choice, Features
from grantline.training.funders.arbiter import fit_arbiter
from grantline.training.grants.corpus.documents import make_document
from grantline.training.grants.course import prepare_course
from grantline.training.grants.fitting.examples import FOLDS, Example
from grantline.training.grants.fitting.ranker import cross_fit_ranker, fit_ranker

# The labels give one of these names an id that the linker never will.
LABELLED = {
    "Simons Foundation": "10.13039/100000893",
    "Academy of Finland": "10.13039/501100002341",
    "Research Council of Norway": "10.13039/100000001",
}


def article(funder, number):
    text = f"This work was funded by the {funder} (grant {number}), and the Quill Institute lent us KX-44712."
    return Article("text", [Block(text, Zone.FUNDING), Block("We weighed 4000 seeds.", Zone.BODY)])


def test_the_arbiter_learns_where_a_sure_link_and_a_sure_id_are_wrong():
    chance, documents = random.Random(0), []
    for index in range(150):
        funder, number = chance.choice(list(LABELLED)), str(chance.randrange(100_000, 999_999))
        truth = Truth((Label(number, funder, fundrefs=(LABELLED[funder],)),), funders=())
        documents.append(make_document(str(index), article(funder, number), truth))
    course = prepare_course(documents, default_knowledge_base(), 1.0, lambda items, _: iter(items))
    arbiter = fit_arbiter(course, [default_learned()] * FOLDS)
    numbers = fit_ranker(course.number_examples(), "numbers", exclusive=False)
    links = fit_ranker(course.link_examples(), "links", exclusive=True)
    finder = Finder(course.stages(numbers, links), course.knowledge_base, Method.TREES)

    def log_odds(funder):
        unseen = article(funder, "544712")
        linked = finder.link(unseen)
        [link], resolver = linked.links, finder.resolver(unseen, linked)
        return arbitrate(link, options_of(link, resolver), resolver.retriever, arbiter)[0].log_odds

    assert log_odds("Research Council of Norway") < 0 < log_odds("Simons Foundation")


def test_the_ranker_without_a_fold_knows_nothing_that_only_that_fold_teaches():
    def choice(contest, term):
        return Choice(contest, [Features([term])])

    taught = [(f"only in {fold}", True, fold) for fold in range(FOLDS)] + [
        ("dull", False, fold) for fold in range(FOLDS)
    ]
    examples = [Example(choice(index, term), right, fold) for index, (term, right, fold) in enumerate(taught * 30)]
    whole, without = cross_fit_ranker(examples, "things", exclusive=False)
    assert "only in 0" in whole.linear.weights
    assert ["only in 0" in ranker.linear.weights for ranker in without] == [False, True, True, True]
