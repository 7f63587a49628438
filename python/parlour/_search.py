"""AlphaZero's tree search, with an evaluator that is written in Python."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parlour import _checks

Evaluate: TypeAlias = Callable[[NDArray[np.int8]], tuple[Any, Any]]


@dataclass(frozen=True)
class Search:
    """A player that searches by PUCT, as AlphaZero does, in many games at once.

    It plays Connect 4 and Connect X. A move that is proven to win is always played, and one that
    is proven to lose is played only when all are.

    Args:
        evaluate: Is called as `evaluate(observations)`, with a row for each distinct leaf, and
            returns `(logits, values)` as arrays, lists or tensors. A row of logits has one for each
            action, of which the search uses the legal ones. A value is from -1 to 1, for the seat
            that is to move.
        simulations: The most for each move. The search stops sooner once the result is proven, or
            only one move is not proven to lose.
        exploration: The weight of the priors against the values, which is known as c_puct.
        noise: The share of the root's priors that is replaced by Dirichlet noise.
        noise_alpha: The parameter of that noise. The smaller it is, the fewer moves get it.
        temperature: Each move is picked with a chance in proportion to its visits to the power of
            `1 / temperature`. At 0, the most visited is played.
        temperature_drop: The number of moves, counting any opening, after which the temperature
            is 0. By default it never drops.
        gumbel: Whether the root shares out its simulations by sequential halving with Gumbel noise,
            which suits small budgets. The temperature then scales that noise.
        batch: The most rows in one call. It changes no result, as long as each row's answer follows
            from that row alone.
    """

    evaluate: Evaluate
    simulations: int = 200
    _: KW_ONLY
    exploration: float = 1.5
    noise: float = 0.0
    noise_alpha: float = 1.0
    temperature: float = 0.0
    temperature_drop: int | None = None
    gumbel: bool = False
    batch: int = 256

    def __post_init__(self) -> None:
        _checks.arguments(self.evaluate, [1], "an evaluator", "(observations)")
        drop = self.temperature_drop
        checked = {
            "simulations": _checks.whole("simulations", self.simulations, 1, 1_000_000),
            "exploration": _checks.within("exploration", self.exploration, 0, 100),
            "noise": _checks.within("noise", self.noise, 0, 1),
            "noise_alpha": _checks.within("noise_alpha", self.noise_alpha, 0.01, 100),
            "temperature": _checks.within("temperature", self.temperature, 0, 100),
            "temperature_drop": _checks.whole_or_none("temperature_drop", drop, 0, 2**32 - 1),
            "gumbel": _checks.flag("gumbel", self.gumbel),
            "batch": _checks.whole("batch", self.batch, 1, _checks.MOST_IN_A_BATCH),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)


def evaluation_of(returned: object, rows: int, actions: int) -> list[NDArray[np.float32]]:
    """The logits and the values that an evaluator `returned`, each as one flat array."""
    if not isinstance(returned, (tuple, list)) or len(returned) != 2:
        raise _checks.wrong("it", "a pair of (logits, values)", returned)
    logits, values = _checks.array("logits", returned[0]), _checks.array("values", returned[1])
    # An evaluator that calls `squeeze` loses the batch axis when there is only one row.
    if logits.shape != (rows, actions) and (rows, logits.shape) != (1, (actions,)):
        raise ValueError(f"the shape of logits must be {(rows, actions)}, not {logits.shape}")
    if values.shape not in [(rows,), (rows, 1)] and (rows, values.shape) != (1, ()):
        raise ValueError(f"the shape of values must be {(rows,)}, not {values.shape}")
    return [it.astype(np.float32, order="C").ravel() for it in (logits, values)]
