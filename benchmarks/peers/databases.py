"""Throwaway databases for the peers, on loopback. Each yields what its peer needs to connect."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers.environments import cache_dir, conda_postgres
from benchmarks.peers.processes import run, running
from notegrove.local.lock import lock_data_dir
from notegrove.local.server import LocalNeo4j
from tests.support.harness import free_port


@contextmanager
def neo4j() -> Iterator[dict]:
    with tempfile.TemporaryDirectory(prefix="peer-neo4j-") as name, lock_data_dir(Path(name)):
        server = LocalNeo4j(Path(name), cache_dir(), maven_mirror=os.environ.get("NOTEGROVE_MAVEN_MIRROR"))
        try:
            login = server.launch()
            server.wait_until_ready()
            yield {"uri": login.uri, "username": login.user, "password": login.password}
        finally:
            server.stop()


@contextmanager
def postgres() -> Iterator[dict]:
    with tempfile.TemporaryDirectory(prefix="peer-postgres-") as name:
        folder, port, password = Path(name), free_port(), secrets.token_hex(16)
        data, log_file, password_file = folder / "data", folder / "log", folder / "password"
        password_file.write_text(password, encoding="utf-8")
        programs, options = _programs(folder), {"cwd": folder, **_unprivileged_owner(folder)}
        login = ["--username=postgres", "--auth=scram-sha-256", f"--pwfile={password_file}"]
        initdb = [programs / "initdb", "-D", data, "--encoding=UTF8", "--no-locale", *login]
        run(initdb, stdout=subprocess.DEVNULL, **options)
        server = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        # SIGINT is its fast shutdown, which does not wait for clients.
        with log_file.open("wb") as log, running(server, signal.SIGINT, stderr=log, **options) as process:
            deadline = time.monotonic() + 300
            while "ready to accept connections" not in (text := log_file.read_text(encoding="utf-8")):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"PostgreSQL did not start:\n{text}")
                time.sleep(0.1)
            yield {"url": f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"}


def _programs(folder: Path) -> Path:
    if (initdb := shutil.which("initdb")) and _has_pgvector(programs := Path(initdb).resolve().parent):
        return programs
    # An unprivileged user cannot read root's cache, and the programs cannot be moved once installed.
    return conda_postgres(folder / "programs" if os.geteuid() == 0 else cache_dir() / "peers" / "postgres")


def _has_pgvector(programs: Path) -> bool:
    try:
        shared = subprocess.check_output([programs / "pg_config", "--sharedir"], text=True).strip()
    except (OSError, subprocess.CalledProcessError):
        return False
    return (Path(shared) / "extension" / "vector.control").exists()


def _unprivileged_owner(folder: Path) -> dict:
    """PostgreSQL refuses to run as root. Gives the folder away, and returns how to run as its owner."""
    if os.geteuid() != 0:
        return {}
    nobody = pwd.getpwnam("nobody")
    for path in (folder, *folder.iterdir()):
        os.chown(path, nobody.pw_uid, nobody.pw_gid)
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
