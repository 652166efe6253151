"""What the rankers of numbers and links learn from, and the stages that come before them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol, TypeVar

from grantline.grants.funders.ids.usage import Usage
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.model import Stages, packaged_statement_stages
from grantline.grants.numbers.bayes import NaiveBayes
from grantline.grants.scoring.ranker import Ranker
from grantline.training.grants.corpus.documents import Document, reworded, varied
from grantline.training.grants.corpus.invented import invented_documents
from grantline.training.grants.fitting import examples
from grantline.training.grants.fitting.bayes import fit_bayes
from grantline.training.grants.fitting.funders import fit_knowledge_base

T = TypeVar("T")


class Progress(Protocol):
    """A progress bar passes items through."""

    def __call__(self, items: Iterable[T], description: str, /) -> Iterator[T]: ...


class Course(NamedTuple):
    """A course holds the lessons, real and invented."""

    knowledge_base: KnowledgeBase
    bayes: NaiveBayes
    lessons: list[examples.Lesson]
    progress: Progress

    def number_examples(self) -> list[examples.Example]:
        return list(examples.number_examples(self.progress(self.lessons, "Learning numbers"), self.bayes))

    def link_examples(self) -> list[examples.Example]:
        return list(examples.link_examples(self.progress(self.lessons, "Learning funders"), self.knowledge_base))

    def stages(self, numbers: Ranker, links: Ranker) -> Stages:
        return Stages(self.bayes, numbers, links, packaged_statement_stages(), self.knowledge_base, Usage({}, {}))


def prepare_course(documents: Sequence[Document], registry: KnowledgeBase, t: float, progress: Progress) -> Course:
    knowledge_base = fit_knowledge_base(progress(documents, "Meeting funders"), registry)
    lessons = [
        examples.lesson_of(reworded(varied(document)), knowledge_base)
        for document in progress(documents, "Aligning labels")
    ]
    bayes = fit_bayes(examples.bayes_examples(lessons), t)
    lessons += [examples.lesson_of(document, knowledge_base) for document in invented_documents(documents)]
    return Course(knowledge_base, bayes, lessons, progress)
