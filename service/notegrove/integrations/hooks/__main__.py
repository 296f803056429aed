"""What the host runs: the event comes on standard input, and the argument is the hooks' folder."""

import json
import os
import sys
import threading
import traceback
from pathlib import Path

from notegrove.integrations.hooks.connection import Connection
from notegrove.integrations.hooks.events import Hook


def main() -> None:
    hook = Hook(
        Connection.load(Path(sys.argv[1])), json.loads(sys.stdin.buffer.read().decode(errors="replace"))
    )
    hook.spool_turn()
    # A socket's timeout does not cover a slow name server or a reply that trickles.
    talking = threading.Thread(target=hook.talk_to_service, daemon=True)
    talking.start()
    talking.join(hook.patience)
    if output := hook.finish():
        print(json.dumps(output), flush=True)


if __name__ == "__main__":
    try:
        main()
    except Exception:  # noqa: BLE001
        traceback.print_exc()
    # Any other exit code shows as an error, and 2 would block the prompt.
    os._exit(0)
