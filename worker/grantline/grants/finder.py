"""Article → grants: runs the stages in order and writes their result in the record's terms."""

from typing import NamedTuple

from grantline.article import Article
from grantline.grants.awards.gathering import Award, find_awards
from grantline.grants.credits.confidence import is_listed
from grantline.grants.credits.finding import find_credits
from grantline.grants.credits.gathering import CreditedFunder, gather_credits
from grantline.grants.credits.no_funding import find_no_funding
from grantline.grants.funders.ids.linker import Linker
from grantline.grants.funders.ids.resolver import Resolver
from grantline.grants.funders.mentions import MentionIndex
from grantline.grants.funders.registry.knowledge_base import KnowledgeBase
from grantline.grants.links.linking import Link, link_funders
from grantline.grants.model import Stages
from grantline.grants.numbers.finding import Method, check_count, find_numbers
from grantline.grants.people.recipients import find_recipients
from grantline.grants.steps import Steps, completed
from grantline.grants.text.passages import Passage, select_passages
from grantline.grants.text.statements import Statements, select_statements
from grantline.records import Evidence


class Findings(NamedTuple):
    """Findings are what the stages made of one article."""

    awards: list[Award]
    credits: list[CreditedFunder]
    no_funding: Evidence | None
    statements: Statements
    sentences_scored: int


class Linked(NamedTuple):
    """A linked article has its numbers found, and each tied to a name. The later stages start from it."""

    passages: list[Passage]
    crediting: list[Passage]  # those with a number or a word of credit
    mentions: MentionIndex
    links: list[Link]


class Finder:
    """The finder takes an article through the stages."""

    def __init__(
        self, stages: Stages, knowledge_base: KnowledgeBase, method: Method, linker: Linker | None = None
    ) -> None:
        self.stages, self.knowledge_base, self.method = stages, knowledge_base, method
        self.linker = linker or Linker(knowledge_base, stages.usage)

    def link(self, article: Article) -> Linked:
        return completed(self._linking(article))

    def awards(self, article: Article) -> list[Award]:
        """The grants alone."""
        return self._awards(article, self.link(article))[0]

    def find(self, article: Article) -> Findings:
        return completed(self.finding(article))

    def finding(self, article: Article) -> Steps[Findings]:
        stages, knowledge_base, tags = self.stages, self.knowledge_base, list(dict.fromkeys(article.awards))
        linked = yield from self._linking(article)
        passages, crediting, mentions, links = linked
        yield
        credited = find_credits(crediting, mentions, links, stages.statement.credits)
        yield
        awards, resolver = self._awards(article, linked)
        numbered = [funder for award in awards for funder in (award.funder, *award.co_funders) if funder]
        credits = gather_credits(credited, tags, numbered, resolver, knowledge_base)
        credits = [credit for credit in credits if is_listed(credit, stages.statement.credit_calibration)]
        yield
        holders = find_recipients(
            links, [each.mention for each in credited], article.byline, stages.statement.recipients
        )
        for award in awards:
            award.recipients = holders.of(award.numbers)
        for credit in credits:
            credit.recipients = holders.of(credit.mentions)
        yield
        no_funding = None if awards else find_no_funding(article.blocks, credits)
        credits = [] if no_funding else credits
        quoted = _quoted(crediting, awards, credits) + ([no_funding.passage] if no_funding else [])
        statements = select_statements(article.blocks, passages, quoted)
        return Findings(awards, credits, no_funding.evidence if no_funding else None, statements, len(passages))

    def resolver(self, article: Article, linked: Linked) -> Resolver:
        everyone = [mention for passage in linked.crediting for mention in linked.mentions.of(passage)]
        return Resolver(self.linker, everyone, article.byline)

    def _linking(self, article: Article) -> Steps[Linked]:
        stages = self.stages
        passages = select_passages(article.blocks)
        yield
        mentions = MentionIndex(self.knowledge_base)
        numbers = find_numbers(
            passages, mentions.known_names, stages.bayes, stages.numbers, self.method, stages.formats
        )
        crediting = [passage for passage in passages if passage in numbers or passage.may_credit]
        yield
        return Linked(passages, crediting, mentions, link_funders(numbers, mentions, stages.links))

    def _awards(self, article: Article, linked: Linked) -> tuple[list[Award], Resolver]:
        check_count(len(article.awards))
        resolver = self.resolver(article, linked)
        return find_awards(linked.links, list(dict.fromkeys(article.awards)), resolver, self.knowledge_base), resolver


def _quoted(passages: list[Passage], awards: list[Award], credits: list[CreditedFunder]) -> list[Passage]:
    sentences = {award.attribution.number.sentence for award in awards}
    sentences.update([credit.mentions[0].sentence for credit in credits if credit.mentions])
    return [passage for passage in passages if passage.sentence in sentences]
