"""Checks that finished games replay to the results that their files store: stored_results.py ENGINE FILE..."""

import re
import subprocess
import sys


def convert(engine: str, file: str, to: str, text: str = "") -> str:
    command = [engine, "convert", file, "--to", to]
    return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout


def leads(sgf: str) -> list[float | None]:
    """Black's final disc lead in each game: the stored result with the komi taken out, or None if there is none."""
    found: list[float | None] = []
    for game in sgf.split("(;GM[")[1:]:
        result, komi = re.search(r"RE\[(?:([BW])\+)?([\d.]+)\]", game), re.search(r"KM\[(.*?)\]", game)
        lead = float(result[2]) * (-1 if result[1] == "W" else 1) if result else None
        found.append(lead + float(komi[1]) if lead is not None and komi else lead)
    return found


def main(engine: str, *files: str) -> None:
    for file in files:
        stored = leads(convert(engine, file, "sgf"))
        # OBF holds only the last position, so a round trip through OBF gives the result as counted on the board.
        played = leads(convert(engine, "-", "sgf", convert(engine, file, "obf")))
        finished = [(old, new) for old, new in zip(stored, played, strict=True) if new is not None]
        right = sum(old is not None and abs(old - new) < 0.01 for old, new in finished)
        print(f"{file}: {right} of {len(finished)} finished games agree; {len(stored) - len(finished)} stop early")
        if not finished or right < len(finished):
            sys.exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
