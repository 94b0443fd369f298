"""The engine as a bot for OpenSpiel's game `othello`, whose actions are the same as flipsix's."""

import pyspiel

from . import Engine, Game


class FlipsixBot(pyspiel.Bot):  # type: ignore[misc]
    """Plays either side with `engine`, which sets the level and the seed. The limits are those of `Engine.choose`."""

    def __init__(
        self,
        engine: Engine | None = None,
        *,
        time: float | None = None,
        depth: int | None = None,
        nodes: int | None = None,
    ) -> None:
        super().__init__()
        self.engine = engine or Engine()
        self._time, self._depth, self._nodes = time, depth, nodes

    def restart_at(self, state: pyspiel.State) -> None:
        """Does nothing, since `step` reads the whole game from its state."""

    def step(self, state: pyspiel.State) -> int:
        if (name := state.get_game().get_type().short_name) != "othello":
            raise ValueError(f"this bot plays othello, not {name}")
        game = Game("reversi", 8)
        game.play(state.history())
        return self.engine.choose(game, time=self._time, depth=self._depth, nodes=self._nodes).actions[0]
