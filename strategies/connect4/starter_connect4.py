"""A Connect 4 bot to copy. It plays at random, and leans towards the centre.

Try it:  parlour check connect4 'cmd:python3 starter_connect4.py'
Standard output is for answers alone, so print anything else with file=sys.stderr.
"""

import json
import random
import sys


def choose(board: list[list[int]], seat: int, legal: list[int]) -> int:
    """Picks a column, from 1 to 7. board[0] is the top row, and a cell is 0 or its disc's seat."""
    first, second = random.choice(legal), random.choice(legal)
    return first if abs(first - 4) <= abs(second - 4) else second


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        seat = message["seat"]
        random.seed(message["seed"])
        print(json.dumps({"ready": True}), flush=True)
    elif message["type"] == "turn":
        column = choose(message["view"]["board"], seat, message["legal"])
        print(json.dumps({"action": column}), flush=True)
