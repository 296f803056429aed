"""Time and memory of importing a chat export and a PDF, at two sizes: python -m benchmarks.files.

A scripted embedder stands in and the fact reader is off, so that the models' time, which only grows with the
text, does not hide that of reading and storing.
"""

import argparse
import json
import random
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.bulk import command, measured
from benchmarks.filler import sentence
from benchmarks.service import running_service
from tests.support import samples
from tests.support.harness import scripted_models
from tests.support.scripted import ScriptedEndpoint

TURNS = 20
# Most of a real export is what tools returned and how the model reasoned.
NOISE_SENTENCES, SPOKEN_SENTENCES = 300, 6


def chat_export(path: Path, megabytes: float) -> Path:
    chance = random.Random(megabytes)
    noise = " ".join(sentence(chance) for _ in range(NOISE_SENTENCES))
    with path.open("w", encoding="utf-8") as file:
        while file.tell() < megabytes * 2**20:
            said = [" ".join(sentence(chance) for _ in range(SPOKEN_SENTENCES)) for _ in range(TURNS)]
            conversation = samples.chatgpt(str(file.tell()), said)
            conversation["mapping"]["result"]["message"]["content"]["parts"] = [noise] * TURNS
            file.write(("," if file.tell() else "[") + json.dumps(conversation))
        file.write("]")
    return path


def book(path: Path, pages: float) -> Path:
    chance = random.Random(pages)
    return samples.pdf(path, [[sentence(chance) for _ in range(40)] for _ in range(int(pages))])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=200)
    parser.add_argument("--pages", type=int, default=500)
    options = parser.parse_args()
    with (
        ScriptedEndpoint() as embedder,
        running_service(**scripted_models(embedder)) as api,
        tempfile.TemporaryDirectory() as folder,
    ):
        print("| | Notes | Seconds | Ratio | Command, MB |\n|---|---|---|---|---|")
        for make, size, unit in ((chat_export, options.megabytes, "MB"), (book, options.pages, "pages")):
            runs = []
            # The first only warms the JVM.
            for share in (0.09, 0.1, 1):
                name = f"{unit}-{share}"
                file = make(Path(folder, name), size * share)
                seconds, _, peak = measured(api, partial(command, api, "import", file, name))
                runs.append((api.call("GET", f"/v1/status?namespace={name}")["notes"], seconds, peak))
            notes, seconds, peaks = (
                "; ".join(f"{value:,.0f}" for value in pair) for pair in zip(*runs[1:], strict=True)
            )
            print(
                f"| {size // 10} and {size} {unit} | {notes} | {seconds} | {runs[2][1] / runs[1][1]:.1f} | {peaks} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
