"""Trains the reader on `training/lines`, and writes the trained part into the package."""

import hashlib
import json
import shutil
import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer
from transformers import AutoTokenizer

from notegrove.providers.reader import BASE_MODEL
from notegrove.providers.reader.convert import convert
from notegrove.providers.reader.local_reader import TRAINED
from notegrove.providers.reader.model import Card, ReaderModel
from training.calibration import ENDING_THRESHOLD, LEAST_PRECISION, THRESHOLDS, measure
from training.examples import LABELS
from training.fitting import fit
from training.gating import fit_gate
from training.lines import ENDS, TYPES, load
from training.peaks import measure_peaks


def main(
    work: Annotated[Path, typer.Argument(help="Holds each epoch, so that a second run goes on from there.")],
    epochs: int = 5,
    start: Annotated[Path | None, typer.Option(help="Trained weights to go on from.")] = None,
) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL).backend_tokenizer
    lines, held_out = load()
    work.mkdir(parents=True, exist_ok=True)
    fit(tokenizer, lines, epochs, work, start)
    states, leans = fit_gate(tokenizer, lines, held_out, work)
    measure_peaks(tokenizer, lines, work)
    weights = [work / f"{part}.safetensors" for part in ("reader", "gate", "peaks")]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in weights)).hexdigest()
    card = Card(
        f"notegrove-reader-{digest[:8]}",
        TYPES,
        LABELS,
        {relation: (sorted(sources), sorted(targets)) for relation, (sources, targets) in ENDS.items()},
        dict.fromkeys(LABELS[:-1], THRESHOLDS[0]),
        (states, leans),
    )
    with tempfile.TemporaryDirectory() as folder:
        convert(BASE_MODEL, work, Path(folder))
        measured = measure(ReaderModel(Path(folder), card, threads=2), held_out)
    thresholds = {
        label: ENDING_THRESHOLD if label.startswith("-") else result.threshold
        for label in card.thresholds
        if (result := measured[label.removeprefix("-")]).precision >= LEAST_PRECISION
    }
    print("| Relation | Facts | Threshold | Precision | Recall |\n|---|---|---|---|---|")
    for relation in ENDS:
        result, threshold = measured[relation], thresholds.get(relation, "off")
        print(
            f"| `{relation}` | {result.facts} | {threshold} | {result.precision:.2f} | {result.recall:.2f} |"
        )
    TRAINED.mkdir(exist_ok=True)
    for path in weights:
        shutil.copyfile(path, TRAINED / path.name)
    text = json.dumps(asdict(replace(card, thresholds=thresholds)), indent=1)
    (TRAINED / "card.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    typer.run(main)
