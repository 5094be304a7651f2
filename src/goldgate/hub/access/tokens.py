"""API tokens. Each is 256 random bits, so a plain hash is enough to keep it."""

import secrets
from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from msgspec import Struct
from sqlalchemy import Row, insert, select, update

from goldgate.hub.access.visitor import Visitor
from goldgate.hub.database import Database
from goldgate.hub.projects import ensure_project
from goldgate.hub.refusals import NotFoundError
from goldgate.hub.tables.access import tokens
from goldgate.phrasing import printable
from goldgate.records.hub import Role


class TokenView(Struct, frozen=True):
    id: str
    project: str | None
    role: Role
    name: str
    created_at: datetime
    revoked_at: datetime | None


def secret_hash(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()


def create_token(database: Database, project: str | None, role: Role, name: str = "") -> str:
    """Creates the project too. With no project, the token is for all of them."""
    token_id = secrets.token_hex(6)
    token = f"gg_{token_id}_{secrets.token_hex(32)}"
    row = {"id": token_id, "hash": secret_hash(token), "project": project, "role": role}
    with database.writing() as connection:
        if project is not None:
            ensure_project(database, connection, project)
        connection.execute(insert(tokens).values(name=printable(name), created_at=datetime.now(UTC), **row))
    return token


def find_token(database: Database, token: str) -> Row[Any] | None:
    query = select(tokens).where(tokens.c.hash == secret_hash(token), tokens.c.revoked_at.is_(None))
    with database.reading() as connection:
        return connection.execute(query).first()


def holder_of(token: Row[Any], csrf_token: str | None = None) -> Visitor:
    name = f"{token.name} (token {token.id})" if token.name else f"token {token.id}"
    return Visitor(name=name, role=token.role, project=token.project, csrf_token=csrf_token)


def list_tokens(database: Database) -> list[TokenView]:
    query = select(*(tokens.c[name] for name in TokenView.__struct_fields__)).order_by(tokens.c.created_at)
    with database.reading() as connection:
        return [TokenView(*row) for row in connection.execute(query)]


def revoke_token(database: Database, id_or_token: str) -> str:
    """Ends the browser sessions made from it as well. Returns its id."""
    named = (tokens.c.id == printable(id_or_token)) | (tokens.c.hash == secret_hash(id_or_token))
    with database.writing() as connection:
        token_id: str | None = connection.scalar(select(tokens.c.id).where(named))
        if token_id is None:
            raise NotFoundError("No token has that id. `goldgate token list` shows the ids.")
        live = update(tokens).where(named, tokens.c.revoked_at.is_(None))
        connection.execute(live.values(revoked_at=datetime.now(UTC)))
    return token_id
