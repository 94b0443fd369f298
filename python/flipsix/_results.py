"""What searches, reviews, the explorer and `samples` return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ._flipsix import Position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Line:
    """A turn with its score for the side to move, and the play that is expected to follow."""

    turn: str
    """What to play now, as `Game.play` takes it: "f5", "pass", or in Connect6 "K8 I10"."""
    actions: tuple[int, ...]
    """The turn as one or two actions."""
    score: float
    """Discs in Reversi. In Connect6, hundredths of the log-odds of winning, and infinite for a forced win or loss."""
    exact: bool
    """Whether the score is proved."""
    pv: tuple[str, ...]
    """The principal variation, from the turn on."""
    chance: float | None
    """Connect6: the chance of winning, from 0 to 100."""
    win_in: int | None
    """Connect6: the turns to a forced win, negative for a loss."""
    depth: int
    """Plies in Reversi, and a measure of work in Connect6."""
    nodes: int
    """The nodes of the whole search."""
    time: float
    """The seconds of the whole search."""


@dataclass(frozen=True)
class ReviewedTurn:
    """A turn's judgement. Scores are for its player: discs, or in Connect6 the chance of winning from 0 to 100."""

    number: int
    """The move number, from 1. Passes do not count."""
    colour: Literal["black", "white"]
    position: Position
    """Where it was played."""
    played: str
    score: float
    best: str
    best_score: float
    loss: float
    exact: bool
    """Whether both scores are proved."""
    mark: Literal["inaccuracy", "mistake", "blunder"] | None
    theory: Literal["book", "prescribed"] | None
    """Why it counts as best, whatever the search found."""
    missed_win: bool
    allowed_win: bool


@dataclass(frozen=True)
class PlayerStats:
    """One side's totals in a review."""

    turns: int
    loss: float
    best_turns: int
    inaccuracies: int
    mistakes: int
    blunders: int


@dataclass(frozen=True)
class Review:
    """A game with a judgement of each turn. It prints as its summary."""

    turns: tuple[ReviewedTurn, ...]
    black: PlayerStats
    white: PlayerStats
    opening: str | None
    turning_point: int | None
    """The number of the last move that gave up a clear lead, fell clearly behind, or allowed a forced win."""
    summary: str

    def __str__(self) -> str:
        return self.summary


@dataclass(frozen=True)
class Results:
    """How some games went for one side."""

    games: int
    """All of them, also those with no known result."""
    wins: int
    draws: int
    losses: int
    percent: float | None
    """The share of the points, with half a point for a draw."""
    mean_margin: float | None
    """The mean difference in discs."""


@dataclass(frozen=True)
class Continuation:
    """One way in which the games of an exploration went on."""

    turn: str
    actions: tuple[int, ...]
    mirrors: tuple[str, ...]
    """In a symmetric position, the mirror images of the turn. Their games count here too."""
    results: Results
    indices: tuple[int, ...]
    """The games, as indices into the explorer."""


@dataclass(frozen=True)
class Exploration:
    """The games that reached a position."""

    results: Results
    continuations: tuple[Continuation, ...]
    """The turns played next, the most frequent first."""
    indices: tuple[int, ...]
    """The games, as indices into the explorer."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Games as arrays, with a row for every disc, stone and pass. `np.savez(path, **vars(samples))` stores them."""

    cells: NDArray[np.int8]
    """The board before the move, of shape (count, size, size): 1 for the mover, and -1 for its opponent."""
    actions: NDArray[np.int16]
    """The move played."""
    colours: NDArray[np.int8]
    """The mover: 0 for Black, and 1 for White."""
    results: NDArray[np.float32]
    """How the game ended for the mover: 1, 0 or -1, or NaN if that is not known."""
    margins: NDArray[np.float32]
    """The mover's final lead in discs, or NaN if that is not known."""
    games: NDArray[np.int64]
    """The index of the game. Split by it, so that no game is in both a training and a test set."""

    def __len__(self) -> int:
        return len(self.actions)
