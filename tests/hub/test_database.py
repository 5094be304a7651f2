import gzip
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import select

from goldgate.errors import InputError
from goldgate.hub.db.backup import back_up, restore
from goldgate.hub.db.database import Database, open_database
from goldgate.hub.db.tables import metadata
from goldgate.hub.retention import prune
from tests.support.hub import Api, hub_in_process


def contents(database):
    with database.reading() as connection:
        return {
            name: sorted(map(repr, connection.execute(select(table))))
            for name, table in metadata.tables.items()
        }


@pytest.fixture(scope="module")
def backed_up(new_database, tmp_path_factory):
    path = tmp_path_factory.mktemp("backup") / "hub.jsonl.gz"
    with hub_in_process(new_database()) as hub:
        shop = hub.api("shop")
        shop.ok("POST", "promotions", {"run_id": shop.record("sup\0port", [1, 1])["id"]})
        shop.record("sup\0port", [1, {"score": 1 / 3, "answer": "Größe\0返品"}])
        shop.ok("GET", "gate", revision="r")
        back_up(hub.database, path)
        return path, contents(hub.database), shop.token


def test_the_migrations_build_exactly_the_defined_tables(hub):
    with hub.database.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_replicas_may_start_at_once_on_an_empty_database(new_database, project):
    arguments = ["token", "create", "--role", "read", "--database", new_database()]
    with ThreadPoolExecutor(3) as pool:
        finished = list(pool.map(lambda _: project.run(*arguments), range(3)))
    assert [(each.code, each.err) for each in finished] == [(0, "")] * 3


def test_a_database_from_a_newer_goldgate_is_refused(new_database):
    location = new_database()
    with closing(open_database(location)) as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer goldgate"):
        open_database(location)


@pytest.mark.parametrize("location", ["mysql://127.0.0.1/x", "sqlite://", ":memory:", "://"])
def test_an_unusable_database_url_says_what_to_give(location):
    with pytest.raises(InputError, match="postgresql://USER@HOST/NAME"):
        open_database(location)


def test_a_write_waits_for_another_process_that_holds_the_sqlite_lock(tmp_path):
    with hub_in_process(tmp_path / "hub.db") as hub:
        shop = hub.api("shop")
        with closing(sqlite3.connect(tmp_path / "hub.db", check_same_thread=False)) as other:
            other.execute("UPDATE projects SET public = 1")
            threading.Timer(1, other.commit).start()
            assert shop.record("support", [1])["score"] == 1
        assert shop.ok("GET", "")["public"] is True


@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
def test_a_backup_restores_into_either_database(backed_up, into, postgres, tmp_path):
    path, before, token = backed_up
    location = postgres.new_database() if into == "postgresql" else tmp_path / "hub.db"
    with hub_in_process(location) as hub:
        restore(hub.database, path)
        assert contents(hub.database) == before
        shop = Api(hub.http, "shop", token)
        assert shop.ok("GET", "gate", revision="r")["decision"] == "fail"
        shop.ok("POST", "promotions", {"run_id": shop.record("new", [1])["id"]})
        with pytest.raises(InputError, match="already holds data"):
            restore(hub.database, path)
        assert len(shop.ok("GET", "runs")) == 3


def test_a_backup_cannot_overwrite_its_own_database(tmp_path):
    with (
        closing(open_database(str(tmp_path / "hub.db"))) as database,
        pytest.raises(InputError, match="itself"),
    ):
        back_up(database, tmp_path / "hub.db")


def test_a_damaged_backup_restores_nothing(backed_up, new_database, tmp_path):
    whole = backed_up[0].read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    row = next(n for n, line in enumerate(lines) if b"0.333" in line)
    short = [gzip.compress(b"".join(kept)) for kept in (lines[:-1], lines[:row] + lines[row + 1 :])]
    with closing(Database(new_database())) as database:
        for damaged in (whole[: len(whole) // 2], whole[:-4], b"not a backup", b"", *short):
            (tmp_path / "damaged").write_bytes(damaged)
            with pytest.raises(InputError, match="Nothing was restored"):
                restore(database, tmp_path / "damaged")
        assert restore(database, backed_up[0])["results"] == 4


def test_retention_never_drops_a_baseline_or_what_is_cited(new_database):
    now = datetime.now(UTC)
    with hub_in_process(new_database()) as hub:
        shop = hub.api("shop")
        for days, name in enumerate(["newest", "plain", "cited", "baseline", "earlier-baseline"], start=100):
            shop.record("support", [1, 1], id=name, started_at=(now - timedelta(days=days)).isoformat())
        for name in ("earlier-baseline", "baseline"):
            shop.ok("POST", "promotions", {"run_id": name})
            shop.ok("GET", "gate", revision="r")
        shop.ok(
            "POST",
            "failures",
            {"id": "f", "date": "2026-01-01", "status": "open", "account": "x", "run_id": "cited"},
        )
        assert prune(hub.database, now - timedelta(days=200)).runs == 0
        tomorrow = now + timedelta(days=1)
        planned = prune(hub.database, tomorrow, dry_run=True)
        assert planned == prune(hub.database, tomorrow)
        assert (planned.runs, planned.results, planned.gate_checks) == (1, 2, 1)
        assert [run["id"] for run in shop.ok("GET", "runs")] == [
            "newest",
            "cited",
            "baseline",
            "earlier-baseline",
        ]
        assert (len(contents(hub.database)["results"]), len(shop.ok("GET", "promotions"))) == (8, 2)


def test_retention_never_lets_an_earlier_run_answer_the_gate(new_database):
    now = datetime.now(UTC)
    with hub_in_process(new_database()) as hub:
        shop = hub.api("shop")
        shop.ok("PUT", "policy", {"policy": {"max_age_hours": 1e9}})
        for days, score, revision in [(4, 1, "a"), (3, 0, "a"), (2, 1, "b")]:
            started_at = (now - timedelta(days=days)).isoformat()
            shop.record("support", [score], id=f"day-{days}", revision=revision, started_at=started_at)
        shop.ok("POST", "promotions", {"run_id": "day-4"})
        assert prune(hub.database, now - timedelta(days=1)).runs == 0
        assert shop.ok("GET", "gate", revision="a")["decision"] == "fail"
