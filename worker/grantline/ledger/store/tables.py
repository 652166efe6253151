"""The tables. A change here needs a migration, and a test holds the two together."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from grantline.ledger.store.columns import AnyText, Digest, Json, Moment, Serial, now

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)

# What the topics said

outcomes = Table(
    "outcomes",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("article", Serial, nullable=False, index=True),
    Column("kind", Text, nullable=False),  # record, triage, withdrawal or refusal
    Column("publisher", AnyText),
    Column("stamp", Json, nullable=False),  # what the rule of standing asks
    Column("at", Moment, nullable=False),
    Column("body", Json),  # the record, or the refusal's reason and detail
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("article", Serial, nullable=False, index=True),
    Column("feedback_id", AnyText, nullable=False),
    Column("message", LargeBinary, nullable=False),
    # Its place in the topic. Both are null while it waits in the outbox.
    Column("partition", Integer),
    Column("sent_at", Moment),
)

offsets = Table(
    "offsets",
    metadata,
    Column("topic", Text, primary_key=True),
    Column("partition", Integer, primary_key=True),
    Column("topic_id", Text, nullable=False),
    Column("next", BigInteger, nullable=False),
)

# What follows from it

articles = Table(
    "articles",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Digest, nullable=False, unique=True),  # of article_id
    Column("article_id", AnyText, nullable=False),
    Column("publisher", AnyText),
    Column("publisher_key", Digest),
    Column("state", Text),  # null while there is nothing to say: the id is only claimed, or has only a verdict
    Column("version", Integer, nullable=False),
    Column("received_at", Moment),  # of what stands
    Column("checked_at", Moment),
    Column("model", AnyText),
    Column("needed_nobody", Boolean),  # whether the worker's record had nothing in doubt
    # Of an audit record with a verdict: its model, its accepted grants, and how many of those were right.
    Column("audited_model", AnyText),
    Column("audited", Integer),
    Column("audited_right", Integer),
    Column("answer", Json),  # last, so that SQLite reads the others without it
    Index(None, "state", "id"),
    Index(None, "publisher_key", "id"),
    Index(None, "publisher_key", "state", "id"),
)

terms = Table(
    "terms",
    metadata,
    Column("term", Digest, primary_key=True),
    Column("article", Serial, primary_key=True, index=True),
    # Copies, so that a search of a large funder for a rare state or publisher need not visit every article.
    Column("publisher_key", Digest),
    Column("state", Text, nullable=False),
    sqlite_with_rowid=False,
)

# What people have yet to look at: a row for each reason.
tasks = Table(
    "tasks",
    metadata,
    Column("article", Serial, primary_key=True),
    Column("queue", Text, primary_key=True),  # funding or triage
    Column("reason_key", Digest, primary_key=True),
    Column("reason", AnyText, nullable=False),  # a doubt, a category that triage selected, or "audit"
    Column("rank", Double, nullable=False),  # the lowest first
    Index(None, "queue", "rank", "article"),
    Index(None, "queue", "reason_key", "rank", "article"),
    sqlite_with_rowid=False,
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("key", Digest, nullable=False, index=True),  # of article_id
    Column("article_id", AnyText, nullable=False),
    Column("publisher", AnyText),
    # An answer has the first, and a verdict the second.
    Column("version", Integer),
    Column("feedback_id", AnyText),
    Column("at", Moment, nullable=False, default=now),
    Column("value", LargeBinary),
    sqlite_autoincrement=True,  # the relay goes by id, so none may be used twice
)

# One row.
status = Table(
    "status",
    metadata,
    Column("ledger_id", Text, primary_key=True),
    Column("phase", Text, nullable=False),
    Column("settled_up_to", BigInteger, nullable=False),  # an article, while the phase is "settling"
    Column("leader", Text),
    Column("lease_ends", Moment),
)

# What only the database knows

accounts = Table(
    "accounts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", AnyText, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("publisher", AnyText),
    Column("password_hash", Text),
    Column("created_at", Moment, nullable=False),
    Column("disabled_at", Moment),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("account", ForeignKey("accounts.id"), nullable=False, index=True),
    Column("sha256", Text, nullable=False, unique=True),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)

sessions = Table(
    "sessions",
    metadata,
    Column("secret", Digest, primary_key=True),
    Column("account", ForeignKey("accounts.id"), nullable=False),
    Column("ends", Moment, nullable=False),
)

# Those of the last minutes that have not succeeded.
login_attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("name", Digest, nullable=False),
    Column("address", Digest, nullable=False),
    Column("at", Moment, nullable=False),
)

# Who has which article open at the desk.
leases = Table(
    "leases",
    metadata,
    Column("article", Serial, primary_key=True),
    Column("queue", Text, primary_key=True),
    Column("account", ForeignKey("accounts.id"), nullable=False),
    Column("ends", Moment, nullable=False),
)

submissions = Table(
    "submissions",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("submission_id", AnyText, nullable=False, unique=True),
    Column("fingerprint", Digest, nullable=False, index=True),  # the same for a retry
    Column("account", ForeignKey("accounts.id"), nullable=False),
    Column("publisher", AnyText),
    Column("publisher_key", Digest),
    Column("name", AnyText, nullable=False),
    Column("at", Moment, nullable=False),
    Column("sender", Text),  # the request that is sending it
    Column("lease_ends", Moment),
    Column("is_sent", Boolean, nullable=False),
    Column("refused", Json, nullable=False),  # the files that never became events
    Column("notices", Json, nullable=False),
    Index(None, "publisher_key", "id"),
)

submitted = Table(
    "submitted",
    metadata,
    Column("id", Serial, primary_key=True),
    Column("submission", ForeignKey("submissions.id"), nullable=False, index=True),
    Column("article", Serial, nullable=False, index=True),
    # Where its event lies in the input topic.
    Column("partition", Integer, nullable=False),
    Column("offset", BigInteger, nullable=False),
    Column("after_outcome", BigInteger, nullable=False),  # earlier ones may name that place in a topic since made anew
)
