"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from parlour._games import METADATA, Games, checked_seed


class Env(gymnasium.Env[NDArray[Any], Any], EzPickle):
    """What `parlour.make` gives. A copy or a pickle of it is a new one, to be reset."""

    metadata = METADATA

    def __init__(self, **arguments: Any) -> None:
        EzPickle.__init__(self, **arguments)
        self._games = Games(count=1, **arguments)
        self._native, self.render_mode = self._games.native, self._games.render_mode
        self.observation_space = self._games.observation_space()
        self.action_space = self._games.action_space()
        name = f"parlour/{self._games.name}-v{self._games.encoding}"
        self.spec = EnvSpec(name, "parlour._single:Env", kwargs=arguments)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Deals a game. With a seed, it and the games that follow are always the same."""
        seed = checked_seed(seed, options)
        super().reset(seed=seed)
        position = self._native.reset(seed)
        if self.render_mode == "human":
            self.render()
        return position

    def step(self, action: Any) -> tuple[NDArray[Any], float, bool, bool, dict[str, Any]]:
        """Plays the action with this index, and has the opponent reply."""
        transition = self._native.step(action)
        if self.render_mode == "human":
            self.render()
        return transition

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal now, which MaskablePPO asks for by this name."""
        mask: NDArray[np.bool_] = self._native.masks()[0]
        return mask

    def render(self) -> Any:
        """The game as the seat that is to move sees it, in the environment's `render_mode`."""
        frames = self._games.render()
        return frames and frames[0]

    def close(self) -> None:
        """Ends the opponent's programs."""
        self._native.close()
