"""Batches, labels, opponents, samples and symmetries."""

import pickle
import tracemalloc

import flipsix
import numpy as np
import pytest
from flipsix import Batch, Engine, IllegalMoveError, Opponent, Position
from numpy.testing import assert_array_equal
from playing import BEFORE_A_PASS, BOARDS, CONNECT6_WIN, WIPE_OUT, played, random_game


def stacked(positions):
    return np.stack([position.cells() for position in positions])


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_a_batch_plays_a_game_and_starts_again(name, size):
    game, batch = random_game(name, size), Batch(name, size, 2)
    for position, action in zip(game.positions(), game.actions, strict=False):
        assert_array_equal(batch.cells(), [position.cells()] * 2)
        assert_array_equal(batch.legal(), [position.legal()] * 2)
        assert batch.colours().tolist() == [int(position.turn == "white")] * 2
        rewards, done = batch.step([action] * 2)
    assert rewards.tolist() == [{position.turn: 1, "draw": 0}.get(game.result, -1)] * 2
    assert done.all()
    assert list(batch) == [game.start] * 2


def test_the_arrays_have_their_types_and_are_the_callers_own():
    batch = Batch("reversi", 8, 3)
    cells, legal = batch.cells(), batch.legal()
    rewards, done = batch.step(np.array([37, 0, 19, 0, 26], np.uint8)[::2])
    assert [array.dtype for array in (cells, legal, rewards, done)] == [np.int8, np.bool_, np.float32, np.bool_]
    assert_array_equal(cells, [Position().cells()] * 3)
    assert Batch("connect6", 19, 0).legal().shape == (0, 362)


@pytest.mark.parametrize(
    ("actions", "error", "words"),
    [
        ([37, 0], IllegalMoveError, "game 1: action 0 flips no disc"),
        ([37, -1], IllegalMoveError, "game 1: action -1 is off the board"),
        ([37], ValueError, r"shape \(2,\), not \(1,\)"),
        ([[37, 37]], ValueError, "shape"),
        (37, ValueError, "shape"),
        ([37, 37.5], ValueError, "37.5"),
        ([37, np.nan], ValueError, "nan"),
        (["f5", "f5"], TypeError, "numbers"),
        (None, TypeError, "numbers"),
    ],
)
def test_bad_actions_are_named_and_change_nothing(actions, error, words):
    batch = Batch("reversi", 8, 2)
    with pytest.raises(error, match=words):
        batch.step(actions)
    assert list(batch) == [Position()] * 2


def test_a_batch_is_set_up_reset_and_pickled():
    positions = random_game("connect6", 9, plies=5).positions()
    batch = Batch.from_positions(positions)
    assert list(batch) == list(Batch.from_cells(batch.cells(), "connect6")) == positions
    assert list(pickle.loads(pickle.dumps(batch))) == positions
    batch.reset(np.arange(6) > 1)
    batch[-1] = positions[3]
    assert list(batch) == [positions[index] for index in (0, 1, 0, 0, 0, 3)]
    with pytest.raises(ValueError, match="game 0 is reversi 8, in a batch of connect6 9"):
        batch[0] = Position()
    with pytest.raises(ValueError, match="is over"):
        Batch.from_positions([played(WIPE_OUT)])
    with pytest.raises(MemoryError):
        Batch("reversi", 8, 2**60)


def test_deep_scores_are_exact_and_shaped_as_their_boards():
    positions = [random_game(plies=52, seed=seed).position for seed in range(6)]
    scores = flipsix.score_moves(stacked(positions).reshape(2, 3, 8, 8), depth=8)
    assert (scores.shape, scores.dtype) == ((2, 3, 64), np.float32)
    for position, row in zip(positions, scores.reshape(6, 64), strict=True):
        exact = {line.actions[0]: line.score for line in Engine().analyze(position, depth=8)}
        assert {action: row[action] for action in np.flatnonzero(~np.isnan(row))} == exact
    assert np.isnan(flipsix.score_moves(stacked([played(BEFORE_A_PASS), played(WIPE_OUT)]))).all()


def test_any_layout_of_the_cells_gives_the_same_scores():
    cells = stacked(random_game(plies=20).positions())
    scores = flipsix.score_moves(cells)
    for same in (np.asfortranarray(cells), cells.astype(np.float32), cells.astype(">i4"), cells.tolist()):
        assert_array_equal(flipsix.score_moves(same), scores)
    assert_array_equal(flipsix.score_moves(cells[::-2]), scores[::-2])
    assert_array_equal(flipsix.score_moves(cells[3]), scores[3])
    assert flipsix.score_moves(cells[:0]).shape == (0, 64)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: flipsix.score_moves(np.zeros((3, 64))), "shape"),
        (lambda: flipsix.score_moves(np.zeros((3, 7, 7))), "even sizes"),
        (lambda: flipsix.score_moves(np.zeros((3, 0, 0))), "even sizes"),
        (lambda: flipsix.score_moves(np.full((8, 8), 2)), "board 0 has a cell of 2"),
        (lambda: flipsix.score_moves(np.full((8, 8), 257)), "257"),
        (lambda: flipsix.score_moves(np.zeros((8, 8)), depth=0), "depth"),
        (lambda: flipsix.score_moves(Batch("connect6", 8, 1)), "only Reversi"),
        (lambda: flipsix.policy(Batch("reversi", 8, 1)), "only Connect6"),
        (lambda: flipsix.evaluate([[1] * 6] * 3 + [[-1] * 6] * 3, "connect6"), "both sides have six"),
        (lambda: Opponent("max"), "needs a depth"),
        (lambda: flipsix.transform_cells(np.zeros((8, 8)), -1), "from 0 to 7"),
        (lambda: flipsix.transform_cells(np.zeros((3, 8, 8)), [1, 2]), "shape"),
        (lambda: flipsix.transform_actions([-1], 8, 1), "from 0 to 64"),
    ],
)
def test_bad_arrays_are_named(call, words):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_evaluations_are_the_engines_and_the_end_has_its_result(name, size):
    game, engine = random_game(name, size), Engine()
    positions = game.positions()[:-1:5]
    expected = np.float32([engine.evaluate(position) for position in positions])
    assert_array_equal(flipsix.evaluate(stacked(positions), name), expected)
    assert np.sign(flipsix.evaluate(game.cells("black"), name)) == {"black": 1, "draw": 0, "white": -1}[game.result]


