"""A Reversi and Connect6 engine for every board size, with fast batches and labels for machine learning."""

import importlib
from typing import TYPE_CHECKING

from ._flipsix import (
    Batch,
    Book,
    Engine,
    Explorer,
    Game,
    IllegalMoveError,
    Opponent,
    Position,
    Record,
    RecordReader,
    __version__,
    evaluate,
    policy,
    read_records,
    samples,
    save_records,
    score_moves,
    symmetries,
)

if TYPE_CHECKING:
    from ._arrays import self_play, transform_actions, transform_cells, transform_policy
    from ._results import Continuation, Exploration, Line, PlayerStats, Results, Review, ReviewedTurn, Samples
else:

    def __getattr__(name: str) -> object:
        # These modules import NumPy and dataclasses, which the program `flipsix` must not wait for at each start.
        if name in __all__:
            return getattr(importlib.import_module("._results" if name[0].isupper() else "._arrays", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Batch",
    "Book",
    "Continuation",
    "Engine",
    "Exploration",
    "Explorer",
    "Game",
    "IllegalMoveError",
    "Line",
    "Opponent",
    "PlayerStats",
    "Position",
    "Record",
    "RecordReader",
    "Results",
    "Review",
    "ReviewedTurn",
    "Samples",
    "__version__",
    "evaluate",
    "policy",
    "read_records",
    "samples",
    "save_records",
    "score_moves",
    "self_play",
    "symmetries",
    "transform_actions",
    "transform_cells",
    "transform_policy",
]
