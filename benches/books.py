#!/usr/bin/env python3
"""Times books of several sizes on Linux: merging and backing up, then opening one and asking it."""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from responsiveness import print_line, start_engine


def book(engine: str, *arguments: object) -> tuple[int, float, float]:
    """Runs `flipsix book`, and returns the book's positions, the CPU seconds, and the peak memory in MiB."""
    with subprocess.Popen([engine, "book", *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        said = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    return int(said.removeprefix("positions=")), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_answers(program: str, path: Path) -> None:
    started = time.perf_counter()
    with start_engine(program, "--weights", str(path)) as engine:
        engine.ask("newgame reversi")
        opened, answers = time.perf_counter() - started, []
        # The first position that the book lacks unpacks the built-in one, which is not to count as an answer.
        engine.ask(f"setboard {'XO'.ljust(64, '-')} X", "book")
        for game in range(200):
            engine.ask("newgame reversi")
            while True:
                started = time.perf_counter()
                engine.send("book")
                moves = re.findall(r"move=(\S+)", engine.reply())
                answers.append((time.perf_counter() - started) * 1000)
                if len(answers) % 12 == 0 or not moves:
                    break
                engine.ask(f"play {moves[(game >> len(answers) % 8) % min(2, len(moves))]}")
        summary = f"median {median(answers):.3f} ms, slowest {max(answers):.3f} ms"
        print_line(
            f"  opens in {opened * 1000:.0f} ms and {engine.peak_mib():.0f} MiB; {len(answers)} answers: {summary}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("books", nargs="+", type=Path, help="books to time, such as `book grow --depth 1` makes")
    arguments = parser.parse_args()
    for path in arguments.books:
        with tempfile.TemporaryDirectory() as folder:
            copy = Path(folder) / "copy.book"
            for job in ["read, back up and save", "merge with itself"]:
                positions, seconds, peak = book(arguments.engine, "merge", copy, path)
                each = f"{seconds / positions * 1e6:.2f} µs a position"
                print_line(f"{positions} positions, {job}: {seconds:.2f} s of CPU, {each}, {peak:.0f} MiB")
            time_answers(arguments.engine, copy)


if __name__ == "__main__":
    main()
