"""One game as a PettingZoo environment, in which agents take turns."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from numpy.typing import NDArray

from parlour._games import METADATA, Games, checked_seed

try:
    from pettingzoo import AECEnv
except ImportError as cause:
    raise ImportError("parlour.aec needs PettingZoo; run: pip install pettingzoo") from cause

Observation = dict[str, NDArray[Any]]


class Aec(AECEnv[str, Observation, Any], EzPickle):  # type: ignore[misc]
    """What `parlour.aec` gives. A copy or a pickle of it is a new one, to be reset."""

    def __init__(self, **arguments: Any) -> None:
        AECEnv.__init__(self)
        EzPickle.__init__(self, **arguments)
        games = self._games = Games(count=1, **arguments)
        self._native, self.render_mode = games.native, games.render_mode
        name = f"parlour_{games.name}_v{games.encoding}"
        self.metadata = {**METADATA, "name": name, "is_parallelizable": False}
        # From one agent's seat to the next. Against an opponent, the agents are one side.
        self._stride = 1 if arguments["opponent"] is None else games.sides
        self._seats: dict[str, int] = {}
        self.possible_agents = [f"player_{index}" for index in range(games.seats // self._stride)]
        self.action_spaces = {agent: games.action_space() for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=games.observation_space(),
                action_mask=spaces.Box(0, 1, (int(actions.n),), np.int8),
            )
            for agent, actions in self.action_spaces.items()
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        """The space of an agent's `observation` and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The space of the indices of actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a game. With a seed, it and the games that follow are always the same."""
        _, info = self._native.reset(checked_seed(seed, options))
        self.agents = self.possible_agents.copy()
        first = (info["seat"] - 1) % self._stride
        self._seats = {agent: first + at * self._stride for at, agent in enumerate(self.agents)}
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {"seat": seat + 1} for agent, seat in self._seats.items()}
        self._skip_agent_selection = None
        self._pass_to(info["seat"])

    def observe(self, agent: str) -> Observation:
        """What `agent` may know, and its mask, which is all zeros unless it is to move."""
        self._require_reset()
        if agent not in self._seats:
            raise ValueError(f"the agents are {self.possible_agents}, and {agent!r} is not one")
        observation, mask = self._native.observe(self._seats[agent])
        return {"observation": observation, "action_mask": mask}

    def step(self, action: Any) -> None:
        """Plays the action with this index for `agent_selection`, or `None` after the end."""
        self._require_reset()
        actor = self.agent_selection
        if self.agents and (self.terminations[actor] or self.truncations[actor]):
            self._was_dead_step(action)
            return
        _, _, terminated, truncated, info = self._native.step(action)
        self._cumulative_rewards[actor] = 0.0
        self.rewards = {agent: float(info["rewards"][seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self.infos = {
            agent: {
                "seat": seat + 1,
                "illegal": info["illegal"] and agent == actor,
                "opponent_forfeit": info["opponent_forfeit"],
            }
            for agent, seat in self._seats.items()
        }
        self._accumulate_rewards()
        self._pass_to(info["seat"])

    def render(self) -> Any:
        """The game as the seat that is to move sees it, in the environment's `render_mode`."""
        frames = self._games.render()
        return frames and frames[0]

    def close(self) -> None:
        """Ends the opponent's programs."""
        self._native.close()

    def _pass_to(self, seat: int) -> None:
        self.agent_selection = self.possible_agents[(seat - 1) // self._stride]
        if self.render_mode == "human":
            self.render()

    def _require_reset(self) -> None:
        if not self._seats:
            raise ValueError("no game is in play; call reset first")
