"""The first tables."""

import uuid

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("password_hash", sa.Text()),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("disabled_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="pk_accounts"),
        sa.UniqueConstraint("name", name="uq_accounts_name"),
    )
    op.create_table(
        "articles",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("article_id", sa.Text(), nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("publisher_key", sa.LargeBinary()),
        sa.Column("state", sa.Text()),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("received_at", sa.BigInteger()),
        sa.Column("checked_at", sa.BigInteger()),
        sa.Column("model", sa.Text()),
        sa.Column("needed_nobody", sa.Boolean()),
        sa.Column("audited_model", sa.Text()),
        sa.Column("audited", sa.Integer()),
        sa.Column("audited_right", sa.Integer()),
        sa.Column("answer", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_articles"),
        sa.UniqueConstraint("key", name="uq_articles_key"),
    )
    op.create_index("ix_articles_publisher_key_id", "articles", ["publisher_key", "id"])
    op.create_index("ix_articles_publisher_key_state_id", "articles", ["publisher_key", "state", "id"])
    op.create_index("ix_articles_state_id", "articles", ["state", "id"])
    op.create_table(
        "login_attempts",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("name", sa.LargeBinary(), nullable=False),
        sa.Column("address", sa.LargeBinary(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_login_attempts"),
    )
    op.create_table(
        "offsets",
        sa.Column("topic", sa.Text(), nullable=False),
        sa.Column("partition", sa.Integer(), nullable=False),
        sa.Column("topic_id", sa.Text(), nullable=False),
        sa.Column("next", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("topic", "partition", name="pk_offsets"),
    )
    op.create_table(
        "outbox",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("key", sa.LargeBinary(), nullable=False),
        sa.Column("article_id", sa.Text(), nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("version", sa.Integer()),
        sa.Column("feedback_id", sa.Text()),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("value", sa.LargeBinary()),
        sa.PrimaryKeyConstraint("id", name="pk_outbox"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_outbox_key", "outbox", ["key"])
    op.create_table(
        "outcomes",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("stamp", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("body", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_outcomes"),
    )
    op.create_index("ix_outcomes_article", "outcomes", ["article"])
    status = op.create_table(
        "status",
        sa.Column("ledger_id", sa.Text(), nullable=False),
        sa.Column("phase", sa.Text(), nullable=False),
        sa.Column("settled_up_to", sa.BigInteger(), nullable=False),
        sa.Column("leader", sa.Text()),
        sa.Column("lease_ends", sa.BigInteger()),
        sa.PrimaryKeyConstraint("ledger_id", name="pk_status"),
    )
    op.create_table(
        "tasks",
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("reason_key", sa.LargeBinary(), nullable=False),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.Column("rank", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("article", "queue", "reason_key", name="pk_tasks"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_tasks_queue_rank_article", "tasks", ["queue", "rank", "article"])
    op.create_index("ix_tasks_queue_reason_key_rank_article", "tasks", ["queue", "reason_key", "rank", "article"])
    op.create_table(
        "terms",
        sa.Column("term", sa.LargeBinary(), nullable=False),
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("publisher_key", sa.LargeBinary()),
        sa.Column("state", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("term", "article", name="pk_terms"),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_terms_article", "terms", ["article"])
    op.create_table(
        "verdicts",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("feedback_id", sa.Text(), nullable=False),
        sa.Column("message", sa.LargeBinary(), nullable=False),
        sa.Column("partition", sa.Integer()),
        sa.Column("sent_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("id", name="pk_verdicts"),
    )
    op.create_index("ix_verdicts_article", "verdicts", ["article"])
    op.create_table(
        "leases",
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("account", SERIAL, nullable=False),
        sa.Column("ends", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["accounts.id"], name="fk_leases_account"),
        sa.PrimaryKeyConstraint("article", "queue", name="pk_leases"),
    )
    op.create_table(
        "sessions",
        sa.Column("secret", sa.LargeBinary(), nullable=False),
        sa.Column("account", SERIAL, nullable=False),
        sa.Column("ends", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["accounts.id"], name="fk_sessions_account"),
        sa.PrimaryKeyConstraint("secret", name="pk_sessions"),
    )
    op.create_table(
        "submissions",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("submission_id", sa.Text(), nullable=False),
        sa.Column("fingerprint", sa.LargeBinary(), nullable=False),
        sa.Column("account", SERIAL, nullable=False),
        sa.Column("publisher", sa.Text()),
        sa.Column("publisher_key", sa.LargeBinary()),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("sender", sa.Text()),
        sa.Column("lease_ends", sa.BigInteger()),
        sa.Column("is_sent", sa.Boolean(), nullable=False),
        sa.Column("refused", sa.Text(), nullable=False),
        sa.Column("notices", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["account"], ["accounts.id"], name="fk_submissions_account"),
        sa.PrimaryKeyConstraint("id", name="pk_submissions"),
        sa.UniqueConstraint("submission_id", name="uq_submissions_submission_id"),
    )
    op.create_index("ix_submissions_fingerprint", "submissions", ["fingerprint"])
    op.create_index("ix_submissions_publisher_key_id", "submissions", ["publisher_key", "id"])
    op.create_table(
        "tokens",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("account", SERIAL, nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("revoked_at", sa.BigInteger()),
        sa.ForeignKeyConstraint(["account"], ["accounts.id"], name="fk_tokens_account"),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("sha256", name="uq_tokens_sha256"),
    )
    op.create_index("ix_tokens_account", "tokens", ["account"])
    op.create_table(
        "submitted",
        sa.Column("id", SERIAL, nullable=False),
        sa.Column("submission", SERIAL, nullable=False),
        sa.Column("article", SERIAL, nullable=False),
        sa.Column("partition", sa.Integer(), nullable=False),
        sa.Column("offset", sa.BigInteger(), nullable=False),
        sa.Column("after_outcome", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["submission"], ["submissions.id"], name="fk_submitted_submission"),
        sa.PrimaryKeyConstraint("id", name="pk_submitted"),
    )
    op.create_index("ix_submitted_article", "submitted", ["article"])
    op.create_index("ix_submitted_submission", "submitted", ["submission"])
    op.bulk_insert(status, [{"ledger_id": uuid.uuid4().hex, "phase": "empty", "settled_up_to": 0}])
