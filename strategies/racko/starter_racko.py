"""A Rack-O bot to copy. It gives each slot a tenth of the deck, as the built-in `slots` does.

Try it:  parlour check racko 'cmd:python3 starter_racko.py'
Standard output is for answers alone, so print anything else with file=sys.stderr.
"""

import json
import sys
from typing import Any


def choose(view: dict[str, Any], cards: int) -> object:
    """Picks an action: a word, or a slot from 1 to 10."""

    def home(card: int) -> int:
        return 1 + (card - 1) * 10 // cards

    def wants(card: int) -> bool:
        return home(view["rack"][home(card) - 1]) != home(card)

    if view["decision"] == "draw":
        return "take" if wants(view["top_discard"]) else "stock"
    if view["decision"] == "place":
        return home(view["drawn"]) if wants(view["drawn"]) else "discard"
    return "out"


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        cards = message["rules"]["cards"]
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        print(json.dumps({"action": choose(message["view"], cards)}), flush=True)
