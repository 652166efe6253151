"""Alembic runs this with the connection that `Database` gives it, which holds the write lock."""

from alembic import context

from grantline.ledger.store.tables import metadata

context.configure(context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
