"""Mixes every kind of change, and compares with a plain model and a restored copy: python -m benchmarks.walk."""

import argparse
import tempfile
from pathlib import Path

from tests.support.harness import Memory, Service
from tests.support.walk import Walk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder) / "data") as service:
        taken = Walk(Memory(service), options.seed).run(options.steps, audit_every=100)
    print(f"{options.steps:,} steps agreed with the model: {dict(taken.most_common())}")


if __name__ == "__main__":
    main()
