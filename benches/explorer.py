#!/usr/bin/env python3
"""Times the explorer on Linux: loading some databases, then each answer along their most played line."""

import argparse
import json
import time
from pathlib import Path
from statistics import median
from typing import Any

from responsiveness import Engine, print_line, start_engine

REPEATS = 5


def cpu_seconds(engine: Engine) -> float:
    return sum(int(task.read_text().split()[0]) for task in Path(f"/proc/{engine.pid}").glob("task/*/schedstat")) / 1e9


def timed(engine: Engine, command: str) -> tuple[float, float]:
    """Runs the command, and returns its wall time and CPU time in seconds."""
    cpu, start = cpu_seconds(engine), time.perf_counter()
    engine.ask(command)
    wall = time.perf_counter() - start
    # The kernel updates a thread's schedstat when the thread blocks, so give the engine time to go idle.
    time.sleep(0.02)
    return wall, cpu_seconds(engine) - cpu


def explore(engine: Engine) -> Any:
    engine.send("explore")
    return json.loads(engine.reply().removeprefix("="))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--game", default="reversi", help="as newgame takes it")
    arguments = parser.parse_args()
    with start_engine(arguments.engine) as engine:
        engine.ask(f"newgame {arguments.game}")
        walls, cpus = zip(*(timed(engine, f"database {file}") for file in arguments.files), strict=True)
        print_line(f"{explore(engine)['total']} games in {sum(walls):.2f} s ({sum(cpus):.2f} s of CPU)")
        answers = []
        while moves := explore(engine)["moves"]:
            walls, cpus = zip(*(timed(engine, "explore") for _ in range(REPEATS)), strict=True)
            answers.append((median(walls) * 1000, median(cpus) * 1000))
            engine.ask("play " + " ".join(moves[0]["turn"]))
        for name, times in zip(("clock", "CPU"), zip(*answers, strict=True), strict=True):
            summary = f"median {median(times):.1f} ms, slowest {max(times):.1f} ms"
            print_line(f"{len(times)} answers by the {name}: {summary}")
        print_line(f"peak memory {engine.peak_mib():.0f} MiB")


if __name__ == "__main__":
    main()
