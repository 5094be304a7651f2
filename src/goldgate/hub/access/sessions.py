"""Browser sessions and sign-in links. Both live in the database, so every replica honours them."""

import secrets
from datetime import UTC, datetime, timedelta

from msgspec.structs import replace
from sqlalchemy import Connection, delete, insert, select

from goldgate.hub.access.tokens import find_token, holder_of, secret_hash
from goldgate.hub.access.visitor import OPERATOR, Visitor
from goldgate.hub.database import Database
from goldgate.hub.tables.access import sessions, sign_in_links, tokens

SESSION_COOKIE = "goldgate_session"
SESSION_LIFE = timedelta(days=7)
LINK_LIFE = timedelta(hours=1)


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
    with database.reading() as connection:
        token = connection.execute(query).first()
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
