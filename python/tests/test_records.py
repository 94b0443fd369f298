"""Records, the explorer and books."""

import pickle
from functools import partial

import flipsix
import pytest
from flipsix import Book, Engine, Explorer, Game, Record
from playing import WIPE_OUT, played

CLUB = """(;GM[2]PB[Ann]PW[Bo]RE[B+R]DT[2001];B[f5]C[Usual.];W[d6])
(;GM[2]PB[Bo]PW[Ann]RE[B+4]DT[2002];B[d3];W[c3])
"""


@pytest.fixture
def club(tmp_path):
    (path := tmp_path / "club.sgf").write_text(CLUB)
    return path


def test_a_record_has_its_headers_result_and_comments(club):
    record = Record.load(club)
    assert dict(record.headers) == {"black": "Ann", "white": "Bo", "date": "2001"}
    assert (record.game.moves, record.result, record.comment(1)) == (["f5", "d6"], "black", "Usual.")
    assert [each.margin for each in flipsix.read_records(club)] == [None, 4]
    record.set_headers(white=None, round=3)
    record.game = played("f5 f6")
    record.result = "draw"
    record.add_comment(2, "Diagonal.")
    again = Record.parse(record.to_text())
    assert dict(again.headers) == {"black": "Ann", "round": "3", "date": "2001"}
    assert (again.result, again.comment(1), again.comment(2)) == ("draw", "Usual.", "Diagonal.")
    with pytest.raises(ValueError, match="'blak' is not a header"):
        record.set_headers(black="Cy", blak="Cy")
    assert record.headers["black"] == "Ann"


def test_guesses_and_losses_are_warnings(club):
    with pytest.warns(UserWarning, match="no side to move"):
        flipsix.Position.parse("-----OX--XO-----")
    with pytest.warns(UserWarning, match="not kept: names"):
        assert Record.load(club).to_text("transcript") == "f5d6\n"


def test_a_bad_game_raises_or_is_skipped(club):
    club.write_text("(;GM[2];B[a1])\n" + CLUB)
    with pytest.raises(ValueError, match="game 1.*flips no disc"):
        list(flipsix.read_records(club))
    with pytest.warns(UserWarning, match="skipped.*game 1"):
        assert len(flipsix.samples(flipsix.read_records(club, skip_bad=True))) == 4
    with pytest.raises(FileNotFoundError):
        flipsix.read_records(club.with_name("missing.sgf"))
    with pytest.raises(IsADirectoryError):
        Record.load(club.parent)


def test_saving_loses_no_games_unless_it_is_forced(club):
    flipsix.save_records(club, [club, played(WIPE_OUT)])
    assert [record.result for record in flipsix.read_records(club)] == ["black"] * 3
    book = Book.built_in(size=6)
    for save in (
        Record(Game()).save,
        lambda path: flipsix.save_records(path, [Game()] * 2),
        partial(book.save, format="packed"),
    ):
        with pytest.raises(OSError, match="force=True"):
            save(club)
    assert len(list(flipsix.read_records(club))) == 3
    Record(played("f5")).save(club, force=True)
    assert [record.game.moves for record in flipsix.read_records(club)] == [["f5"]]


def test_the_explorer_finds_games_in_any_orientation(club):
    explorer = Explorer(club)
    found = explorer.explore(played("f5"))
    assert sorted(next.turn for next in found.continuations) == ["d6", "f6"]
    assert (found.results.games, found.results.losses) == (2, 2)
    assert explorer.explore(Game(), player="Ann").results.percent == 50
    assert [explorer[index].headers["black"] for index in explorer.explore(Game(), year=2002).indices] == ["Bo"]
    with pytest.raises(ValueError, match="not a filter"):
        explorer.explore(Game(), plaer="Ann")
    with pytest.raises(TypeError, match="not int"):
        explorer.add([club, 3])
    assert len(explorer) == len(list(explorer)) == 2


@pytest.mark.parametrize(("name", "size", "moves"), [("reversi", 10, "g6 e7"), ("connect6", 13, "G6 H5 F5")])
def test_a_book_is_built_saved_and_played_from(tmp_path, name, size, moves):
    book, game = Book(name, size), played(moves, name, size)
    book.add(game, depth=2)
    added = len(book)
    book.grow(5, game, depth=2)
    assert len(book) == added + 5
    book.save(tmp_path / "mine.book")
    loaded, engine = Book.load(tmp_path / "mine.book"), Engine()
    engine.load(tmp_path / "mine.book")
    assert loaded.lines(game) == engine.book(game) == book.lines(game) != []
    part = book.pruned(plies=1)
    assert len(part) < len(book)
    part.merge(book)
    part.merge(part)
    assert len(part) == len(book)
    with pytest.raises(ValueError, match="8"):
        book.merge(Book.built_in())


def test_a_pickle_keeps_the_headers_that_sgf_cannot():
    record = Record.parse("(;GM[Othello]PB[a]PW[b]DT[2003.12.15_13:24:03.MST]TY[8]B[f5//0.01]W[d6];)")
    again = pickle.loads(pickle.dumps(record))
    assert (again, again.headers["time"]) == (record, "13:24:03")
    with pytest.raises(ValueError, match="komi must be a number"):
        record.set_headers(komi="abc")


def test_variations_that_were_not_read_are_not_saved_over(tmp_path):
    text = '[Event "?"]\n\n1. f5 d6 2. c3 *\n\n[Event "?"]\n\n1. f5 d6 (1... f6) 2. c3 *\n'
    (path := tmp_path / "games.pgn").write_text(text)
    with pytest.raises(OSError, match="would not be kept"):
        flipsix.save_records(path, path)
    assert (path.read_text(), list(tmp_path.iterdir())) == (text, [path])
    with pytest.raises(FileNotFoundError):
        flipsix.save_records(tmp_path / "missing/games.pgn", Game())
