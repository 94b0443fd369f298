"""Checks the Windows-only code paths of the Windows build, under Wine.

Usage: windows.py FOLDER, which has a space in its name and holds the programs and partner.exe.
"""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios
import time
import unittest
from pathlib import Path

FOLDER = Path(sys.argv.pop(1))
PROGRAM = "Z:" + str(FOLDER / "flipsix.exe").replace("/", "\\")
TIMEOUT_SECONDS = 60


def run(*words: str, text: str = "") -> subprocess.CompletedProcess[str]:
    command = ["wine", *words]
    return subprocess.run(command, input=text, capture_output=True, text=True, cwd=FOLDER, timeout=300, check=False)


class Console:
    """The program in a terminal, which Wine shows to it as a Windows console."""

    def __init__(self, test: unittest.TestCase, *words: str) -> None:
        self.terminal, inner = pty.openpty()
        fcntl.ioctl(inner, termios.TIOCSWINSZ, struct.pack("4H", 50, 120, 0, 0))
        command = ["setsid", "--ctty", "--wait", "wine", PROGRAM, *words]
        self.process = subprocess.Popen(command, stdin=inner, stdout=inner, stderr=inner, cwd=FOLDER)
        test.addCleanup(self.process.wait)
        test.addCleanup(self.process.kill)
        test.addCleanup(os.close, self.terminal)
        os.close(inner)
        self.output = ""

    def type(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def await_raw_mode(self) -> None:
        """Waits until Wine has put the terminal in raw mode, which it does at the program's first read."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while termios.tcgetattr(self.terminal)[3] & termios.ICANON and time.monotonic() < deadline:
            time.sleep(0.05)

    def expect(self, pattern: str) -> None:
        """Waits for `pattern`, ignoring escape codes and spaces: Wine moves the cursor in place of writing spaces."""
        while not re.search(pattern, re.sub(r"\x1b\[[\d;?]*[A-Za-z]|\s", "", self.output)):
            assert select.select([self.terminal], [], [], TIMEOUT_SECONDS)[0], f"no {pattern} in {self.output!r}"
            self.output += os.read(self.terminal, 1 << 16).decode(errors="replace")


class Windows(unittest.TestCase):
    def test_cputime_counts_a_search(self) -> None:
        script = "cputime\nset movetime 0\nset nodes 1000000\nanalyze\ncputime\n"
        before, after = map(float, re.findall(r"^= ([\d.]+)$", run(PROGRAM, text=script).stdout, re.MULTILINE))
        self.assertGreater(after, before)

    def test_a_save_replaces_its_file(self) -> None:
        (FOLDER / "my games").mkdir()
        (FOLDER / "my games" / "one.sgf").write_text("old")
        name = "my games\\one.sgf"
        script = f"newgame reversi\nplay f5\nsave {name}\nplay d6\nsave {name}\nundo\nload {name}\nhistory\n"
        self.assertEqual(run(PROGRAM, text=script).stdout, "= \n\n" * 7 + "= 5f 6d\n\n")
        self.assertEqual(os.listdir(FOLDER / "my games"), ["one.sgf"])

    def test_a_match_takes_paths_with_spaces_quoted_or_not(self) -> None:
        match = run(PROGRAM, "match", f"{PROGRAM} --depth 1", f'"{PROGRAM}" --level greedy', "--games", "2")
        self.assertEqual(match.returncode, 0, match.stderr)
        self.assertIn("CPU", match.stdout)

    def test_a_hung_engine_dies_with_its_children(self) -> None:
        (FOLDER / "hang.suite").write_text("@case hang\n> name\n")
        self.assertEqual(run(PROGRAM, "conform", ".\\partner.exe parent", "hang.suite", "--timeout", "5").returncode, 1)
        self.assertTrue((FOLDER / "held.txt").exists())
        self.assertEqual(run("partner.exe", "release").returncode, 0)

    def test_a_closed_stdout_ends_an_endless_search(self) -> None:
        self.assertEqual(run("partner.exe", "hang-up", "flipsix.exe").returncode, 0)

    def test_the_launchers_find_the_engine(self) -> None:
        self.assertEqual(run("flipsix-connectmore.exe", text="new black\n").stdout, "move JJJJ\n")
        self.assertEqual(run("flipsix-edax.exe", "-gtp", text="protocol_version\n").stdout, "= 2\n\n")

    def test_ctrl_c_ends_a_match_with_its_report(self) -> None:
        engine = f"{PROGRAM} --depth 1"
        console = Console(self, "match", engine, engine, "--games", "100000")
        console.expect(r"[1-9]\d*/100000")
        console.type("\x03")
        console.expect(r"against.*games")
        self.assertEqual(console.process.wait(TIMEOUT_SECONDS), 130)

    def test_the_console_has_colour_and_line_editing(self) -> None:
        console = Console(self, "play", "connect6", "--size", "9")
        console.expect("Black.*:")
        self.assertRegex(console.output, r"\[[\d;]*[349]\d(;\d+)*m")
        console.await_raw_mode()
        # Home, then a letter before the digit.
        console.type("4\x1b[HE\r")
        console.expect("place:E4.*White.*place:")


unittest.main(verbosity=2)
