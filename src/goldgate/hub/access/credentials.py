"""API tokens, browser sessions and sign-in links. All live in the database, so every replica honours them.

Each secret is 256 random bits, so a plain hash is enough to keep it.
"""

import secrets
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection, Row, delete, insert, select, update

from goldgate.hub.access.visitor import OPERATOR, Visitor
from goldgate.hub.db.database import Database
from goldgate.hub.db.tables import sessions, sign_in_links, tokens
from goldgate.hub.errors import NotFoundError
from goldgate.hub.projects import ensure_project
from goldgate.phrasing import printable
from goldgate.records.hub import Role

SESSION_COOKIE = "goldgate_session"
SESSION_LIFE = timedelta(days=7)
LINK_LIFE = timedelta(hours=1)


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
    return database.first(query)


def holder_of(token: Row[Any], csrf_token: str | None = None) -> Visitor:
    name = f"{token.name} (token {token.id})" if token.name else f"token {token.id}"
    return Visitor(name=name, role=token.role, project=token.project, csrf_token=csrf_token)


def list_tokens(database: Database) -> list[TokenView]:
    return database.records(TokenView, select(tokens).order_by(tokens.c.created_at))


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


def create_sign_in_link(database: Database) -> str:
    """A path on the hub that signs one browser in as the operator."""
    code, now = secrets.token_urlsafe(32), datetime.now(UTC)
    with database.writing() as connection:
        connection.execute(delete(sign_in_links).where(sign_in_links.c.expires_at < now))
        connection.execute(insert(sign_in_links).values(hash=secret_hash(code), expires_at=now + LINK_LIFE))
    return f"/sign-in?code={code}"


def sign_in_with_link(database: Database, code: str) -> str | None:
    """The new session's secret, or None for a link that is unknown, used or expired."""
    live = (sign_in_links.c.hash == secret_hash(code), sign_in_links.c.expires_at > datetime.now(UTC))
    with database.writing() as connection:
        return (
            _start(connection, None)
            if connection.execute(delete(sign_in_links).where(*live)).rowcount
            else None
        )


def sign_in_with_token(database: Database, token: str) -> str | None:
    """The secret of a session with the token's rights, or None."""
    found = find_token(database, token.strip())
    if found is None:
        return None
    with database.writing() as connection:
        return _start(connection, found.id)


def sign_out(database: Database, secret: str) -> None:
    with database.writing() as connection:
        connection.execute(delete(sessions).where(sessions.c.hash == secret_hash(secret)))


def session_visitor(database: Database, secret: str) -> Visitor | None:
    live = (sessions.c.hash == secret_hash(secret), sessions.c.expires_at > datetime.now(UTC))
    query = select(tokens).select_from(sessions.outerjoin(tokens)).where(*live, tokens.c.revoked_at.is_(None))
    token = database.first(query)
    if token is None:
        return None
    csrf_token = secret_hash(f"csrf:{secret}")
    return replace(OPERATOR, csrf_token=csrf_token) if token.id is None else holder_of(token, csrf_token)


def _start(connection: Connection, token_id: str | None) -> str:
    secret, now = secrets.token_urlsafe(32), datetime.now(UTC)
    connection.execute(delete(sessions).where(sessions.c.expires_at < now))
    row = {"hash": secret_hash(secret), "token": token_id, "expires_at": now + SESSION_LIFE}
    connection.execute(insert(sessions), row)
    return secret
