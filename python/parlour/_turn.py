"""What `choose(turn)` is given, and how its answer is read.

The `parlour` program has this file built in for `py:`, so it needs only Python 3.9.
"""

from __future__ import annotations

import random
import reprlib

# A sealed bot starts once a game, and `typing` is slow to load.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Union

    Json = dict[str, Any]
    Action = Union[int, str]
else:
    Any, Json, Action = object, dict, object


class Forfeit(Exception):
    """A player has lost its game, for one of the bot protocol's reasons."""

    def __init__(self, reason: str, detail: str, advice: str | None = None) -> None:
        super().__init__(reason, detail, advice)
        self.reason, self.detail, self.advice = reason, detail, advice


class SeatState:
    """What the turns of one seat in one game share."""

    __slots__ = ("memory", "rng", "rules", "seat", "seed")

    def __init__(self, seat: int, seed: int, rules: Json | str) -> None:
        self.seat, self.seed, self.rules = seat, seed, rules
        self.memory: dict[Any, Any] = {}
        self.rng: random.Random | None = None


class Turn:
    """One decision of a player that is a function. It returns one of `turn.legal`."""

    __slots__ = ("_events", "_state", "_view", "legal")

    legal: list[Any]
    """The actions to choose from: columns from 1 in Connect 4, and slots or words in Rack-O."""

    def __init__(
        self, state: SeatState, view: Json | str, events: list[Json] | str, legal: list[Any]
    ) -> None:
        # Text is JSON, which is parsed only if the player looks at it.
        self._state, self._view, self._events, self.legal = state, view, events, legal

    @property
    def view(self) -> Json:
        """The position, as far as this seat may know it, with the keys of the bot protocol."""
        if isinstance(self._view, str):
            self._view = dict(parsed(self._view))
        return self._view

    @property
    def events(self) -> list[Json]:
        """What has happened in the open since this seat's last decision, oldest first."""
        if isinstance(self._events, str):
            self._events = list(parsed(self._events))
        return self._events

    @property
    def seat(self) -> int:
        """The player's seat, counting from 1."""
        return self._state.seat

    @property
    def rules(self) -> Json:
        """The game's options, with the defaults filled in."""
        state = self._state
        if isinstance(state.rules, str):
            state.rules = dict(parsed(state.rules))
        return state.rules

    @property
    def rng(self) -> random.Random:
        """Dice that are the same whenever this game is played, so that a run repeats."""
        state = self._state
        if state.rng is None:
            state.rng = random.Random(state.seed)
        return state.rng

    @property
    def memory(self) -> dict[Any, Any]:
        """A dictionary for the player's own use, which is empty when each game starts."""
        return self._state.memory

    def __repr__(self) -> str:
        return f"Turn(seat={self.seat}, view={self.view}, legal={self.legal})"


def parsed(text: str) -> Any:
    import json  # Only the package passes text, and a sealed bot is spared the import.

    return json.loads(text)


def action_of(returned: Any, legal: list[Action]) -> Action:
    """The legal action that a function has returned, perhaps as a NumPy or PyTorch scalar."""
    action = returned
    if hasattr(returned, "item") and getattr(returned, "shape", None) == ():
        action = returned.item()
    if isinstance(action, (int, float, str)) and not isinstance(action, bool):
        if action in legal:
            return legal[legal.index(action)]  # type: ignore[arg-type]
        raise Forfeit(
            "illegal",
            f"returned {reprlib.repr(action)}, but turn.legal was {legal}",
            "Columns and slots count from 1, not from 0. If it counts from 0, add 1."
            if action == 0 and isinstance(legal[0], int)
            else "Return one of turn.legal, just as it is there.",
        )
    raise Forfeit(
        "protocol",
        f"returned {reprlib.repr(returned)}, and not one of turn.legal, {legal}",
        "Have every path through the function return one of turn.legal.",
    )


def describe(error: BaseException) -> str:
    """An exception, in words that follow a player's name."""
    return f"raised {type(error).__name__}: {error}"
