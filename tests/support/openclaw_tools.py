"""Node and OpenClaw for the tests, fetched into the user's cache on first use, and our command line."""

import functools
import os
import shutil
import subprocess
import sys

from filelock import FileLock
from harness import environment

from notegrove.config.settings import Settings

NODE = "24.16.0"
OPENCLAW = "2026.9.6"


def _fetched(name, version, *flags, env=None):
    folder = Settings().cache_dir / "test-tools" / f"{name}-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "lock"):
        if not (folder / "complete").exists():
            npm = shutil.which("npm")
            assert npm, "These tests fetch Node and OpenClaw with npm. Install it."
            quiet = ["--no-audit", "--no-fund", "--no-package-lock"]
            subprocess.run(
                [npm, "install", "--prefix", folder, *quiet, *flags, f"{name}@{version}"], check=True, env=env
            )
            (folder / "complete").touch()
    return folder / "node_modules" / name


@functools.cache
def node():
    return _fetched("node", NODE) / "bin" / "node"


def path_with_node():
    return f"{node().parent}{os.pathsep}{os.environ['PATH']}"


@functools.cache
def openclaw():
    env = os.environ | {"PATH": path_with_node()}
    return _fetched("openclaw", OPENCLAW, "--ignore-scripts", env=env) / "openclaw.mjs"


def at_home(home, **variables):
    """An environment in which all of the user's folders lie under `home`."""
    kept = {
        name: value
        for name, value in environment().items()
        if not name.startswith(("XDG_", "OPENCLAW_", "NOTEGROVE_"))
    }
    return kept | {"HOME": str(home)} | variables


def notegrove(env, *arguments, expect=0):
    command = [sys.executable, "-m", "notegrove", *map(str, arguments)]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == expect, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done
