"""Connections and transactions, on SQLite or PostgreSQL."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from sqlalchemy import URL, Connection, Engine, Executable, Row, Table, create_engine, event, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from goldgate.errors import InconclusiveError, InputError
from goldgate.redaction import register_secret

Shape = TypeVar("Shape", bound=Struct)

_BUSY_SECONDS = 30
_ROWS_A_STATEMENT = 100


class Database:
    """Use `open_database`, which also brings the schema up to date."""

    def __init__(self, location: str) -> None:
        self.url = _url(location)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(self.url) if self.is_sqlite else _postgres_engine(self.url)
        # SQLite's waiting writers poll. Within one process a lock hands over at once instead.
        self._writer = threading.Lock() if self.is_sqlite else nullcontext()

    @property
    def location(self) -> str:
        """May hold a password; `str(database)` is the form to show."""
        return self.url.render_as_string(hide_password=False)

    def __str__(self) -> str:
        return self.url.set(query={}).render_as_string()

    def reading(self) -> Connection:
        """For `with`. Each statement sees the latest commit."""
        return self.engine.connect()

    def rows(self, query: Executable) -> Sequence[Any]:
        with self.reading() as connection:
            return connection.execute(query).all()

    def first(self, query: Executable) -> Row[Any] | None:
        return next(iter(self.rows(query)), None)

    def scalars(self, query: Executable) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def scalar(self, query: Executable) -> Any:
        """None where there is no row."""
        return next(iter(self.scalars(query)), None)

    def records(self, shape: type[Shape], query: Executable) -> list[Shape]:
        """Each row as a `shape`, from the columns that have its fields' names."""
        names = shape.__struct_fields__
        return [shape(**{name: row._mapping[name] for name in names}) for row in self.rows(query)]

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction, on disk when the block ends. Keep it short, and open no other inside it."""
        with self._writer, self.engine.begin() as connection:
            if self.is_sqlite:
                # Taking the lock later, on the first write, would fail at once instead of waiting.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every statement sees the same state, and writers are not held up."""
        with self.engine.connect() as connection:
            start = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(start)
            yield connection

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An insert that has `on_conflict_do_nothing` and `on_conflict_do_update`."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    def upsert(self, table: Table, **row: Any) -> Executable:
        """Inserts the row, or replaces the one with its primary key."""
        values = {name: value for name, value in row.items() if name not in table.primary_key.columns}
        return (
            self.insert(table)
            .values(row)
            .on_conflict_do_update(index_elements=table.primary_key, set_=values)
        )

    def close(self) -> None:
        self.engine.dispose()


def sqlite_file(location: str) -> Path | None:
    url = _url(location)
    return Path(url.database or "") if url.get_backend_name() == "sqlite" else None


def open_database(location: str) -> Database:
    """`location` is a SQLite file's path, or a sqlite:// or postgresql:// URL."""
    from goldgate.hub.db.migrations import migrate

    database = Database(location)
    with explained(database), database.writing() as connection:
        migrate(connection)
    return database


def insert_many(connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
    """Plain values in the order of the table's columns. Several times quicker than a statement a row."""
    into = f"{table.name} ({', '.join(column.name for column in table.columns)})"
    if connection.dialect.name == "postgresql":
        cursor: Any = connection.connection.cursor()
        try:
            with cursor, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        except connection.dialect.loaded_dbapi.OperationalError as error:
            raise OperationalError("COPY", None, error) from error
        return
    one_row = f"({', '.join('?' * len(table.columns))})"
    for first in range(0, len(rows), _ROWS_A_STATEMENT):
        some = rows[first : first + _ROWS_A_STATEMENT]
        statement = f"INSERT INTO {into} VALUES {', '.join([one_row] * len(some))}"
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(some)))


@contextmanager
def explained(database: Database) -> Iterator[None]:
    """Turns a driver's error into a message for the command line."""
    try:
        yield
    except DBAPIError as error:
        reason = str(error.orig).strip().partition("\n")[0]
        raise InconclusiveError(f"The database {database} cannot be used: {reason}") from error


def _url(location: str) -> URL:
    forms = "Give a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME."
    try:
        url = make_url(location) if "://" in location else URL.create("sqlite", database=location)
    except (ArgumentError, ValueError):
        raise InputError(f"The database URL cannot be read. {forms}") from None
    if url.password:
        register_secret(url.password, "database password")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise InputError(f"The hub needs a SQLite file or PostgreSQL. {forms}")
    return URL.create("sqlite", database=str(Path(url.database or "").absolute()))


def _sqlite_engine(url: URL) -> Engine:
    path = Path(url.database or "")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # It will hold prompts and answers.
    except OSError as error:
        raise InputError(f"{path}: cannot be created: {error.strerror}.") from error
    # With no isolation level the driver begins nothing by itself; `writing` and `snapshot` do.
    options = {"timeout": _BUSY_SECONDS, "isolation_level": None}
    engine = create_engine(url, connect_args=options, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    deadline = time.monotonic() + _BUSY_SECONDS
    # Two processes that switch a new file to WAL at once are refused without the usual wait.
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")


def _postgres_engine(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            # A plan made while a table was nearly empty would go on scanning it once it is large.
            connect_args={"connect_timeout": 10, "prepare_threshold": None, "client_encoding": "utf8"},
            pool_pre_ping=True,
            hide_parameters=True,
        )
    except ImportError as error:
        raise InputError("PostgreSQL needs its driver: pip install 'goldgate[postgres]'.") from error
