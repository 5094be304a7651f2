"""Judges' verdicts, people's labels and calibrations."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def _owner(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [target], name=op.f(f"{table}_{column}_fk"), ondelete="CASCADE")


def upgrade() -> None:
    op.create_table(
        "run_judges",
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("judge", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("rubric_hash", sa.Text(), nullable=False),
        sa.Column("rubric", sa.Text(), nullable=False),
        _owner("run_judges", "run", "runs.key"),
        sa.PrimaryKeyConstraint("run", "judge", name=op.f("run_judges_pk")),
    )
    op.create_table(
        "verdicts",
        sa.Column("run", sa.Integer(), nullable=False),
        sa.Column("judge", sa.Text(), nullable=False),
        sa.Column("prompt_hash", sa.Text(), nullable=False),
        sa.Column("answer_hash", sa.Text(), nullable=False),
        sa.Column("arrival", sa.Integer(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=True),
        _owner("verdicts", "run", "runs.key"),
        sa.PrimaryKeyConstraint("run", "judge", "prompt_hash", "answer_hash", name=op.f("verdicts_pk")),
    )
    op.create_index("verdicts_by_answer", "verdicts", ["prompt_hash", "answer_hash"])
    op.create_table(
        "labels",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("prompt_hash", sa.Text(), nullable=False),
        sa.Column("answer_hash", sa.Text(), nullable=False),
        sa.Column("giver", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("labelled_at", sa.DateTime(), nullable=False),
        sa.Column("recorded_by", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        _owner("labels", "project", "projects.name"),
        sa.PrimaryKeyConstraint("project", "prompt_hash", "answer_hash", "giver", name=op.f("labels_pk")),
    )
    op.create_index("labels_by_source", "labels", ["project", "source"])
    op.create_table(
        "calibrations",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("judge", sa.Text(), nullable=False),
        sa.Column("origin", sa.Text(), nullable=False),
        sa.Column("calibration", sa.Text(), nullable=False),
        _owner("calibrations", "project", "projects.name"),
        sa.PrimaryKeyConstraint("project", "judge", "origin", name=op.f("calibrations_pk")),
    )
