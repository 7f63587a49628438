"""The kinds of player that Python adds to the specs."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from numpy.typing import NDArray

from parlour import _checks
from parlour._search import Search
from parlour._turn import Turn


@dataclass(frozen=True)
class Policy:
    """A player that chooses for many games at once, as a network does best.

    Args:
        function: Is called as `function(observations, masks)`, with a row for each game. The
            observations are those of the environments, and a mask is true for each legal action. It
            returns an action's index for each row, or a row of scores, of which the best legal
            one is played. It may return an array, a list or a tensor.
        batch: The most rows in one call. It changes no result, as long as each row's answer
            follows from that row alone.
    """

    function: Callable[[NDArray[Any], NDArray[Any]], Any]
    batch: int = 256

    def __post_init__(self) -> None:
        _checks.arguments(self.function, [2], "a Policy's function", "(observations, masks)")
        batch = _checks.whole("batch", self.batch, 1, _checks.MOST_IN_A_BATCH)
        object.__setattr__(self, "batch", batch)


@dataclass(frozen=True)
class Kaggle:
    """A Connect 4 player that is written as an agent for Kaggle's ConnectX.

    It plays one game at a time, and `random` and `numpy.random` are seeded for each. Its global
    variables last from game to game, unlike those of a file that is named as `"kaggle:agent.py"`.

    Args:
        function: Is called as `function(observation, configuration)`, or with the observation
            alone, and returns a column from 0.
    """

    function: Callable[..., Any]

    def __post_init__(self) -> None:
        self.count_arguments()

    def count_arguments(self) -> int:
        """How many of its two arguments the function takes."""
        wanted = "(observation, configuration)"
        return _checks.arguments(self.function, [2, 1, 0], "a Kaggle agent", wanted)


Player: TypeAlias = str | os.PathLike[str] | Callable[[Turn], Any] | Policy | Kaggle | Search
"""A spec, a strategy file's path, a function `choose(turn)`, or one of the classes above."""
