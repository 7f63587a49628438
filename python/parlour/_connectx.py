"""What a Kaggle ConnectX agent is given, and how its answer is read.

The `parlour` program has this file built in for `kaggle:`, so it needs only Python 3.9.
"""

from __future__ import annotations

import reprlib
from typing import Any

from parlour._turn import Forfeit, Json

# Kaggle's seconds for a move, and its bank of seconds for the moves that take longer.
ACT_TIMEOUT = 2
BANK = 60


class Record(dict[str, Any]):
    """A dictionary whose keys are also its attributes, and are in its `vars()`."""

    def __init__(self, *pairs: Any, **entries: Any) -> None:
        super().__init__(*pairs, **entries)
        vars(self).update(self)

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        vars(self)[key] = value


def observation(view: Json, mark: int, bank: float = BANK) -> Record:
    """The first argument of an agent, from the bot protocol's view."""
    return Record(
        board=[cell for row in view["board"] for cell in row],
        mark=mark,
        step=len(view["moves"]),
        remainingOverageTime=bank,
    )


def configuration(rules: Json, act_timeout: float = ACT_TIMEOUT, **more: object) -> Record:
    """The second argument of an agent. Only the rules of Connect X give the size."""
    return Record(
        columns=rules.get("columns", 7),
        rows=rules.get("rows", 6),
        inarow=rules.get("inarow", 4),
        actTimeout=act_timeout,
        timeout=act_timeout,
        agentTimeout=BANK,
        episodeSteps=1000,
        runTimeout=1200,
        **more,
    )


def column_of(returned: object, legal: list[int]) -> int:
    """The column, from 1, that an agent plays. What Kaggle would refuse raises `Forfeit`."""
    # Kaggle puts the default action in the place of None.
    column = 0 if returned is None else returned
    if isinstance(column, bool) or not isinstance(column, int):
        kind = f"{type(column).__module__}.{type(column).__name__}".removeprefix("builtins.")
        detail = f"returned {reprlib.repr(column)} ({kind}), not a Python int"
        raise Forfeit("protocol", detail, "Return int(column).")
    free = [number - 1 for number in legal]
    if column not in free:
        shown = "None, which counts as 0" if returned is None else str(column)
        advice = "Kaggle counts columns from 0. One is free if observation.board[column] is 0."
        raise Forfeit("illegal", f"returned {shown}, but the free columns were {free}", advice)
    return column + 1
