"""A Connect 4 bot to copy. It plays at random, and leans towards the centre.

Edit choose, and try it with:  parlour check connect4 FILE
"""

from __future__ import annotations

TYPE_CHECKING = False  # Only an editor needs the package.
if TYPE_CHECKING:
    from parlour import Turn


def choose(turn: Turn) -> int:
    """Picks one of turn.legal, the columns that have room. They count from 1.

    turn.view["board"][0] is the top row. A cell is 0, or the seat of its disc, like turn.seat.
    """
    first: int = turn.rng.choice(turn.legal)
    second: int = turn.rng.choice(turn.legal)
    centre = (len(turn.view["board"][0]) + 1) / 2
    return first if abs(first - centre) <= abs(second - centre) else second
