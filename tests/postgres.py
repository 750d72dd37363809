"""A pytest plugin with real stores: `postgres_url`, and `store_url` for both SQLite and PostgreSQL.

It uses the server that `TOOLMEND_TEST_POSTGRES` names, or else starts a throwaway one on loopback.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from toolmend.store import writer


def absent(what):
    """Skip a test for want of a program, except in CI."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")


@pytest.fixture(scope="session")
def postgres_server():
    if url := os.environ.get("TOOLMEND_TEST_POSTGRES"):
        yield url
        return
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        absent("PostgreSQL")
    user = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory(prefix="toolmend-postgres-") as folder, socket.socket() as probe:
        password = secrets.token_hex(8)
        Path(folder, "password").write_text(password)
        if user:
            for path in folder, Path(folder, "password"):
                shutil.chown(path, user)

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "toolmend", "--pwfile=password", "--auth=md5", "-EUTF8", "--no-locale", "-N")
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        settings = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off -c max_connections=200"
        run("pg_ctl", "start", "-l", "log", "-o", settings)
        try:
            yield f"postgresql://toolmend:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database of the test's own."""
    import psycopg
    from sqlalchemy import make_url

    name = f"toolmend_{secrets.token_hex(6)}"
    with psycopg.connect(postgres_server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
    yield make_url(postgres_server).set(database=name).render_as_string(hide_password=False)
    for (database, *_), waiting in list(writer._writers.items()):
        if name in database.name:
            waiting.flush()  # Or else its writer would go on trying a database that is gone.
    with psycopg.connect(postgres_server, autocommit=True) as admin:
        admin.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def store_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'store.db'}"
    return request.getfixturevalue("postgres_url")
