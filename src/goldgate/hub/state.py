"""A running hub: its database, its settings, and what it knows of the folder that it shows."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec import Struct, field

from goldgate.config import Config
from goldgate.hub.access.visitor import Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.settings import HubSettings
from goldgate.phrasing import counted

_PROBLEMS_SHOWN = 10


class Omission(NamedTuple):
    text: str
    details: Sequence[str]


class LeftOut:
    """What a hub could not read of the folder that it shows. A damaged file may be the run that matters."""

    def __init__(self) -> None:
        self.problems: Sequence[str] = ()
        """Replaced whole by the folder's watch, so requests read it without a lock."""

    def seen_by(self, visitor: Visitor) -> Omission | None:
        """A problem quotes a file that may be of any project, so only a reader of them all is shown it."""
        if not (problems := self.problems):
            return None
        found = counted(len(problems), "problem")
        text = f"The hub found {found} in its folder's files, and left out what it could not read."
        return Omission(text, problems[:_PROBLEMS_SHOWN] if visitor.may("read", None) else ())


class ShownFolder:
    """The folder that a hub shows, whose files may have changed since its runs. Its watch fills this in."""

    def __init__(self) -> None:
        self.configs: Mapping[str, Config] = {}
        """For each project that has runs there."""
        self.refused: Mapping[str, datetime] = {}
        """When each run began whose file could not be taken in."""


class Hub(Struct, frozen=True):
    """A running hub."""

    database: Database
    settings: HubSettings = HubSettings()
    left_out: LeftOut = field(default_factory=LeftOut)
    folder: ShownFolder = field(default_factory=ShownFolder)
    unreviewed: set[str] | None = None
    """In a `ChangeBatch`, the projects whose alerts wait for its review."""
