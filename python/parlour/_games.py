"""What the three kinds of environment share."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from parlour import _checks, _native, _pictures, _text
from parlour._adapters import Adapter
from parlour._field import Field

RENDER_MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": RENDER_MODES, "render_fps": 2}

Frame = str | NDArray[np.uint8]


@dataclass(frozen=True)
class Setup:
    """What the compiled module takes."""

    game: str
    count: int
    seats: int | None
    opponent: str | None
    adapters: list[Adapter]
    seat: int | None
    threads: int | None


class Games:
    """The compiled games, with their spaces and their pictures."""

    def __init__(
        self,
        game: object,
        count: object,
        opponent: object,
        seat: object,
        seats: object,
        render_mode: str | None,
        on_error: object,
        threads: object = 1,
    ) -> None:
        self.render_mode = _checks.one_of("render_mode", render_mode, [None, *RENDER_MODES])
        self.count, seats = _checks.whole("num_envs", count), _checks.whole_or_none("seats", seats)
        field = Field(game, on_error)
        spec = None if opponent is None else field.spec(opponent)
        if any(adapter.is_stateful for adapter in field.adapters) and self.count > 1:
            raise ValueError(
                "parlour.Kaggle plays one game at a time, since an agent may keep its game in "
                'global variables; a file named as "kaggle:agent.py" can play more'
            )
        threads = _checks.threads(threads)
        # A player that is written in Python stays on the thread that steps.
        threads = 1 if field.adapters else threads
        seat = _checks.whole_or_none("seat", seat)
        setup = Setup(field.game, self.count, seats, spec, field.adapters, seat, threads)
        self.name, self.native = field.game_name, _native.Games(setup)
        self._layout = self.native.layout()
        self.seats, self.sides = self._layout["seats"], self._layout["sides"]
        self.encoding = self._layout["encoding"]

    def observation_space(self) -> spaces.Box:
        return spaces.Box(0, 1, tuple(self._layout["shape"]), self._layout["dtype"].type)

    def action_space(self) -> "spaces.Discrete[np.int64]":
        return spaces.Discrete(self._layout["actions"])

    def render(self) -> tuple[Frame, ...] | None:
        """A frame of each game, as the seat that is to move sees it."""
        if self.render_mode is None:
            return None
        kind = _pictures if self.render_mode == "rgb_array" else _text
        draw, rules = getattr(kind, self.name), json.loads(self._layout["rules"])
        frames = tuple(draw(json.loads(view), seat, rules) for seat, view in self.native.views())
        if self.render_mode != "human":
            return frames
        print(*frames, sep="\n")
        return None


def checked_seed(seed: Any, options: dict[str, Any] | None) -> int | None:
    """The seed of a `reset`."""
    if options and "reset_mask" in options:
        raise ValueError("reset_mask has no use here, since a game is dealt again when it ends")
    if options:
        # PettingZoo's own test passes an option, so this cannot be an error.
        ignored = f"reset ignores its options, {list(options)}"
        warnings.warn(f"{ignored}; set the start in the game's spec, as in from=4453", stacklevel=3)
    return _checks.whole_or_none("seed", seed)
