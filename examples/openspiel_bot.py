"""Plays Connect 4 with OpenSpiel's MCTSBot, as a model for adapting an engine from elsewhere.

pip install open_spiel
parlour simulate connect4 mcts:iterations=1000 'cmd:python3 examples/openspiel_bot.py' --games 200
"""

import argparse
import json
import sys
from typing import Any

import pyspiel

GAME = pyspiel.load_game("connect_four")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="OpenSpiel's MCTSBot, as a Parlour bot")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--iterations", type=int, default=1000, help="simulations for each move")
    budget.add_argument("--ms", type=float, help="milliseconds for each move")
    parser.add_argument("--uct-c", type=float, default=2.0, help="the exploration constant")
    return parser.parse_args()


def new_bot(options: argparse.Namespace, seed: int) -> Any:
    seed >>= 1  # OpenSpiel takes a signed 32-bit seed.
    return pyspiel.MCTSBot(
        GAME,
        pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
        uct_c=options.uct_c,
        max_simulations=10**9 if options.ms else options.iterations,
        max_memory_mb=1000,
        solve=True,
        seed=seed ^ 1,
        verbose=False,
        max_wall_clock_time=options.ms / 1000 if options.ms else -1,
    )


def main() -> None:
    options = parse_options()
    for message in map(json.loads, sys.stdin):
        if message["type"] == "start":
            bot, state = new_bot(options, message["seed"]), GAME.new_initial_state()
            print(json.dumps({"ready": True}), flush=True)
        elif message["type"] == "turn":
            # The events are every move since the last turn, with this bot's own. OpenSpiel counts
            # columns from 0.
            for event in message["events"]:
                state.apply_action(event["column"] - 1)
            print(json.dumps({"action": bot.step(state) + 1}), flush=True)


if __name__ == "__main__":
    main()
