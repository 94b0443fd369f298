#!/usr/bin/env python3
"""Times `convert` from and to each format, as a ratio of two builds' CPU time."""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

REPEATS = 5


def converted(engine: str, file: Path, to: str) -> str:
    return subprocess.run([engine, "convert", file, "--to", to], capture_output=True, text=True, check=True).stdout


def cpu_seconds(engine: str, file: Path, to: str, output: Path) -> float:
    child = subprocess.Popen([engine, "convert", file, "--to", to, "-o", output], stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{engine} failed on {file.name}")
    return usage.ru_utime + usage.ru_stime


def inputs(engine: str, sample: Path, games: int, folder: Path) -> Iterator[tuple[Path, str]]:
    """Writes the sample, repeated to `games` games, in each format. Yields each file and the format to convert to."""
    lines = converted(engine, sample, "transcript").splitlines()
    is_reversi, copies = lines[0].islower(), -(-games // len(lines))
    moves = list(itertools.islice(itertools.cycle(lines), games))
    formats = ["transcript", "sgf", "obf", *(["ggf", "pgn"] if is_reversi else ["championship"])]
    texts = {name: converted(engine, sample, name) * copies for name in formats}
    texts["table"] = "Black,White,Result,Moves\n" + "".join(f"Ann,Bo,1-0,{line}\n" for line in moves)
    texts["json"] = "".join(json.dumps({"black": "Ann", "white": "Bo", "moves": line}) + "\n" for line in moves)
    for name, text in texts.items():
        (file := folder / name).write_text(text)
        yield file, name if name in formats else "sgf"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("other", help="the build to compare with")
    parser.add_argument("sample", type=Path, help="a collection of one of the two games")
    parser.add_argument("--games", type=int, default=100_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for file, to in inputs(arguments.engine, arguments.sample, arguments.games, Path(name)):
            engines, output = (arguments.engine, arguments.other), file.with_suffix(".out")
            runs = [[cpu_seconds(engine, file, to, output) for engine in engines] for _ in range(REPEATS)]
            own, other = map(min, zip(*runs, strict=True))
            print(f"{file.name} to {to}: {own:.2f} s against {other:.2f} s, ratio {own / other:.2f}", flush=True)
            output.unlink()


if __name__ == "__main__":
    main()
