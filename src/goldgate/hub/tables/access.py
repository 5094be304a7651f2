"""Credentials. Only their hashes are stored."""

from sqlalchemy import Column, ForeignKey, Table, Text

from goldgate.hub.tables.columns import AnyText, Moment, metadata, project_column

tokens = Table(
    "tokens",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("hash", Text, nullable=False, unique=True),
    # With no project, a token holds its role in all of them.
    project_column(nullable=True),
    Column("role", Text, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("created_at", Moment, nullable=False),
    Column("revoked_at", Moment),
)

sessions = Table(
    "sessions",
    metadata,
    Column("hash", Text, primary_key=True),
    # With no token, the session came from a sign-in link and is the operator's.
    Column("token", AnyText, ForeignKey("tokens.id", ondelete="CASCADE")),
    Column("expires_at", Moment, nullable=False),
)

sign_in_links = Table(
    "sign_in_links",
    metadata,
    Column("hash", Text, primary_key=True),
    Column("expires_at", Moment, nullable=False),
)
