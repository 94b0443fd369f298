"""The program that the wheel installs, and the manual's examples."""

import os
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import flipsix
import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sysconfig.get_path("scripts"))


def run(*command, given="", cwd=None):
    """Runs a command with nothing on the PATH but the environment's own scripts."""
    environment = {**os.environ, "PATH": str(SCRIPTS)}
    return subprocess.run(
        command, input=given, capture_output=True, text=True, env=environment, cwd=cwd, timeout=120, check=False
    )


def test_the_readmes_pipe_example_runs():
    reply = run("flipsix", given="newgame reversi 8\nplay 4c\ngenmove\nshowboard\n")
    assert re.fullmatch(r"= \n\n= \n\n= [35][ce]\n\n= \n abcdefgh\n(\d[.ox]{8}\n){8}\n", reply.stdout)


def test_the_aliases_and_the_module_run():
    assert "You play F5" in run("flipsix-edax", "-q", given="f5\n").stdout
    assert run("flipsix-connectmore", given="name\n").stdout.startswith("name ")
    assert run(sys.executable, "-m", "flipsix", "--version").stdout == f"flipsix {flipsix.__version__}\n"


def test_failures_keep_their_exit_status():
    assert run("flipsix", "--no-such-flag").returncode == 2
    assert run("flipsix", "convert", "missing.sgf", "--to", "ggf").returncode == 1


def test_the_program_starts_without_numpy():
    assert run(sys.executable, "-c", "import sys, flipsix.__main__; sys.exit('numpy' in sys.modules)").returncode == 0


def test_ctrl_c_ends_the_program():
    with subprocess.Popen(
        [SCRIPTS / "flipsix"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
    ) as engine:
        engine.stdin.write(b"name\n")
        engine.stdin.flush()
        engine.stdout.readline()
        engine.send_signal(signal.SIGINT)
        assert engine.wait(60) in (130, -signal.SIGINT)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_of_a_page_run(page, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)
    done = run(sys.executable, "-", given="".join(blocks), cwd=tmp_path)
    assert blocks
    assert (done.returncode, done.stderr) == (0, "")


def test_the_example_learns_something():
    done = run(sys.executable, ROOT / "examples/fit_model.py", "200")
    guess, model = map(float, re.findall(r"([\d.]+) discs", done.stdout))
    assert model < 0.9 * guess


def test_every_public_name_loads():
    assert all(getattr(flipsix, name) for name in dir(flipsix))
    assert not hasattr(flipsix, "Missing")
