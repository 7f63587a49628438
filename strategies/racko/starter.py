"""A Rack-O bot to copy. It gives each slot a tenth of the deck, as the built-in `slots` does.

Edit choose, and try it with:  parlour check racko FILE
"""

from __future__ import annotations

TYPE_CHECKING = False  # Only an editor needs the package.
if TYPE_CHECKING:
    from parlour import Turn


def choose(turn: Turn) -> int | str:
    """Picks one of turn.legal: a word, or a slot from 1 to 10."""
    view = turn.view
    cards: int = turn.rules["cards"]

    def home(card: int) -> int:
        return 1 + (card - 1) * 10 // cards

    def wants(card: int) -> bool:
        return home(view["rack"][home(card) - 1]) != home(card)

    if view["decision"] == "draw":
        return "take" if wants(view["top_discard"]) else "stock"
    if view["decision"] == "place":
        return home(view["drawn"]) if wants(view["drawn"]) else "discard"
    return "out"
