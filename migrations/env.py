"""Alembic's entry point. `midrib.server.store.migrate` opens the connection and the transaction."""

from alembic import context

from midrib.server.store.database import BaseTable

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=BaseTable.metadata,
    render_as_batch=True,
)
context.run_migrations()
