"""A PettingZoo environment for two agents, in the manner of its classic games."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from . import Game, IllegalMoveError

_AGENTS = {"black": "player_0", "white": "player_1"}
_COLOURS = {agent: colour for colour, agent in _AGENTS.items()}


def env(name: str = "reversi", size: int | None = None, render_mode: str | None = None) -> Any:
    """`FlipsixEnv` in PettingZoo's usual wrappers. An illegal action ends the game, with -1 for its agent."""
    game = wrappers.TerminateIllegalWrapper(FlipsixEnv(name, size, render_mode), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(game))


class FlipsixEnv(AECEnv):  # type: ignore[misc]
    """`player_0` is Black. A step is one disc, stone or forced pass, so in Connect6 an agent acts twice in a row.

    An observation has `observation`, of shape (size, size, 2) with the agent's own cells in the first plane and its
    opponent's in the second, and `action_mask`. The reward is 1, 0 or -1 at the end, and 0 before it.
    """

    metadata = {"name": "flipsix_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(self, name: str = "reversi", size: int | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        self.game = Game(name, size)
        self.render_mode = render_mode
        self.possible_agents = list(_COLOURS)
        board, actions = (self.game.size, self.game.size, 2), self.game.size**2 + 1
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in _COLOURS}
        self.observation_spaces = {
            agent: spaces.Dict(
                {"observation": spaces.Box(0, 1, board, np.int8), "action_mask": spaces.Box(0, 1, (actions,), np.int8)}
            )
            for agent in _COLOURS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = Game(self.game.name, self.game.size)
        self.agents = list(self.possible_agents)
        self.agent_selection = _AGENTS["black"]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        cells = self.game.cells(_COLOURS[agent])
        legal = self.game.legal() & (self.game.turn == _COLOURS[agent])
        return {
            "observation": np.stack([cells == 1, cells == -1], axis=-1).astype(np.int8),
            "action_mask": legal.astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("only an agent whose game has ended may step with None")
        # In a game, a move after a forced pass would imply the pass, and so act for the other agent.
        if not self.game.is_legal(action):
            raise IllegalMoveError(f"action {action} is not legal")
        self.game.play(action)
        if self.game.turn is not None:
            self.agent_selection = _AGENTS[self.game.turn]
        else:
            self.terminations = dict.fromkeys(self.agents, True)
            if self.game.result != "draw":
                self.rewards = {agent: 1.0 if _COLOURS[agent] == self.game.result else -1.0 for agent in self.agents}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""
