"""Players of every kind, turned into the specs that the library takes."""

import os
from collections.abc import Iterable, Mapping, Set

from parlour import _adapters, _checks, _native
from parlour._adapters import Adapter, Referee
from parlour._players import Kaggle, Policy
from parlour._search import Search

HINT = "; wrap a function of two arguments in parlour.Policy or parlour.Kaggle"


class Field:
    """The players of one call. Each that is written in Python gets an adapter and a spec."""

    def __init__(self, game: object, on_error: object, merges_copies: bool = False) -> None:
        """With `merges_copies`, one object gets one spec however often it is named."""
        self._merges_copies = merges_copies
        self._adapted: list[object] = []
        self.game = _checks.text("game", game)
        self.game_name = _native.game_name(self.game)
        self.adapters: list[Adapter] = []
        self._forfeits = _checks.one_of("on_error", on_error, ["raise", "forfeit"]) == "forfeit"

    def specs(self, name: str, players: object) -> list[str]:
        """The specs of a list of players, or of a dictionary from labels to players."""
        if isinstance(players, Mapping):
            return [self.spec(it, _checks.text("a label", key)) for key, it in players.items()]
        # A set has no order, so the same seed would not play the same games.
        if not isinstance(players, Iterable) or isinstance(players, (str, bytes, Set)):
            raise _checks.wrong(name, "a list of players, or a dict of label to player", players)
        return [self.spec(player) for player in players]

    def spec(self, player: object, label: str | None = None) -> str:
        if isinstance(player, (str, os.PathLike)):
            spec = os.fsdecode(player)
        else:
            label = _label_of(player) if label is None else label
            spec = self._adapt(player, Referee(label, self._forfeits))
        if label is None or label == spec:
            return spec
        if ":" in label:
            raise ValueError(f"the label {label!r} has a colon, and so would be read as a spec")
        return f"{label}={spec}"

    def _adapt(self, player: object, referee: Referee) -> str:
        for earlier, adapter in zip(self._adapted, self.adapters):
            if self._merges_copies and earlier is player:
                return adapter.name
        number = len(self.adapters) + 1
        if isinstance(player, Policy):
            adapter = _adapters.of_policy(f"python_policy_{number}", player, referee)
        elif isinstance(player, Search):
            self._require_board("a search needs a game that hides nothing, so it")
            adapter = _adapters.of_search(f"python_search_{number}", player, referee)
        elif isinstance(player, Kaggle):
            self._require_board("a Kaggle agent")
            adapter = _adapters.of_kaggle(f"python_kaggle_{number}", player, referee)
        elif callable(player):
            try:
                _checks.arguments(player, [1], "a player's function", "(turn)")
            except ValueError as error:
                raise ValueError(f"{error}{HINT}") from None
            adapter = _adapters.of_function(f"python_function_{number}", player, referee)
        else:
            wanted = "a spec, a function, a Policy, a Search or a Kaggle"
            raise _checks.wrong("a player", wanted, player)
        self._adapted.append(player)
        self.adapters.append(adapter)
        return adapter.name

    def _require_board(self, player: str) -> None:
        if self.game_name not in ("connect4", "connectx"):
            raise ValueError(f"{player} plays Connect 4 or Connect X, and not {self.game_name}")

    def threads(self, threads: object) -> int | None:
        """Python's players run one at a time, and are quickest with no other thread to wait for."""
        asked = _checks.threads(threads)
        if any(adapter.is_stateful for adapter in self.adapters) and asked not in (None, 1):
            raise ValueError(
                f"threads must be 1 with parlour.Kaggle, not {asked}, since an agent may keep its "
                'game in global variables; a file named as "kaggle:agent.py" can use more'
            )
        return 1 if asked is None and self.adapters else asked


def _label_of(player: object) -> str:
    if isinstance(player, Search):
        return _checks.label_of(player.evaluate)
    return _checks.label_of(player.function if isinstance(player, (Policy, Kaggle)) else player)
