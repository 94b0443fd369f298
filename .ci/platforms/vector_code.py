"""Counts the NEON instructions in the ARM build's network kernels, which an emulator cannot time.

Usage: vector_code.py PROGRAM
"""

import re
import subprocess
import sys

VECTOR = re.compile(r"\b(v\d+\.\d*[bhsd]|q\d+)\b")
# The instructions that each game's evaluation must contain, as mnemonic.arrangement of the destination register.
KERNELS = {
    "reversi": ["add.8h", "uqsub.8h", "smull.4s", "smull2.4s", "addp.4s"],
    "connect6": ["add.8h", "smax.8h", "smull.4s", "smull2.4s", "addp.4s"],
}


def functions(program: str) -> list[tuple[str, list[str]]]:
    command = ["aarch64-linux-gnu-objdump", "--disassemble", "--demangle", "--no-show-raw-insn", program]
    pieces = re.split(r"^[0-9a-f]+ <(.*)>:\n", subprocess.check_output(command, text=True), flags=re.MULTILINE)
    return [(name, body.strip().splitlines()) for name, body in zip(pieces[1::2], pieces[2::2], strict=True)]


def main() -> None:
    everything = functions(sys.argv[1])
    for game, wanted in KERNELS.items():
        seen: set[str] = set()
        for name, lines in everything:
            if f"flipsix::{game}::" not in name:
                continue
            matches = (re.search(r"\t(\w+)\tv\d+\.(\w+)", line) for line in lines)
            instructions = [f"{found[1]}.{found[2]}" for found in matches if found]
            seen.update(instructions)
            # Pairwise adds of 32-bit products mark a function as a NEON kernel.
            if instructions.count("addp.4s") >= 4:
                print(f"{sum(bool(VECTOR.search(line)) for line in lines):5} of {len(lines):5} are NEON in {name}")
        assert seen.issuperset(wanted), f"{game} lacks {set(wanted) - seen}"


main()
