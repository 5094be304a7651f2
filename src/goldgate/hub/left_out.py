"""What a hub could not read of the folder that it shows. A damaged file may be the run that matters."""

from collections.abc import Sequence
from typing import NamedTuple

from goldgate.hub.access.visitor import Visitor
from goldgate.phrasing import counted

_MOST_SHOWN = 10


class Omission(NamedTuple):
    text: str
    details: Sequence[str]


class LeftOut:
    def __init__(self) -> None:
        self.problems: Sequence[str] = ()
        """Replaced whole by the folder's watch, so requests read it without a lock."""

    def seen_by(self, visitor: Visitor) -> Omission | None:
        """A problem quotes a file that may be of any project, so only a reader of them all is shown it."""
        if not (problems := self.problems):
            return None
        found = counted(len(problems), "problem")
        text = f"The hub found {found} in its folder's files, and left out what it could not read."
        return Omission(text, problems[:_MOST_SHOWN] if visitor.may("read", None) else ())
