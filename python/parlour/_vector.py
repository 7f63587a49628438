"""Many games as a Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium.utils import EzPickle
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from parlour import _checks
from parlour._games import METADATA, Games, checked_seed

Array = NDArray[Any]


class Envs(VectorEnv[Array, Any, Array], EzPickle):
    """What `parlour.make_vec` gives. A copy or a pickle of it is a new one, to be reset."""

    def __init__(self, **arguments: Any) -> None:
        EzPickle.__init__(self, **arguments)
        self._games = Games(**arguments)
        self._native, self.render_mode = self._games.native, self._games.render_mode
        self.metadata = {**METADATA, "autoreset_mode": AutoresetMode.SAME_STEP}
        self.num_envs = self._games.count
        self.single_observation_space = self._games.observation_space()
        self.single_action_space = self._games.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deals every game. One seed serves them all, and fixes the games that follow too."""
        seed = checked_seed(seed, options)
        super().reset(seed=seed)
        positions = self._native.reset_all(seed)
        if self.render_mode == "human":
            self.render()
        return positions

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Plays an action in each game, has the opponent reply, and deals again where one ends."""
        indices = actions if type(actions) is np.ndarray else _checks.array("actions", actions)
        if indices.shape != (self.num_envs,):
            raise ValueError(f"actions must have shape {(self.num_envs,)}, not {indices.shape}")
        if indices.dtype.kind not in "iu":
            raise ValueError(f"actions must be integers, not {indices.dtype}")
        transitions = self._native.step_all(np.ascontiguousarray(indices, np.int64))
        if self.render_mode == "human":
            self.render()
        return transitions

    def action_masks(self) -> NDArray[np.bool_]:
        """Whether each action is legal now in each game, as in `info["action_mask"]`."""
        return self._native.masks()

    def render(self) -> Any:
        """Each game as the seat that is to move sees it, in the environment's `render_mode`."""
        return self._games.render()

    def close_extras(self, **_: Any) -> None:
        self._native.close()
