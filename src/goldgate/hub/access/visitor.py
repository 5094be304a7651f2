"""Who is asking, and what they may do."""

from typing import get_args

from msgspec import Struct

from goldgate.hub.errors import ForbiddenError, UnauthenticatedError
from goldgate.records.hub import Role

_RANK = {role: rank for rank, role in enumerate(get_args(Role))}


class Visitor(Struct, frozen=True, kw_only=True):
    """The default is anonymous."""

    name: str = "anonymous"
    """For records of who did what: the token's name and id. Never a secret."""
    role: Role | None = None
    project: str | None = None
    """With a role and no project, the role holds in every project."""
    csrf_token: str | None = None
    """For a browser's session. Every form sends it back in a field named `csrf`."""

    @property
    def signed_in(self) -> bool:
        return self.role is not None

    def may(self, role: Role, project: str | None) -> bool:
        """With no project: whether the role is held over the whole hub."""
        return self.role is not None and _RANK[self.role] >= _RANK[role] and self.project in (None, project)

    def require(self, role: Role, project: str | None) -> None:
        """Never looks the project up, so an unknown and a private one are refused alike."""
        if not self.signed_in:
            raise UnauthenticatedError("This needs a token: send the header `Authorization: Bearer TOKEN`.")
        if not self.may("read", project):
            raise ForbiddenError(f'This token is only for the project "{self.project}".')
        if not self.may(role, project):
            raise ForbiddenError(f"This needs the role {role}, and the token has {self.role}.")


OPERATOR = Visitor(name="operator", role="admin")
"""Whoever holds the database: the command line, and the browser that follows a sign-in link."""
