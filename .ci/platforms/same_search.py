"""Checks that a build, on each of its CPU paths, gives the moves and node counts of a reference build's portable code.

Usage: same_search.py REFERENCE COMMAND...
"""

import difflib
import re
import subprocess
import sys

PATHS = ["portable", "avx2", "avx512", "neon", "simd128"]
BOARDS = [("reversi", size, 20000) for size in (4, 6, 8, 10, 14, 20)] + [("connect6", 19, 4000), ("connect6", 26, 4000)]


def script() -> list[str]:
    """Searches of every kind, from positions that the book and the weaker levels choose at random."""
    lines = ["set movetime 0", "set seed 1"]
    for game, size, nodes in BOARDS:
        lines += [f"newgame {game} {size}", f"set nodes {nodes}", "set book on"]
        for level in ["max", "max", "random", "greedy", "1", "6"]:
            lines += [f"set level {level}", "genmove"]
        lines += ["set book off", "set level max", "analyze 3", "genmove", "analyze", "perft 2"]
    lines += ["solve", "newgame reversi 8", "set nodes 1000", *["genmove"] * 44, "solve"]
    return lines


def replies(command: list[str], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    output = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True, timeout=600).stdout
    return re.sub(r" time=\S+", "", output).split("\n\n")[:-1]


def main() -> None:
    reference, *command = sys.argv[1:]
    expected = replies([reference], ["set cpu portable", *script()])
    counts = [int(count[1]) for reply in expected if (count := re.search(r"nodes=(\d+)", reply))]
    assert len(counts) >= 2 * len(BOARDS), expected
    answers = replies(command, [f"set cpu {path}" for path in PATHS])
    paths = [path for path, answer in zip(PATHS, answers, strict=True) if answer.startswith("=")]
    assert paths, answers
    for path in paths:
        found = replies(command, [f"set cpu {path}", *script()])
        if found != expected:
            sys.exit("\n".join(difflib.unified_diff(expected, found, "reference", path, lineterm="")))
        print(f"{path}: the same {len(found)} replies, with {len(counts)} node counts that sum to {sum(counts)}")


main()
