"""What must not end the interpreter: forks, daemon threads and a lack of memory."""

import subprocess
import sys

import pytest


def status_of(script):
    return subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=False, timeout=120).returncode


def test_an_engine_with_threads_works_after_a_fork():
    script = """
import os, sys, flipsix
engine, game = flipsix.Engine(threads=2), flipsix.Game()
engine.analyze(game, depth=12)
if child := os.fork():
    sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
engine.analyze(game, depth=13)
engine.clear()
"""
    assert status_of(script) == 0


@pytest.mark.parametrize(
    "work",
    [
        "flipsix.Engine().analyze(flipsix.Game(), depth=9, callback=pause)",
        "flipsix.samples(pause(number) or flipsix.Game() for number in range(1000))",
        "flipsix.Engine().solve(flipsix.Game(), callback=lambda _: started.set())",
        "any(flipsix.Engine().book(flipsix.Game()) and started.set() for _ in iter(int, 1))",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_works(work):
    script = f"""
import threading, time, flipsix
started = threading.Event()
def pause(_):
    started.set()
    while True:
        time.sleep(0.0001)
threading.Thread(target=lambda: {work}, daemon=True).start()
started.wait()
"""
    assert status_of(script) == 0


@pytest.mark.parametrize(
    "work",
    [
        "batch.copy()",
        "pickle.dumps(batch)",
        "flipsix.Batch.from_positions([flipsix.Position()] * 10**6)",
        "flipsix.score_moves(batch)",
        "flipsix.Engine(hash=1000)",
    ],
)
def test_a_lack_of_memory_is_an_exception(work):
    script = f"""
import pickle, resource, sys, flipsix, numpy
batch = flipsix.Batch("reversi", 8, 10**6)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**26,) * 2)
try:
    {work}
except MemoryError:
    sys.exit(7)
"""
    assert status_of(script) == 7
