"""Holds the GPU trainer, built for a CPU, against the engine: gpu_trainer.py TRAINER ENGINE."""

import math
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).resolve().parent.parent / "src/reversi/data"
SMALL_RUN = ["threads=2", "capacity=20000", "depth=1", "exact=0", "foresight=0", "games=0"]


def output(*command: object, text: str = "") -> str:
    return subprocess.run(list(map(str, command)), input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def compare(trainer: str, engine: str, weights: Path) -> None:
    """Both must give a position the same score at depth 1, but for the rounding of the engine's head."""
    lines = [line.split() for line in output(trainer, weights, "seconds=1", *SMALL_RUN).splitlines()]
    # The trainer searches deeper where tactics decide, and the engine's first ply looks for wipe-outs.
    quiet = [(float(label), cells) for label, cells, _ in lines if is_quiet(cells)]
    quiet = quiet[:: max(1, len(quiet) // 600)]
    script = "".join(f"newgame reversi {math.isqrt(len(cells))}\nsetboard {cells} X\nanalyze 1\n" for _, cells in quiet)
    replies = output(engine, "--weights", weights, "--depth", 1, "--book", "off", text=script)
    scores = [float(score) for score in re.findall(r"score=(\S+)", replies)]
    assert len(scores) == len(quiet) > 100, f"{len(scores)} scores for {len(quiet)} positions"
    for score, (label, cells) in zip(scores, quiet):
        assert abs(score - label) < 0.4 * len(cells) / 64, f"{weights.name}: {label} against {score} for {cells}"


def is_quiet(cells: str) -> bool:
    return 4 * cells.count("-") > len(cells) and min(cells.count("X"), cells.count("O")) > math.isqrt(len(cells))


def main() -> None:
    trainer, engine = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for name, makes in [("8x8", ["32:32:products:maps", "96:16"]), ("wide", ["16:16:products"])]:
            shipped, made = DATA / f"{name}.weights", [Path(folder, f"{name}-{make[:2]}") for make in makes]
            students = [f"{path}:{make}" for path, make in zip(made, makes)]
            output(trainer, shipped, *students, "seconds=2", "handover=1", "batch=256", "rate=0.05", *SMALL_RUN)
            for weights in [shipped, *made]:
                compare(trainer, engine, weights)


if __name__ == "__main__":
    main()
