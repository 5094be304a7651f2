"""The transitions of canary rollouts."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "canary_transitions",
        sa.Column("key", sa.Integer(), nullable=False),
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("rollout", sa.Text(), nullable=False),
        sa.Column("at", sa.DateTime(), nullable=False),
        sa.Column("transition", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("canary_transitions_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("canary_transitions_pk")),
        sa.UniqueConstraint("project", "id", name=op.f("canary_transitions_project_id_uq")),
    )
    op.create_index("canary_transitions_by_time", "canary_transitions", ["project", "at"], unique=False)
