"""Shadow replays."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "replays",
        sa.Column("project", sa.Text(), nullable=False),
        sa.Column("id", sa.Text(), nullable=False),
        sa.Column("suite", sa.Text(), nullable=False),
        sa.Column("replayed_at", sa.DateTime(), nullable=False),
        sa.Column("reported", sa.Text(), nullable=False),
        sa.Column("recount", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project"], ["projects.name"], name=op.f("replays_project_fk"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project", "id", name=op.f("replays_pk")),
    )
    op.create_index("replays_by_time", "replays", ["project", "replayed_at"], unique=False)
