"""The programs that tests need besides Python. Each is fetched into the user's cache on first use."""

import asyncio
import functools
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress

import rattler
from filelock import FileLock

from notegrove.config.settings import Settings

NODE = "24.16.0"
OPENCLAW, CLAUDE_CODE, CODEX = "2026.9.6", "2.1.358", "0.177.4"


def _fetched(name, fetch):
    folder = Settings().cache_dir / "test-tools" / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.parent / f"{name}.lock"):
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            fetch(folder)
            (folder / "complete").touch()
    return folder


@functools.cache
def node():
    """conda-forge's build, which brings npm."""

    async def install(folder):
        machine = rattler.VirtualPackage.detect()
        packages = await rattler.solve(["conda-forge"], [f"nodejs={NODE}"], virtual_packages=machine)
        await rattler.install(packages, folder, show_progress=False)

    return _fetched(f"nodejs-{NODE}", lambda folder: asyncio.run(install(folder))) / "bin" / "node"


def path_with_node():
    return f"{node().parent}{os.pathsep}{os.environ['PATH']}"


def npm(*arguments, cwd=None, **variables):
    command = [node().with_name("npm"), *arguments, "--no-audit", "--no-fund", "--no-package-lock"]
    variables = os.environ | {"PATH": path_with_node()} | variables
    done = subprocess.run(command, cwd=cwd, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


@functools.cache
def node_modules(*packages):
    """Each is a name and a version, joined by an @."""
    name = "+".join(package.lstrip("@").replace("/", "-").replace("@", "-") for package in packages)
    folder = _fetched(name, lambda folder: npm("install", "--prefix", folder, "--ignore-scripts", *packages))
    return folder / "node_modules"


def openclaw():
    return node_modules(f"openclaw@{OPENCLAW}") / "openclaw" / "openclaw.mjs"


def claude_code():
    return [
        node(),
        node_modules(f"@anthropic-ai/claude-code@{CLAUDE_CODE}")
        / "@anthropic-ai/claude-code/cli-wrapper.cjs",
    ]


def codex():
    return [node(), node_modules(f"@openai/codex@{CODEX}") / "@openai/codex/bin/codex.js"]


@functools.cache
def chromium():
    """Playwright's options to launch it: the installed one, else Debian's, else Playwright's own."""
    if installed := next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    ):
        return {"executable_path": installed}
    if _is_debian():
        root = _fetched("chromium", _unpack_debian_chromium) / "root"
        libraries = {str(path.parent) for path in root.rglob("lib*.so*")}
        variables = {
            "LD_LIBRARY_PATH": os.pathsep.join(sorted(libraries)),
            "XDG_DATA_HOME": str(root / "usr/share"),
        }
        if (root / "etc/fonts/fonts.conf").exists():
            variables["FONTCONFIG_PATH"] = str(root / "etc/fonts")
        return {"executable_path": root / "usr/lib/chromium/chromium", "env": os.environ | variables}
    subprocess.run([sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"], check=True)
    return {}


def _is_debian():
    with suppress(OSError):
        return platform.freedesktop_os_release()["ID"] == "debian"
    return False


def _unpack_debian_chromium(folder):
    """With the libraries that this machine lacks. It needs no root, and changes nothing outside the folder."""
    lists, archives = folder / "apt/lists", folder / "apt/archives"
    for place in (lists, archives):
        (place / "partial").mkdir(parents=True)
    options = (f"Dir::State::lists={lists}", f"Dir::Cache={archives.parent}", "Debug::NoLocking=1")
    apt = ["apt-get", "-qq", *(f"-o{option}" for option in options)]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--download-only", "--no-install-recommends", "chromium"], check=True)
    for package in archives.glob("*.deb"):
        subprocess.run(["dpkg-deb", "--extract", package, folder / "root"], check=True)
    shutil.rmtree(archives.parent)
