#!/usr/bin/env python3
"""Times the Python package on one core beside rust-reversi, creversi, OpenSpiel and pgx, which must be installed."""

import argparse
import importlib
import os
import resource
import time
import timeit
from collections.abc import Callable
from typing import Any

import flipsix
import numpy as np
from numpy.typing import NDArray

PASS = 64
COUNTS = (1, 64, 4096)


def best_seconds(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    """The least time of a call, in five rounds of at least 0.2 seconds."""
    timer = timeit.Timer(work, timer=clock)
    number, _ = timer.autorange()
    return min(timer.repeat(5, number)) / number


def random_actions(name: str, size: int, count: int, steps: int) -> list[NDArray[np.int64]]:
    """Legal actions for each step of a batch, so that choosing them is no part of any timing."""
    batch, player, actions = flipsix.Batch(name, size, count), flipsix.Opponent("random", seed=1), []
    for _ in range(steps):
        actions.append(player.choose(batch))
        batch.step(actions[-1])
    return actions


def batch_rate(name: str, size: int, count: int, reuses_arrays: bool = False) -> float:
    steps = random_actions(name, size, count, max(size * size, 8192 // count))

    def run() -> None:
        batch = flipsix.Batch(name, size, count, threads=1)
        cells, legal = (batch.cells(), batch.legal()) if reuses_arrays else (None, None)
        for actions in steps:
            batch.step(actions), batch.cells(cells), batch.legal(legal)

    return count * len(steps) / best_seconds(run)


def pgx_rate(count: int) -> float:
    """A compiled and vectorised step, whose state holds the boards and masks. It starts no finished game again."""
    jax, env = importlib.import_module("jax"), importlib.import_module("pgx").make("othello")
    start = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.PRNGKey(1), count))
    step, steps = jax.jit(jax.vmap(env.step)), [np.int32(each) for each in random_actions("reversi", 8, count, 56)]

    def run() -> None:
        state = start
        for actions in steps:
            state = step(state, actions)
            np.asarray(state.observation), np.asarray(state.legal_action_mask)

    run()
    return count * len(steps) / best_seconds(run)


def single_game_rates() -> dict[str, float]:
    """Each peer plays the same games one at a time, with the quickest of its ways to get a board and its legal moves."""
    rust_reversi, creversi, pyspiel = map(importlib.import_module, ("rust_reversi", "creversi", "pyspiel"))
    games = [game.actions for game in flipsix.Opponent("random", seed=1).play_games(flipsix.Position(), 100)]
    othello, planes = pyspiel.load_game("othello"), np.empty((2, 8, 8), np.float32)

    def with_rust_reversi(get_board: Callable[[Any], object], get_moves: Callable[[Any], object]) -> None:
        for actions in games:
            board = rust_reversi.Board()
            for action in actions:
                board.do_pass() if action == PASS else board.do_move(action)
                get_board(board), get_moves(board), board.is_game_over()

    def with_creversi() -> None:
        for actions in games:
            board = creversi.Board()
            for action in actions:
                board.move(action)
                board.piece_planes(planes), list(board.legal_moves), board.is_game_over()

    def with_openspiel() -> None:
        for actions in games:
            state = othello.new_initial_state()
            for action in actions:
                state.observation_tensor(), state.legal_actions_mask()
                state.apply_action(action)
                state.is_terminal()

    def with_flipsix() -> None:
        for actions in games:
            game = flipsix.Game()
            for action in actions:
                game.play(action)
                game.cells(), game.legal(), game.is_over()

    board = rust_reversi.Board
    runs: dict[str, Callable[[], None]] = {
        "flipsix.Game": with_flipsix,
        "rust-reversi, lists": lambda: with_rust_reversi(board.get_board_matrix, board.get_legal_moves_tf),
        "rust-reversi, bitboards only": lambda: with_rust_reversi(board.get_board, board.get_legal_moves),
        "creversi": with_creversi,
        "OpenSpiel": with_openspiel,
    }
    return {name: sum(map(len, games)) / best_seconds(run) for name, run in runs.items()}


def steps() -> None:
    print("Steps a CPU second, with boards and masks")
    for name, rate in single_game_rates().items():
        print(f"  {name:32}{rate:14,.0f}")
    print(f"  {'Games in a batch':32}" + "".join(f"{count:14,}" for count in COUNTS))
    for name, size in (("reversi", 8), ("reversi", 20), ("connect6", 19)):
        for label, reuses_arrays in (("", False), (", with out", True)):
            rates = "".join(f"{batch_rate(name, size, count, reuses_arrays):14,.0f}" for count in COUNTS)
            print(f"  {f'Batch, {name} {size}{label}':32}{rates}")


def pgx() -> None:
    """A part of its own, since creversi needs a NumPy that is too old for the JAX on which pgx is fast."""
    print("Steps a CPU second, with boards and masks")
    for count in COUNTS:
        print(f"  {count:5,} games: pgx {pgx_rate(count):12,.0f}, Batch {batch_rate('reversi', 8, count):12,.0f}")


def calls() -> None:
    rust_reversi = importlib.import_module("rust_reversi")
    (whole,) = flipsix.Opponent("random", seed=2).play_games(flipsix.Position(), 1)
    opening, game, board = whole.actions[:20], flipsix.Game(), rust_reversi.Board()
    for action in opening:
        game.play(action)
        board.do_move(action)
    names = {"game": game, "position": game.position, "board": board, "action": whole.actions[20], "opening": opening}
    names |= {"Game": flipsix.Game, "Board": rust_reversi.Board}
    print(f"{'Nanoseconds a call':62}{'flipsix':>10}{'rust-reversi':>14}")
    for ours, theirs in (
        ("g = Game()\nfor a in opening: g.play(a)", "b = Board()\nfor a in opening: b.do_move(a)"),
        ("position.after(action)", "board.clone().do_move(action)"),
        ("game.legal_actions()", "board.get_legal_moves_vec()"),
        ("game.legal_bitboard()", "board.get_legal_moves()"),
        ("game.legal()", "board.get_legal_moves_tf()"),
        ("game.cells()", "board.get_board_matrix()"),
        ("game.is_legal(action)", "board.is_legal_move(action)"),
        ("game.is_over()", "board.is_game_over()"),
        ("game.must_pass()", "board.is_pass()"),
        ("game.turn", "board.get_turn()"),
        ("game.counts()", "board.black_piece_num(), board.white_piece_num()"),
        ("game.position", "board.clone()"),
        ("game.copy()", "board.clone()"),
        ("Game()", "Board()"),
    ):
        timers = [timeit.Timer(code, globals=names) for code in (ours, theirs)]
        # The two take turns, so that a slow spell of the machine falls on both.
        times = np.min([[timer.timeit(20_000) for timer in timers] for _ in range(25)], axis=0) / 20_000 * 1e9
        print(f"  {ours.replace(chr(10), '; '):60}{times[0]:10.0f}{times[1]:14.0f}")


def labels() -> None:
    reversi = flipsix.self_play("reversi", 8, 3000, level=4, random_plies=6, seed=1).cells
    wide = flipsix.self_play("reversi", 20, 10, level=4, random_plies=6, seed=1).cells
    connect6 = flipsix.self_play("connect6", 19, 100, level=3, seed=1).cells
    batch = flipsix.Batch.from_cells(reversi[:4096])
    print(f"{'Positions':46}{'a CPU second':>14}{'two threads over one':>24}")
    runs: list[tuple[str, int, Callable[[int], object]]] = [
        ("score_moves, 8x8, depth 1", len(reversi), lambda n: flipsix.score_moves(reversi, 1, threads=n)),
        ("score_moves, 8x8, depth 1, one at a time", 1, lambda n: flipsix.score_moves(reversi[20], 1, threads=n)),
        ("score_moves, 8x8, depth 2", 20_000, lambda n: flipsix.score_moves(reversi[:20_000], 2, threads=n)),
        ("score_moves, 8x8, depth 4", 3000, lambda n: flipsix.score_moves(reversi[:3000], 4, threads=n)),
        ("score_moves, 8x8, depth 8", 200, lambda n: flipsix.score_moves(reversi[:200], 8, threads=n)),
        ("score_moves, 20x20, depth 1", len(wide), lambda n: flipsix.score_moves(wide, 1, threads=n)),
        ("evaluate, 8x8", len(reversi), lambda n: flipsix.evaluate(reversi, threads=n)),
        ("evaluate, Connect6", len(connect6), lambda n: flipsix.evaluate(connect6, "connect6", threads=n)),
        ("policy", len(connect6), lambda n: flipsix.policy(connect6, threads=n)),
        ("Opponent, 8x8, random", len(batch), lambda n: flipsix.Opponent("random", threads=n).choose(batch)),
        ("Opponent, 8x8, level 3", len(batch), lambda n: flipsix.Opponent(3, threads=n).choose(batch)),
        ("self_play, 8x8, level 5", 6000, lambda n: flipsix.self_play("reversi", 8, 100, seed=1, threads=n)),
    ]
    for name, count, run in runs:
        cpu = best_seconds(lambda: run(1))  # noqa: B023
        one, two = (best_seconds(lambda: run(threads), time.perf_counter) for threads in (1, 2))  # noqa: B023
        print(f"  {name:44}{count / cpu:14,.0f}{one / two:24.2f}")


def memory() -> None:
    cells = np.resize(flipsix.self_play("reversi", 8, 1000, level=4, seed=1).cells, (10_000_000, 8, 8))
    arrays = cells.nbytes + flipsix.score_moves(cells).nbytes
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Ten million positions scored: {arrays / 2**20:,.0f} MiB of arrays, and a peak of {peak:,.0f} MiB")


def main() -> None:
    parts = {part.__name__: part for part in (steps, pgx, calls, labels, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    part = parts[parser.parse_args().part]
    if part in (steps, pgx, calls):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    part()


if __name__ == "__main__":
    main()
