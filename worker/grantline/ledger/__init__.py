"""A SQL view of the topics, which can be asked questions. It knows nothing of HTTP.

It keeps two kinds of fact about an article: outcomes, which workers published, and verdicts, which people gave.
`settling` makes the article's answer from all of them, whatever their order of arrival. That is why a ledger rebuilt
from the topics equals the one that followed them.

    store/        the tables, their migrations, and transactions
    sync/         Kafka → facts, and the outbox → Kafka; one server at a time does both
    settling/     facts → the answer, and what depends on it
    articles      answers, search and history, each limited to what the asker may see
    submissions, verdicts, accounts      what people add
    desk/         queues, logins and figures, which only the desk asks for

Every write takes one lock, so no two servers ever decide about an article at once.
"""
