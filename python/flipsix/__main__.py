"""The `flipsix` program, which `python -m flipsix` runs too."""

import signal
import sys
from typing import NoReturn

from ._flipsix import run_program


def main() -> NoReturn:
    """Runs the program under the name that it was started with, which may be an alias such as `flipsix-edax`."""
    # Python's handler only sets a flag, which nothing would read until the program had ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_program(sys.argv))


if __name__ == "__main__":
    sys.argv[0] = "flipsix"
    main()
