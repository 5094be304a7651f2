"""Each run's target, branch and folder. Runs that are already stored have none."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name in ("target", "branch", "folder"):
        op.add_column("runs", sa.Column(name, sa.Text(), nullable=False, server_default=""))
    op.drop_index("runs_by_suite", "runs")
    columns = ["project", "gateable", "suite", "on_model", "target", "evidence_time", "finished", "branch"]
    op.create_index("runs_by_suite", "runs", columns)
    op.create_index("runs_by_branch", "runs", ["project", "gateable", "branch", "evidence_time"])
