"""Copies every table to a file and back. The file restores into SQLite or PostgreSQL alike.

It is gzipped JSON Lines: a heading, then for each table its columns and its rows, then an end mark.
Tables are read by reflection, so a new one needs no code here.
"""

import gzip
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, MetaData, Table, func, insert, select
from sqlalchemy.exc import IntegrityError

from goldgate.atomic import write_atomically
from goldgate.errors import InputError
from goldgate.hub.db.database import Database, sqlite_file
from goldgate.hub.db.migrations import migrate, schema_revision
from goldgate.hub.db.tables import metadata
from goldgate.limits import MIB
from goldgate.versioned import check_format

BACKUP_SCHEMA = "goldgate.backup/v1"
_ROWS_AT_ONCE = 500
_BYTES_AT_ONCE = 4 * MIB
_GZIP_WINDOW = 31


class _Heading(Struct):
    schema: str
    revision: str
    made_at: datetime


class _TableStart(Struct, tag="table"):
    name: str
    columns: list[str]


class _End(Struct, tag="end"):
    rows: dict[str, int]


def back_up(database: Database, path: Path) -> dict[str, int]:
    """One consistent state, taken while the hub runs. Returns the rows of each table."""
    if (own := sqlite_file(database.location)) and path.exists() and path.samefile(own):
        raise InputError(f"{path}: is the database itself. Name another file for the backup.")
    counts: Counter[str] = Counter()

    def compressed(connection: Connection) -> Iterator[bytes]:
        packer = zlib.compressobj(3, wbits=_GZIP_WINDOW)
        for line in _lines(connection, counts):
            yield packer.compress(msgspec.json.encode(line) + b"\n")
        yield packer.flush()

    with database.snapshot() as connection:
        write_atomically(path, compressed(connection))
    path.chmod(0o600)  # It holds prompts and answers.
    return dict(counts)


def restore(database: Database, path: Path) -> dict[str, int]:
    """Into a database that holds no rows, wholly or not at all. A backup of an older schema is migrated."""
    try:
        with gzip.open(path) as file, database.writing() as connection:
            heading = msgspec.json.decode(file.readline(), type=_Heading)
            check_format(f"{path}:", heading.schema, BACKUP_SCHEMA)
            _drop_empty_schema(database, connection)
            migrate(connection, heading.revision)
            counts = _load(connection, file)
            migrate(connection)
            return counts
    except FileNotFoundError as error:
        raise InputError(f"{path}: there is no such file.") from error
    except (OSError, EOFError, zlib.error, ValueError, KeyError, IntegrityError) as error:
        fault = getattr(error, "orig", error)
        raise InputError(
            f"{path}: is not a whole goldgate backup ({fault}). Nothing was restored."
        ) from error


def _tables(connection: Connection) -> list[Table]:
    """The hub's own, each after those it refers to."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in metadata.tables)
    return found.sorted_tables


def _lines(connection: Connection, counts: Counter[str]) -> Iterator[Any]:
    yield _Heading(BACKUP_SCHEMA, schema_revision(connection) or "", datetime.now(UTC))
    for table in _tables(connection):
        yield _TableStart(str(table.name), [str(column.name) for column in table.columns])
        for row in connection.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)):
            counts[str(table.name)] += 1
            yield tuple(row)
    yield _End(dict(counts))


def _drop_empty_schema(database: Database, connection: Connection) -> None:
    if schema_revision(connection) is None:
        return
    for table in reversed(_tables(connection)):
        if connection.execute(select(table).limit(1)).first():
            raise InputError(f"{database} already holds data. Restore into a new database, with --database.")
        table.drop(connection)
    connection.exec_driver_sql("DROP TABLE alembic_version")


def _load(connection: Connection, lines: Iterator[bytes]) -> dict[str, int]:
    tables = {str(table.name): table for table in _tables(connection)}
    counts: Counter[str] = Counter()
    start, rows, size = _TableStart("", []), list[bytes](), 0
    for line in lines:
        is_row = line.startswith(b"[")
        if is_row:
            rows.append(line)
            size += len(line)
        if rows and (not is_row or size >= _BYTES_AT_ONCE):
            _insert(connection, tables[start.name], start.columns, rows)
            counts[start.name] += len(rows)
            rows, size = [], 0
        if not is_row:
            mark = msgspec.json.decode(line, type=_TableStart | _End)
            if isinstance(mark, _TableStart):
                start = mark
            elif mark.rows == counts and next(lines, None) is None:  # Reading to the end checks the CRC.
                _resume_sequences(connection, list(tables.values()))
                return dict(counts)
    raise EOFError("rows are missing")


def _insert(connection: Connection, table: Table, names: list[str], rows: list[bytes]) -> None:
    shape = msgspec.defstruct(
        "Row",
        [(f"c{n}", table.c[name].type.python_type | None) for n, name in enumerate(names)],
        array_like=True,
    )
    decode = msgspec.json.Decoder(shape).decode
    values = [dict(zip(names, msgspec.structs.astuple(decode(row)), strict=True)) for row in rows]
    connection.execute(insert(table), values)


def _resume_sequences(connection: Connection, tables: list[Table]) -> None:
    """PostgreSQL would otherwise number new rows from 1 again."""
    for table in tables if connection.dialect.name == "postgresql" else ():
        if (column := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(str(table.name), str(column.name))
            connection.execute(select(func.setval(sequence, func.max(column))))
