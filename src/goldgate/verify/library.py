"""`goldgate verify PATCH`, for programs."""

from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from goldgate.config import load_config
from goldgate.verify.examination import RatedJudge, examine
from goldgate.verify.repository import change_from_patch
from goldgate.verify.settings import current_plan


class Verification(dict[str, Any]):
    """The JSON report of `goldgate verify`. Like an Evaluation, it is true only for a pass."""

    def __bool__(self) -> bool:
        return bool(self["decision"] == "pass")


def verify_patch(
    patch: str | bytes,
    *,
    judge: str | None = None,
    no_judge: bool = False,
    root: str | PathLike[str] | None = None,
) -> Verification:
    """Examines a unified diff under the project's [verify] settings. Raises InputError if it is none."""
    config = load_config(None if root is None else Path(root))
    plan = current_plan(config)
    change = change_from_patch(patch.encode() if isinstance(patch, str) else patch, "verify_patch()")
    name = None if no_judge else judge or plan.settings.judge
    report = examine(change, plan, RatedJudge.named(name, config) if name else None).report
    return Verification(msgspec.json.decode(msgspec.json.encode(report)))