@pytest.mark.parametrize("nodes", [None, 20_000])
def test_the_policy_shares_one_among_the_empty_cells(nodes):
    cells = stacked(played(CONNECT6_WIN, "connect6").positions()[::2] + [played(CONNECT6_WIN, "connect6")])
    shares = flipsix.policy(cells, nodes=nodes)
    assert np.allclose(shares.sum(1), 1, atol=1e-4)
    assert not shares[cells.reshape(len(cells), -1) != 0].any()
    assert_array_equal(flipsix.policy(cells[::-1], nodes=nodes, threads=1)[::-1], shares)


@pytest.mark.parametrize(("name", "size", "level"), [("reversi", 8, 6), ("connect6", 11, 5)])
def test_an_opponent_beats_random_play_and_repeats_on_any_threads(name, size, level):
    def match(threads):
        batch, strong, weak = Batch(name, size, 8), Opponent(level, seed=1, threads=threads), Opponent("random", seed=2)
        results = []
        while len(results) < 8:
            is_strong = batch.colours() == np.arange(8) % 2
            actions = strong.choose(batch, is_strong)
            assert (actions[~is_strong] == -1).all()
            rewards, done = batch.step(np.where(is_strong, actions, weak.choose(batch)))
            results += np.where(is_strong, rewards, -rewards)[done].tolist()
        return results, list(batch)

    results, positions = match(1)
    assert np.mean(results) > 0.7
    assert match(3) == (results, positions)


@pytest.mark.parametrize(("name", "size"), [("reversi", 6), ("connect6", 9)])
def test_self_play_replays_to_its_boards_and_results(name, size):
    samples = flipsix.self_play(name, size, 5, level=3, seed=1, random_plies=2)
    for index in range(5):
        rows = samples.games == index
        game = played(samples.actions[rows], name, size)
        positions = game.positions()[:-1]
        assert_array_equal(samples.cells[rows], stacked(positions))
        assert samples.results[rows].tolist() == [{each.turn: 1, "draw": 0}.get(game.result, -1) for each in positions]
    again = flipsix.self_play(name, size, 5, level=3, seed=1, random_plies=2, threads=1)
    assert_array_equal(again.actions, samples.actions)


def test_a_symmetry_moves_cells_masks_scores_and_actions_alike():
    positions = random_game(plies=15).positions()
    symmetries, cells = np.arange(16) % 8, stacked(positions)
    images = [position.transform(symmetry) for position, symmetry in zip(positions, symmetries, strict=True)]
    assert_array_equal(flipsix.transform_cells(cells, symmetries), stacked(images))
    assert_array_equal(flipsix.transform_cells(cells, 4), cells.swapaxes(1, 2))
    legal = flipsix.transform_policy(Batch.from_positions(positions).legal(), symmetries)
    assert_array_equal(legal, Batch.from_positions(images).legal())
    scores = flipsix.transform_policy(flipsix.score_moves(cells), symmetries)
    assert_array_equal(scores, flipsix.score_moves(stacked(images)))
    actions = flipsix.transform_actions([position.legal_actions()[0] for position in positions], 8, symmetries)
    assert legal[np.arange(16), actions].all()


def test_symmetries_belong_to_the_first_axes_of_actions_too():
    assert flipsix.transform_actions([[1, 2], [1, 2]], 8, [0, 1]).tolist() == [[1, 2], [6, 5]]
    with pytest.raises(ValueError, match="shape"):
        flipsix.transform_actions([[1, 2, 3], [1, 2, 3]], 8, [0, 1, 2])


def test_a_set_up_position_keeps_its_stones_left_in_labels():
    game = flipsix.Record.parse("(;GM[511]SZ[19]AB[aa][bb][cc][dd]AW[jj]PL[W];W[kk])").game
    assert flipsix.evaluate(Batch.from_positions([game]))[0] == flipsix.evaluate(game) == Engine().evaluate(game)


def test_a_conversion_takes_memory_for_bytes_only():
    cells = np.zeros((20_000, 8, 8))
    tracemalloc.start()
    flipsix.evaluate(cells)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < cells.nbytes / 2


def test_boards_and_masks_are_written_to_out():
    batch, cells, legal = Batch("connect6", 9, 2), np.full((3, 2, 9, 9), 7, np.int8), np.ones((2, 82), bool)
    batch.step([1, 2])
    assert batch.legal(out=legal) is legal
    assert_array_equal(legal, batch.legal())
    batch.cells(out=cells[1])
    assert_array_equal(cells[1], batch.cells())
    for bad in (cells, cells[:2, 0], cells[0].astype(int), np.broadcast_to(cells[0], (2, 9, 9)), []):
        with pytest.raises(ValueError, match=r"int8 array of shape \(2, 9, 9\)"):
            batch.cells(out=bad)
