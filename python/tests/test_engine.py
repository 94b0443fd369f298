"""Searches, with their callbacks, threads and signals."""

import math
import os
import signal
import threading
import time

import flipsix
import numpy as np
import pytest
from flipsix import Engine, Game
from playing import BEFORE_A_PASS, BOARDS, CONNECT6_WIN, WIPE_OUT, played, random_game


def test_solve_gives_the_known_value_with_a_line_to_the_end():
    game = Game("reversi", 4)
    line = Engine().solve(game)
    game.play(line.pv)
    assert (line.score, line.exact, game.result) == (-10, True, "white")
    assert not Engine().solve(Game(), nodes=1000).exact


def test_a_connect6_win_is_found_and_proved():
    game, engine = played(CONNECT6_WIN, "connect6"), Engine()
    line = engine.solve(game, nodes=100_000)
    assert (line.score, line.exact, line.chance, len(line.actions)) == (math.inf, True, 100, 2)
    assert f"black wins within {line.win_in} turns" in engine.prove(game, nodes=100_000).comment(11)
    assert engine.prove(played("J9", "connect6"), nodes=100) is None


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_a_chosen_turn_can_be_played_as_text_or_actions(name, size):
    position = random_game(name, size, plies=3).position
    line = Engine().choose(position, nodes=500)
    assert position.after(line.turn) == position.after(line.actions)
    assert position.after(line.turn).turn != position.turn


def test_a_forced_pass_is_chosen():
    assert Engine().choose(played(BEFORE_A_PASS), depth=2).actions == (64,)


def test_a_seed_repeats_a_level_and_seeds_differ():
    def opening(seed):
        game, engine = Game(), Engine(level=10, seed=seed)
        for _ in range(8):
            game.play(engine.choose(game, depth=4).turn)
        return tuple(game.moves)

    assert opening(1) == opening(1)
    assert len({opening(seed) for seed in range(10)}) > 3


def test_the_callback_gets_each_iteration_on_the_callers_thread():
    seen = []
    lines = Engine().analyze(
        played("f5"), depth=5, callback=lambda lines: seen.append((lines[0].depth, threading.current_thread()))
    )
    assert seen == [(depth, threading.current_thread()) for depth in range(1, 6)]
    assert sorted(line.turn for line in lines) == ["d6", "f4", "f6"]


def test_a_callback_can_stop_or_fail_an_endless_search():
    engine = Engine()
    lines = engine.analyze(Game(), time=math.inf, callback=lambda lines: lines[0].depth < 6 or engine.stop())
    assert 6 <= lines[0].depth <= 7
    with pytest.raises(ZeroDivisionError):
        engine.analyze(Game(), time=math.inf, callback=lambda lines: 1 / 0)
    with pytest.raises(RuntimeError, match="is searching"):
        engine.analyze(Game(), time=math.inf, callback=lambda lines: engine.choose(Game()))
    assert engine.perft(Game(), 6) == 8200


def test_another_thread_runs_during_a_search_and_can_stop_it():
    engine, started, found = Engine(), threading.Event(), []
    searcher = threading.Thread(target=lambda: found.append(engine.solve(Game(), callback=lambda _: started.set())))
    searcher.start()
    assert started.wait(60)
    engine.stop()
    searcher.join(60)
    assert [line.exact for line in found] == [False]


ENDLESS = {
    "solve": lambda: Engine(threads=2).solve(Game()),
    "connect6": lambda: Engine().analyze(played("J9", "connect6"), time=math.inf),
    "perft": lambda: Engine().perft(Game(), 30),
    "review": lambda: Engine().review(played("f5 d6"), depth=50),
    "score_moves": lambda: flipsix.score_moves(flipsix.Batch("reversi", 8, 4), depth=60),
    "policy": lambda: flipsix.policy(played("J9", "connect6").cells(), nodes=10**12),
    "opponent": lambda: flipsix.Opponent("max", depth=50).choose(flipsix.Batch("reversi", 10, 4)),
    "self_play": lambda: flipsix.self_play("reversi", 8, 10**9, level=9),
    "book": lambda: flipsix.Book().grow(100, depth=50),
}


@pytest.mark.parametrize("work", ENDLESS.values(), ids=ENDLESS)
def test_ctrl_c_ends_endless_work(work):
    # A shell's background job starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        work()
    signal.signal(signal.SIGINT, before)


def test_a_time_limit_is_in_seconds():
    started = time.monotonic()
    line = Engine().analyze(Game(), time=0.1)[0]
    assert 0.05 <= line.time <= time.monotonic() - started


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Engine(level=11), ValueError, "not a level"),
        (lambda: Engine(threads=0), ValueError, "threads must be from 1 to 64"),
        (lambda: Engine(hash=-1), ValueError, "hash must be"),
        (lambda: Engine(variety=math.nan), ValueError, "variety must be"),
        (lambda: Engine(seed=-1), ValueError, "seed must be"),
        (lambda: Engine().choose(Game(), time=math.nan), ValueError, "time must be"),
        (lambda: Engine().choose(Game(), depth=0), ValueError, "depth must be"),
        (lambda: Engine().choose(played(WIPE_OUT)), ValueError, "over: black has won"),
        (lambda: Engine().choose("f5"), TypeError, "a Game or a Position, not str"),
        (lambda: Engine().analyze(Game(), callback=1), TypeError, "callback"),
        (lambda: Engine().prove(Game()), ValueError, "only Connect6"),
        (lambda: Engine().load("missing.weights"), FileNotFoundError, "missing.weights"),
        (lambda: Engine().load(__file__), ValueError, "not a flipsix"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_review_finds_the_blunder():
    review = Engine().review(played(WIPE_OUT), depth=4)
    assert [turn.played for turn in review.turns] == WIPE_OUT.split()
    assert (review.turns[-2].mark, review.turns[-1].score) == ("blunder", 64)
    assert np.isclose(review.white.loss, sum(turn.loss for turn in review.turns if turn.colour == "white"))
    assert str(review).startswith("Black")
