#!/usr/bin/env python3
"""Has the engine play a game of Connect6 against itself. flipsix must be on the PATH."""

import subprocess


def ask(engine: subprocess.Popen[str], command: str) -> str:
    """Sends one command and returns its reply, which ends at an empty line."""
    assert engine.stdin and engine.stdout
    print(command, file=engine.stdin, flush=True)
    reply = ""
    while line := engine.stdout.readline().rstrip("\n"):
        reply += line + "\n"
    if not reply.startswith("="):
        raise RuntimeError(f"{command}: {reply or 'the engine has ended'}")
    return reply[1:].strip(" ").strip("\n")


def result(engine: subprocess.Popen[str]) -> str:
    return dict(field.split("=") for field in ask(engine, "status").split())["result"]


def main() -> None:
    # Leaving the block closes the engine's input, which ends it.
    with subprocess.Popen(["flipsix"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        ask(engine, "newgame connect6 13")
        ask(engine, "set movetime 20")
        while result(engine) == "ongoing":
            print(ask(engine, "genmove"))
        print(ask(engine, "showboard"))
        print("Result:", result(engine))


if __name__ == "__main__":
    main()
