"""Writes fuzz/Cargo.toml, and fills fuzz/corpus from the project's suites and data, and from what a flipsix binary writes.

Usage: python3 fuzz/seed.py FLIPSIX

The first bytes of each input are explained in src/fuzzing.
"""

import ast
import hashlib
import re
import shlex
import struct
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIALECTS = ["", "native", "gtp", "gogui", "nboard", "sau", "connectmore", "botzone", "edax", "xboard", "cassio"]
DIALECT_TARGETS = ["botzone", "edax", "xboard", "cassio", "nboard"]
BOARDS = [("reversi", size) for size in range(4, 21, 2)] + [("connect6", size) for size in range(6, 27)]
LABEL_BYTES = 36
HEADER_BYTES = 48
MANIFEST = """[package]
name = "flipsix-fuzz"
version = "0.0.0"
edition = "2024"
publish = false

[package.metadata]
cargo-fuzz = true

[dependencies]
flipsix = { path = ".." }
libfuzzer-sys = "0.4"
"""


def write_manifest() -> None:
    """The manifest is not committed: `cargo install --git URL` refuses a repository with two packages of binaries."""
    targets = sorted(path.stem for path in ROOT.glob("fuzz/fuzz_targets/*.rs"))
    sections = [f'\n[[bin]]\nname = "{name}"\npath = "fuzz_targets/{name}.rs"\ntest = false\n' for name in targets]
    (ROOT / "fuzz" / "Cargo.toml").write_text(MANIFEST + "".join(sections), "utf-8")


def add(target: str, choices: list[int], content: str | bytes) -> None:
    data = bytes(choices) + (content.encode() if isinstance(content, str) else content)
    folder = ROOT / "fuzz" / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def run(engine: str, arguments: str, folder: Path, script: str = "") -> None:
    command = [engine, *shlex.split(arguments)]
    subprocess.run(command, cwd=folder, input=script.encode(), stdout=subprocess.DEVNULL, check=True)


def seed_from_suites() -> None:
    for suite in ROOT.glob("suites/*.suite"):
        for case in suite.read_text("utf-8").split("\n@case"):
            add("suites", [0, 0], "@case" + case)
            script = "".join(line + "\n" for line in re.findall(r"^>+ ?(.*)", case, re.MULTILINE))
            for dialect in {0, DIALECTS.index(suite.stem) if suite.stem in DIALECTS else 1}:
                add("commands", [dialect], script)
            if suite.stem in DIALECT_TARGETS:
                add(suite.stem, [], script)
                add(suite.stem, [], script + "\n")
            for board in re.findall(r"[-XO]{64} ?[XO]", script):
                add("problems", [], f"% A comment\n{board}#1; A1:+2; PA:-4; % another\n{board}\n")
    for dialogue in ROOT.glob("tests/dialogues/*.txt"):
        lines = [line.split("\t")[0] for line in dialogue.read_text("utf-8").splitlines()[2:30]]
        add("commands", [0], "\n".join(lines))
    add("commands", [1], "\ufeff1 play 4c\n2 status\n".encode("utf-16-le"))
    for block in re.findall(r"```conform.*?\n```\n", (ROOT / "protocol.md").read_text("utf-8"), re.DOTALL):
        add("suites", [1, 0], "# Heading\n" + block)
    usage = (ROOT / "src/app/cli/serve/edax/mod.rs").read_text("utf-8")
    for flag in re.findall(r"(?<= )-([a-z?][a-z-]*)", usage):
        add("flags", [], f"-{flag} 1:30\n--{flag}=on\nset {flag} = 2s # a note\n")
    add("suites", [2, 0], "loadsgf game.sgf 3\n1 reg_genmove b\n#? [!C4|D3]*\n2 name\n#? [.*]\n")


def seed_from_engines() -> None:
    """Openings, results, and what `match` and `conform` read from an engine."""
    eight, nineteen = BOARDS.index(("reversi", 8)), BOARDS.index(("connect6", 19))
    add("suites", [3, eight], "f5d6c3\n5f 6d, 3c # the same\n")
    add("suites", [3, eight], "(;GM[2];B[fe];W[df])")
    add("suites", [3, eight], "-" * 27 + "OX------XXX" + "-" * 26 + " O;")
    add("suites", [3, nineteen], "J9 K10 L11\n")
    for results in ROOT.glob("tests/engines/results/*.jsonl"):
        add("suites", [4, 0], results.read_bytes())
    turns = ['{"response":{"x":2,"y":3},"data":"a"}', '{"response":{"x0":1,"y0":2,"x1":-1,"y1":-1}}']
    turns += ['{"x":2,"y":3}', r'"{\"x\":2,\"y\":3}"', r'{"response":"{\"x\":2,\"y\":3}"}']
    for reply in [*turns, "3 2", "move JJ@@"]:
        add("suites", [5, eight], reply)
        add("suites", [5, nineteen], reply)
    for reply in ["\n abcd\n1....\n2.xo.\n3.ox.\n4....", "1b 2a 3d 4c", "size=4 turn=black black=2 result=ongoing"]:
        add("suites", [6, 0], reply)


