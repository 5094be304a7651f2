"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "projects",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("show_answers", sa.Boolean(), nullable=False),
        sa.Column("policy", sa.Text(), nullable=True),
        sa.Column("changes", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("projects_pk")),
    )
    op.create_table(
        "sign_in_links",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("sign_in_links_pk")),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("suite", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("raised_at", sa.DateTime(), nullable=False),
        sa.Column("resolved_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("alerts_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("alerts_pk")),
    )
    op.create_index("alerts_by_state", "alerts", ["project", "resolved_at"], unique=False)
    op.create_table(
        "failures",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=True),
        sa.Column("entry", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("failures_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("failures_pk")),
    )
    op.create_table(
        "gate_checks",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("asked_at", sa.DateTime(), nullable=False),
        sa.Column("asked_by", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=True),
        sa.Column("strict", sa.Boolean(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("could_block", sa.Boolean(), nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("gate_checks_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("gate_checks_pk")),
    )
    op.create_index(
        "gate_checks_by_time", "gate_checks", ["project", "asked_at", "decision", "could_block"], unique=False
    )
    op.create_table(
        "promotions",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("suite", sa.Text(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("score", sa.Float(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=True),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("target", sa.Text(), nullable=False),
        sa.Column("promoted_at", sa.DateTime(), nullable=False),
        sa.Column("recorded_at", sa.DateTime(), nullable=False),
        sa.Column("recorded_by", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("baseline", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("promotions_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("promotions_pk")),
    )
    op.create_index("promotions_in_force", "promotions", ["project", "current", "suite"], unique=False)
    op.create_table(
        "runs",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("suite", sa.Text(), nullable=False),
        sa.Column("revision", sa.Text(), nullable=True),
        sa.Column("gateable", sa.Boolean(), nullable=False),
        sa.Column("on_model", sa.Boolean(), nullable=False),
        sa.Column("evidence_time", sa.DateTime(), nullable=False),
        sa.Column("planned", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.DateTime(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("result_count", sa.Integer(), nullable=False),
        sa.Column("cases_seen", sa.Integer(), nullable=False),
        sa.Column("weight_seen", sa.Float(), nullable=False),
        sa.Column("checksum", sa.Text(), nullable=False),
        sa.Column("totalled", sa.Boolean(), nullable=False),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("scored", sa.Integer(), nullable=True),
        sa.Column("passed", sa.Integer(), nullable=True),
        sa.Column("errors", sa.Integer(), nullable=True),
        sa.Column("cost_usd", sa.Float(), nullable=True),
        sa.Column("calls", sa.Integer(), nullable=True),
        sa.Column("unpriced_calls", sa.Integer(), nullable=True),
        sa.Column("footer", sa.Text(), nullable=True),
        sa.Column("header", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("runs_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("runs_pk")),
        sa.UniqueConstraint("project", "id", name=op.f("runs_project_id_uq")),
    )
    op.create_index(
        "runs_by_revision",
        "runs",
        ["project", "revision", "gateable", "suite", "on_model", "evidence_time"],
        unique=False,
    )
    op.create_index(
        "runs_by_suite",
        "runs",
        ["project", "gateable", "suite", "on_model", "evidence_time", "finished"],
        unique=False,
    )
    op.create_index(
        "runs_by_time",
        "runs",
        ["project", "evidence_time", "result_count", "cost_usd", "calls", "unpriced_calls"],
        unique=False,
    )
    op.create_index("runs_to_total", "runs", ["project", "totalled", "evidence_time"], unique=False)
    op.create_table(
        "tokens",
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("project", sa.Text(), nullable=True),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("revoked_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("tokens_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pk")),
        sa.UniqueConstraint("hash", name=op.f("tokens_hash_uq")),
    )
    op.create_table(
        "assessments",
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("inputs_hash", sa.Text(), nullable=False),
        sa.Column("assessment", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run"], ["runs.key"], name=op.f("assessments_run_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run", name=op.f("assessments_pk")),
    )
    op.create_table(
        "deliveries",
        sa.Column("alert", sa.Text(), nullable=False),
        sa.Column("event", sa.Text(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("delivered_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["alert"], ["alerts.id"], name=op.f("deliveries_alert_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("alert", "event", "channel", name=op.f("deliveries_pk")),
    )
    op.create_index("deliveries_due", "deliveries", ["due_at"], unique=False)
    op.create_table(
        "results",
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
        sa.Column("case_key", sa.BigInteger(), nullable=False),
        sa.Column("repeat", sa.Integer(), nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("weight", sa.Float(), nullable=False),
        sa.Column("score", sa.Float(), nullable=True),
        sa.Column("digest", sa.BigInteger(), nullable=False),
        sa.Column("record", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["run"], ["runs.key"], name=op.f("results_run_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("run", "arrival", name=op.f("results_pk")),
        sa.UniqueConstraint(
            "run", "case_key", "repeat", "generation", name=op.f("results_run_case_key_repeat_generation_uq")
        ),
    )
    op.create_table(
        "sessions",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=True),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(["token"], ["tokens.id"], name=op.f("sessions_token_fk"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("hash", name=op.f("sessions_pk")),
    )
