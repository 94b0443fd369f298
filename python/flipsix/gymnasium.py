"""A Gymnasium environment against a level. Importing this registers `flipsix/Reversi-v0` and `flipsix/Connect6-v0`."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import Engine, Game

Cells = NDArray[np.int8]
_COLOURS = ("black", "white")


class FlipsixEnv(gymnasium.Env[Cells, np.int64]):
    """One game against the engine.

    The observation is the board, with 1 for the agent and -1 for the engine. A step is one disc, stone or forced pass
    of the agent, and then the engine's turn if that has come. The legal actions are in `info["action_mask"]` and
    `action_masks()`. An illegal one loses the game. The reward is 1, 0 or -1 at the end, and 0 before it.

    `colour` is the agent's, by default drawn for each game. `nodes` limits the engine's searches, and the level "max"
    needs it.
    """

    metadata = {"render_modes": ["ansi"], "render_fps": 2}  # noqa: RUF012

    def __init__(
        self,
        name: str = "reversi",
        size: int | None = None,
        level: int | str = 3,
        colour: str | None = None,
        nodes: int | None = None,
        render_mode: str | None = None,
    ) -> None:
        if colour not in (None, *_COLOURS):
            raise ValueError(f"{colour!r} is not a colour; use black, white or None")
        if str(level).lower() == "max" and nodes is None:
            raise ValueError("the level max needs a number of nodes")
        self.game = Game(name, size)
        self.colour = colour
        self.render_mode = render_mode
        self.observation_space = gymnasium.spaces.Box(-1, 1, (self.game.size, self.game.size), np.int8)
        self.action_space = gymnasium.spaces.Discrete(self.game.size**2 + 1)
        self._fixed_colour, self._level, self._nodes = colour, level, nodes
        self._engine = self._new_engine()
        self._has_ended = False

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_engine": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._engine = self._new_engine()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Cells, dict[str, Any]]:
        super().reset(seed=seed)
        self.game = Game(self.game.name, self.game.size)
        self.colour = self._fixed_colour or _COLOURS[self.np_random.integers(2)]
        # What earlier games left in the table would change the engine's moves, which must follow from the seed.
        self._engine.clear()
        self._has_ended = False
        self._reply()
        return self._observe(), self._info()

    def step(self, action: np.int64 | int) -> tuple[Cells, float, bool, bool, dict[str, Any]]:
        if self._has_ended:
            return self._observe(), 0.0, True, False, self._info()
        if not self.game.is_legal(action):
            self._has_ended = True
            return self._observe(), -1.0, True, False, {**self._info(), "illegal_action": True}
        self.game.play(action)
        self._reply()
        self._has_ended = self.game.is_over()
        reward = 0.0 if self.game.result in (None, "draw") else 1.0 if self.game.result == self.colour else -1.0
        return self._observe(), reward, self._has_ended, False, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that Stable-Baselines3's MaskablePPO asks for."""
        return self.game.legal()

    def render(self) -> Any:
        return str(self.game) if self.render_mode == "ansi" else None

    def _new_engine(self) -> Engine:
        return Engine(level=self._level, hash=16)

    def _reply(self) -> None:
        self._engine.configure(seed=self.np_random.integers(2**63))
        while self.game.turn not in (None, self.colour):
            self.game.play(self._engine.choose(self.game, time=float("inf"), nodes=self._nodes).actions)

    def _observe(self) -> Cells:
        return self.game.cells(self.colour)

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.game.legal().view(np.int8), "colour": self.colour}


gymnasium.register("flipsix/Reversi-v0", f"{__name__}:FlipsixEnv", kwargs={"name": "reversi"})
gymnasium.register("flipsix/Connect6-v0", f"{__name__}:FlipsixEnv", kwargs={"name": "connect6"})
