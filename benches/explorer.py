#!/usr/bin/env python3
"""Times the explorer on Linux: loading some databases, then each answer along their most played line."""

import argparse
import json
import subprocess
import time
from pathlib import Path
from statistics import median

REPEATS = 5


class Engine:
    def __init__(self, path: str) -> None:
        self.process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.folder = Path(f"/proc/{self.process.pid}")

    def ask(self, command: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        reply = ""
        while line := self.process.stdout.readline().strip():
            reply += line
        if not reply.startswith("="):
            raise SystemExit(f"{command}: {reply}")
        return reply[1:]

    def cpu_seconds(self) -> float:
        return sum(int(task.read_text().split()[0]) for task in self.folder.glob("task/*/schedstat")) / 1e9

    def timed(self, command: str) -> tuple[float, float]:
        """Seconds on the clock and on the CPU."""
        cpu, started = self.cpu_seconds(), time.perf_counter()
        self.ask(command)
        wall = time.perf_counter() - started
        # The kernel adds up a thread's time when it goes to sleep.
        time.sleep(0.02)
        return wall, self.cpu_seconds() - cpu

    def peak_megabytes(self) -> float:
        return int((self.folder / "status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("files", nargs="+")
    parser.add_argument("--game", default="reversi", help="as newgame takes it")
    arguments = parser.parse_args()
    engine = Engine(arguments.engine)
    engine.ask(f"newgame {arguments.game}")
    wall, cpu = map(sum, zip(*(engine.timed(f"database {file}") for file in arguments.files), strict=True))
    print(f"{json.loads(engine.ask('explore'))['total']} games in {wall:.2f} s ({cpu:.2f} s of CPU)")
    answers = []
    while moves := json.loads(engine.ask("explore"))["moves"]:
        walls, cpus = zip(*(engine.timed("explore") for _ in range(REPEATS)), strict=True)
        answers.append((median(walls) * 1000, median(cpus) * 1000))
        engine.ask("play " + " ".join(moves[0]["turn"]))
    for name, times in zip(("clock", "CPU"), zip(*answers, strict=True), strict=True):
        print(f"{len(times)} answers by the {name}: median {median(times):.1f} ms, slowest {max(times):.1f} ms")
    print(f"peak memory {engine.peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