def seed_from_record_tests() -> None:
    """Their strings hold each format as other programs write it."""
    for source in ROOT.glob("src/record/tests/*.rs"):
        text = source.read_text("utf-8")
        for raw in re.findall(r'r#"(.*?)"#', text, re.DOTALL):
            add("records", [0], raw)
        for literal in re.findall(r'"(?:[^"\\\n]|\\["n\\]){12,}"', text):
            add("records", [0], ast.literal_eval(literal))
    wthor_header = bytes([20, 1, 2, 3, 1, 0, 0, 0, 0, 0, 0xCF, 7, 8, 0, 22, 0])
    add("records", [0], wthor_header + bytes([1, 0, 1, 0, 2, 0, 40, 0, 56, 64, 33]).ljust(68, b"\0"))


def seed_from_games(engine: str, folder: Path) -> None:
    for game, size in [("reversi", 4), ("reversi", 8), ("reversi", 12), ("connect6", 6), ("connect6", 19)]:
        files = [folder / f"{game}{size}.{extension}" for extension in ["sgf", "ggf", "pgn", "obf", "txt", "c6"]]
        script = f"newgame {game} {size}\n" + "genmove\n" * 20 + "".join(f"save {file.name}\n" for file in files)
        run(engine, "--level random --seed 1", folder, script)
        for file in filter(Path.exists, files):
            add("records", [0], file.read_bytes())
    player = shlex.quote(shlex.quote(engine))
    run(engine, f"match {player} {player} --size 4 --games 4 --depth 1 --results results", folder)
    add("suites", [4, 0], (folder / "results").read_bytes())


def seed_frame(board: int, file: bytes, limit: int) -> None:
    """Adds the first `limit` bytes of the first frame's payload, both plain and packed."""
    stored, unpacked = struct.unpack_from("<II", file, LABEL_BYTES)
    payload = file[HEADER_BYTES:][:stored]
    payload = (payload if stored == unpacked else zlib.decompress(payload, wbits=-15))[:limit]
    add("data", [1, board], file[:LABEL_BYTES] + payload)
    packed = min(payload, zlib.compress(payload)[2:-4], key=len)
    add("data", [0, board], file[:LABEL_BYTES] + struct.pack("<III", len(packed), len(payload), 0) + packed)


def seed_from_data(engine: str, folder: Path) -> None:
    boards = [BOARDS.index(board) for board in [("reversi", size) for size in (4, 6, 8, 10)] + [("connect6", 19)]]
    for which, board in enumerate(boards):
        for method in [2, 128]:
            for pattern in [b"\xff\x7f", b"\x00\x80", b"\x7f"]:
                for start, length in [(1, 20), (1, 2**24 - 1), (99, 9999)]:
                    span = start.to_bytes(3, "little") + length.to_bytes(3, "little")
                    add("data", [method, board, which], span + pattern)
    # The books are cut after a whole number of entries.
    seed_frame(boards[0], (ROOT / "src/reversi/data/4x4.weights").read_bytes(), 99)
    seed_frame(boards[1], (ROOT / "src/reversi/data/6x6.book").read_bytes(), 1 + 23 * 40)
    seed_frame(boards[4], (ROOT / "src/connect6/data/book.bin").read_bytes(), 14 * 40)
    for board, game in [(boards[2], "reversi"), (boards[4], "connect6")]:
        for layout in ["book", "packed"]:
            add("data", [0, board], (ROOT / f"tests/stored/{game}-2.{layout}").read_bytes())
    add(
        "data",
        [0, boards[2]],
        b"DICUORAGE\x03" + struct.pack("<IQQ2bI3b", 1, 1 << 27, 0x38_1000_0000, 0, 9, 1, 0, 43, 9),
    )
    # An Edax book that answers f5. The target rewrites checksums only where a whole frame fits.
    record = struct.pack("<QQ22x2B4b", 1 << 27, 0x38_1000_0000, 1, 21, 0, 43, -1, 45)
    add("data", [0, boards[2]], b"XADEKOOB\x04".ljust(36, b"\0") + struct.pack("<HI", 0xFFFF, 1) + record)
    for index, step in enumerate(
        [
            "reversi selfplay --size 4 --moves 20",
            "reversi selfplay --size 10 --moves 1 --depth 1 --exact 1",
            "connect6 selfplay --games 1 --nodes 50",
        ]
    ):
        run(engine, f"train {step} --batches 2 --threads 1 --out {index}.games", folder)
        file = (folder / f"{index}.games").read_bytes()
        add("data", [0, 0], file)
        seed_frame(0, file, 4000)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    engine = str(Path(sys.argv[1]).resolve())
    write_manifest()
    seed_from_suites()
    seed_from_engines()
    seed_from_record_tests()
    with tempfile.TemporaryDirectory() as folder:
        seed_from_games(engine, Path(folder))
        seed_from_data(engine, Path(folder))


if __name__ == "__main__":
    main()
