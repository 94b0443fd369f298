#!/usr/bin/env python3
"""Measures start-up, `stop`, `movetime` and memory over a pipe: responsiveness.py ENGINE. Needs an idle Linux."""

import os
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

OPENINGS = {
    "reversi 8": "f5 f6 e6 f4 g7 c6 g3 h8",
    "reversi 20": "10i 9i",
    "connect6 19": "J9 K10 I10",
    "connect6 26": "M12 N13 L13",
}
HASH_MIB = 64
# The status of a process killed by SIGPIPE.
EXIT_BROKEN_PIPE = 141


class EngineError(Exception):
    pass


class Engine:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.pid, self.input, self.output = process.pid, process.stdin, process.stdout

    def send(self, command: str) -> None:
        print(command, file=self.input, flush=True)

    def reply(self) -> str:
        text = ""
        while (line := self.output.readline()).strip():
            text += line
        if not text:
            raise EngineError("the engine has ended")
        return text

    def ask(self, *commands: str) -> None:
        for command in commands:
            self.send(command)
            reply = self.reply()
            if not reply.startswith("="):
                raise EngineError(f"{command}: {reply.strip()}")

    def set_up(self, board: str) -> None:
        self.ask(f"newgame {board}", f"play {OPENINGS[board]}")

    def peak_mib(self) -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@contextmanager
def start_engine(*command: str) -> Iterator[Engine]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        yield Engine(process)


def print_line(line: str) -> None:
    """Prints a line, or exits quietly if a reader such as `head` has closed the pipe."""
    try:
        print(line, flush=True)
    except BrokenPipeError:
        # Python flushes stdout again as it exits, which would raise a second error.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(EXIT_BROKEN_PIPE)


def report(what: str, seconds: list[float]) -> None:
    median, worst = 1000 * statistics.median(seconds), 1000 * max(seconds)
    print_line(f"{what}: median {median:.1f} ms, worst {worst:.1f} ms of {len(seconds)}")


def measure_start_up(program: str) -> None:
    seconds = []
    for _ in range(50):
        start = time.perf_counter()
        subprocess.run([program], input=b"name\nquit\n", stdout=subprocess.DEVNULL, check=True)
        seconds.append(time.perf_counter() - start)
    report("start, name, quit", seconds)
    with start_engine(program) as engine:
        engine.ask("name")
        print_line(f"memory after name: {engine.peak_mib():.1f} MiB")


def measure_stop(engine: Engine, command: str) -> None:
    engine.ask("set movetime 0")
    seconds = []
    for board in [*OPENINGS] * 3:
        engine.set_up(board)
        engine.send(command)
        time.sleep(random.uniform(0.02, 0.2))
        start = time.perf_counter()
        engine.send("stop")
        engine.reply()
        engine.reply()
        seconds.append(time.perf_counter() - start)
    report(f"stop during {command}", seconds)


def measure_overrun(engine: Engine) -> None:
    seconds = []
    for board in OPENINGS:
        engine.set_up(board)
        for movetime in (5, 20, 50, 100, 200):
            engine.ask(f"set movetime {movetime}")
            start = time.perf_counter()
            engine.ask("genmove")
            seconds.append(time.perf_counter() - start - movetime / 1000)
    report("movetime overrun", seconds)


def measure_memory(program: str, board: str) -> None:
    flags = ["--hash", str(HASH_MIB), "--threads", "2", "--movetime", "2000", "--book", "off"]
    with start_engine(program, *flags) as engine:
        engine.set_up(board)
        engine.ask("genmove")
        print_line(f"peak memory on {board} with hash {HASH_MIB} and two threads: {engine.peak_mib():.0f} MiB")


def main(program: str) -> None:
    measure_start_up(program)
    with start_engine(program, "--book", "off") as engine:
        measure_overrun(engine)
        for command in ("genmove", "analyze 5", "solve", "perft 30"):
            measure_stop(engine, command)
    for board in ("reversi 20", "connect6 26"):
        measure_memory(program, board)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(sys.argv[1])
    except (EngineError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"responsiveness.py: {error}")
