#!/usr/bin/env python3
"""Labels Reversi positions with the engine, and fits a weight for each cell. Usage: fit_model.py [GAMES]"""

import sys

import flipsix
import numpy as np

games = int(sys.argv[1]) if sys.argv[1:] else 2000
samples = flipsix.self_play("reversi", 8, games, level=4, random_plies=6, seed=1)

# A pass has no move to score. The label of any other position is the score of its best move.
has_move = samples.actions < 64
cells, is_test = samples.cells[has_move], samples.games[has_move] % 10 == 0
labels = np.nanmax(flipsix.score_moves(cells, depth=2), axis=1)

# Random symmetries keep the model from learning the orientation in which games start.
cells = flipsix.transform_cells(cells, np.random.default_rng(1).integers(8, size=len(cells)))
mobility = [flipsix.Batch.from_cells(side).legal()[:, :64].sum(axis=1) for side in (cells, -cells)]
features = np.column_stack([cells.reshape(-1, 64), *mobility, np.ones(len(cells))])
weights = np.linalg.lstsq(features[~is_test], labels[~is_test], rcond=None)[0]

print(weights[:64].reshape(8, 8).round(1))
print(f"{len(cells)} positions. Mean error on the games held out:")
print(f"  always guessing 0: {np.abs(labels[is_test]).mean():.1f} discs")
print(f"  the model: {np.abs(features[is_test] @ weights - labels[is_test]).mean():.1f} discs")
