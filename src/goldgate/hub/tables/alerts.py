"""Alerts, and the messages about them that are waiting to be sent."""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from goldgate.hub.tables.columns import AnyText, Moment, metadata, project_column

alerts = Table(
    "alerts",
    metadata,
    Column("id", Text, primary_key=True),
    project_column(),
    Column("suite", AnyText, nullable=False),
    Column("kind", Text, nullable=False),
    Column("text", AnyText, nullable=False),
    Column("run_id", AnyText, nullable=False),
    Column("raised_at", Moment, nullable=False),
    Column("resolved_at", Moment),
    Index("alerts_by_state", "project", "resolved_at"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("alert", Text, ForeignKey("alerts.id", ondelete="CASCADE"), primary_key=True),
    Column("event", Text, primary_key=True),
    # "slack" or "webhook". The address is a secret, and stays in the environment.
    Column("channel", Text, primary_key=True),
    Column("attempts", Integer, nullable=False),
    # None once delivered or given up.
    Column("due_at", Moment),
    Column("delivered_at", Moment),
    Index("deliveries_due", "due_at"),
)
