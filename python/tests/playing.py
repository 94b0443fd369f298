"""Random games for the tests."""

import random

import flipsix

BOARDS = [("reversi", 4), ("reversi", 8), ("reversi", 20), ("connect6", 6), ("connect6", 19), ("connect6", 26)]
# Black must pass after these moves.
BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1"
WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"
# Black wins by force after these stones.
CONNECT6_WIN = "J9 A0 A18 K9 L9 S0 S18 J10 J11 A9 S9"


def played(moves, name="reversi", size=None):
    game = flipsix.Game(name, size)
    game.play(moves)
    return game


def random_game(name="reversi", size=8, plies=1000, seed=1):
    game, rng = flipsix.Game(name, size), random.Random(seed)
    while not game.is_over() and len(game.actions) < plies:
        game.play(rng.choice(game.legal_actions()))
    return game
