"""What is best written in NumPy: self-play as arrays, the eight symmetries, and conversions between dtypes."""

import math
from collections.abc import Iterator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._flipsix import Game, Opponent, Position, samples, symmetries
from ._results import Samples

# Games are played this many at a time, so that they are never all in memory beside their arrays.
_GAMES_AT_A_TIME = 4096


def self_play(
    name: str,
    size: int | None,
    count: int,
    *,
    level: SupportsIndex | str = 5,
    seed: SupportsIndex | None = None,
    random_plies: int = 0,
    depth: int | None = None,
    nodes: int | None = None,
    threads: int | None = None,
) -> Samples:
    """`count` games of a level against itself, each after `random_plies` random moves.

    The other options are those of `Opponent`, whose `play_games` gives the games themselves.
    """
    if count < 1:
        raise ValueError(f"count must be at least 1, not {count}")
    start, player = Position(name, size), Opponent(level, seed=seed, depth=depth, nodes=nodes, threads=threads)

    def games() -> Iterator[Game]:
        for played in range(0, count, _GAMES_AT_A_TIME):
            yield from player.play_games(start, min(count - played, _GAMES_AT_A_TIME), random_plies=random_plies)

    return samples(games(), threads=threads)


def transform_cells(cells: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """Boards of shape (..., size, size) under a symmetry from 0 to 7: one for all, or one for each board."""
    boards = np.asarray(cells)
    if boards.ndim < 2 or boards.shape[-1] != boards.shape[-2]:
        raise ValueError(f"cells must have the shape (..., size, size), not {boards.shape}")
    return transform_policy(boards.reshape(*boards.shape[:-2], boards.shape[-1] ** 2), symmetry).reshape(boards.shape)


def transform_policy(values: ArrayLike, symmetry: ArrayLike) -> NDArray[Any]:
    """As `transform_cells`, for scores, probabilities or masks with a last axis of size * size, or one more."""
    rows = np.asarray(values)
    width = rows.shape[-1] if rows.ndim else 0
    size = math.isqrt(width)
    if size == 0 or width - size * size > 1:
        raise ValueError(f"the last axis must have size * size values, or one more, but the shape is {rows.shape}")
    sources = symmetries(size).argsort()[:, :width]
    chosen = _symmetry_of_each(symmetry, rows.shape[:-1])
    if chosen.ndim == 0:
        return np.asarray(rows.take(sources[chosen], axis=-1))
    # One gather for each symmetry needs no index for every value, which would be larger than the values.
    images = np.empty_like(rows)
    for number, source in enumerate(sources):
        images[chosen == number] = rows[chosen == number].take(source, axis=-1)
    return images


def transform_actions(actions: ArrayLike, size: int, symmetry: ArrayLike) -> NDArray[np.int64]:
    """As `transform_cells`, for actions. A pass stays a pass."""
    images, numbers = symmetries(size), _checked("an action", actions, size * size)
    chosen = _symmetry_of_each(symmetry, numbers.shape)
    return np.asarray(images[chosen.reshape(chosen.shape + (1,) * (numbers.ndim - chosen.ndim)), numbers])


def converted(name: str, values: ArrayLike, dtype: np.dtype[Any]) -> NDArray[Any]:
    """For the extension module: a C-contiguous copy of the argument `name` as `dtype`, which must change no value."""
    given = np.asarray(values)
    if given.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be an array of numbers, not of {given.dtype}")
    with np.errstate(invalid="ignore"):
        copy = given.astype(dtype, order="C")
    if not np.can_cast(given.dtype, dtype) and (changed := given[copy != given]).size:
        raise ValueError(f"{name} has the value {changed[0]}, which is no {dtype}")
    return copy


def _symmetry_of_each(symmetry: ArrayLike, shape: tuple[int, ...]) -> NDArray[np.integer[Any]]:
    """The symmetries, whose axes are the first of the boards' `shape`."""
    chosen = _checked("symmetry", symmetry, 7)
    if chosen.shape != shape[: chosen.ndim]:
        raise ValueError(f"symmetry has the shape {chosen.shape}, but the boards have {shape}")
    return chosen


def _checked(name: str, values: ArrayLike, highest: int) -> NDArray[np.integer[Any]]:
    """Refuses what NumPy's indexing would take in another sense: negative numbers and masks."""
    numbers = np.asarray(values)
    if numbers.dtype.kind not in "iu":
        raise TypeError(f"{name} must be a whole number, not {numbers.dtype}")
    if (outside := numbers[(numbers < 0) | (numbers > highest)]).size:
        raise ValueError(f"{name} must be from 0 to {highest}, not {outside[0]}")
    return numbers
