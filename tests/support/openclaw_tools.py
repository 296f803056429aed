"""Our command line, in a home folder of the test's own."""

import subprocess
import sys

from harness import environment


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
