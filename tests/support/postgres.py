"""A real PostgreSQL on a free loopback port."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support import needs


@dataclass
class Postgres:
    port: int

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name, server = f"hub_{secrets.token_hex(6)}", f"postgresql://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@contextmanager
def postgres_server(fsync=False):
    needs.module("psycopg")
    initdb, pg_ctl = needs.program("initdb"), needs.program("pg_ctl")
    # PostgreSQL will not run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            subprocess.run([*command, "-D", folder], user=user, cwd=folder, check=True, capture_output=True)

        if user:
            shutil.chown(folder, user)
        run(initdb, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        options = f"-h 127.0.0.1 -p {port} -k {folder} -c fsync={'on' if fsync else 'off'}"
        run(pg_ctl, "start", "-w", "-l", f"{folder}/log", "-o", options)
        try:
            yield Postgres(port)
        finally:
            run(pg_ctl, "stop", "-m", "immediate")
