"""Games and positions."""

import copy
import pickle
from pathlib import Path
from xml.etree import ElementTree

import flipsix
import numpy as np
import pytest
from flipsix import Game, IllegalMoveError, Position
from playing import BEFORE_A_PASS, BOARDS, WIPE_OUT, played, random_game


@pytest.mark.parametrize(
    "moves", ["f5 d6", "f5d6", "5f, 6D", "black f5 d6", [37, 43], ["f5", 43], np.array([37, 43]), iter(["f5", "d6"])]
)
def test_moves_are_taken_in_every_form(moves):
    assert played(moves).moves == ["f5", "d6"]


@pytest.mark.parametrize(
    ("moves", "error", "words"),
    [
        ("f5 a1", IllegalMoveError, '"a1" flips no disc'),
        ("white f5", IllegalMoveError, "black is to move"),
        ("f5 nonsense", IllegalMoveError, "not a move"),
        ([37, 27], IllegalMoveError, "action 27, d4, is occupied"),
        (64, IllegalMoveError, "while there is a legal move"),
        (-1, IllegalMoveError, "from 0 to 64"),
        (2**70, IllegalMoveError, "from 0 to 64"),
        (37.0, TypeError, "not float"),
        (None, TypeError, "not NoneType"),
        (b"f5", TypeError, "not bytes"),
        ([37, [43]], TypeError, "not list"),
    ],
)
def test_a_bad_move_is_named_and_changes_nothing(moves, error, words):
    game = Game()
    with pytest.raises(error, match=words):
        game.play(moves)
    assert game == Game()


@pytest.mark.parametrize(
    ("name", "size", "words"),
    [("chess", 8, "not a game"), ("reversi", 7, "even sizes"), ("reversi", -8, "even sizes"), ("connect6", 27, "6 to")],
)
def test_a_bad_board_is_named(name, size, words):
    for make in (Game, Position, flipsix.Book, lambda *board: flipsix.Batch(*board, 1)):
        with pytest.raises(ValueError, match=words):
            make(name, size)


def test_a_forced_pass_may_be_left_out():
    game = played(BEFORE_A_PASS)
    assert (game.must_pass(), game.legal_moves(), game.legal_actions()) == (True, ["pass"], [64])
    assert game.position.after(20) == game.position.after("pass e3")
    game.play("e3")
    assert game == played(f"{BEFORE_A_PASS} pass e3")
    for each in (pickle.loads(pickle.dumps(game)), game):
        assert (each.undo(), each) == ("e3", played(BEFORE_A_PASS))


def test_the_end_of_a_game():
    game = played(WIPE_OUT)
    assert (game.result, game.turn, game.counts(), game.legal_moves(), game.moves_left) == (
        "black",
        None,
        (13, 0),
        [],
        0,
    )
    assert (game.cells().sum(), game.cells("black").sum()) == (-13, 13)
    with pytest.raises(IndexError, match="no move"):
        Game().undo()


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_every_view_of_a_position_agrees(name, size):
    for position in random_game(name, size).positions()[:-1:7]:
        actions, cells = position.legal_actions(), position.cells()
        assert np.flatnonzero(position.legal()).tolist() == actions
        assert [action for action in range(-1, size**2 + 2) if position.is_legal(action)] == actions
        assert [position.to_move(action) for action in actions] == position.legal_moves()
        assert [position.to_action(move) for move in position.legal_moves()] == actions
        assert position.legal_bitboard() == sum(1 << action for action in actions if action < size**2)
        assert position.bitboard(position.turn) == sum(1 << int(cell) for cell in np.flatnonzero(cells == 1))
        assert Position.from_cells(cells, name, position.turn) == position
        assert Position.parse(position.to_text(), name) == position


@pytest.mark.parametrize(("name", "size"), BOARDS)
def test_games_and_positions_are_pickled_copied_and_drawn(name, size):
    game = random_game(name, size, plies=6)
    for value in (game, game.position, flipsix.Record(game, black="Åsa [2]")):
        assert pickle.loads(pickle.dumps(value)) == copy.copy(value) == copy.deepcopy(value) == value
        assert ElementTree.fromstring(value._repr_svg_()).tag.endswith("svg")
    other = game.copy()
    other.undo()
    assert (len(game.moves), len(other.moves)) == (6, 5)


def test_stored_pickles_still_open():
    game, position, record, batch = pickle.loads((Path(__file__).parent / "stored-1.pickle").read_bytes())
    assert (game, position) == (played("f5 d6"), played("J9 K8", "connect6").position)
    assert (record.game, dict(record.headers), list(batch)) == (game, {"black": "Ann"}, [game.position])


def test_positions_are_keys_whatever_the_order_of_moves():
    assert len({played(moves, "connect6").position for moves in ("J9 K8 I8", "J9 I8 K8")}) == 1
    assert len({played(move).position.transform(symmetry) for move in ("f5", "d3") for symmetry in range(8)}) == 8
    with pytest.raises(TypeError, match="unhashable"):
        hash(Game())


def test_openings_have_names():
    assert (Game.from_opening("tiger").moves, played("f5 d6 c3 d3 c4").opening) == (
        ["f5", "d6", "c3", "d3", "c4"],
        "Tiger",
    )
    with pytest.raises(ValueError, match="Tiger"):
        Game.from_opening("Tigre")


def test_a_generator_of_moves_may_read_its_game():
    game = Game()
    game.play(game.to_action(move) for move in ("f5", "d6"))
    assert game.moves == ["f5", "d6"]
