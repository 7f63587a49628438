"""Measure OpenSpiel's native Connect 4 speed, as a baseline for `mcts` and for rollouts.

Needs `pip install open_spiel`. Every search starts from the empty board, on one thread, and is
timed by the CPU time of this process, so that a busy machine does not flatter the comparison.
"""

import argparse
import time

import pyspiel  # type: ignore[import-not-found, unused-ignore]

EXPLORATION = 2.0
MEMORY_MB = 1000
NATIVE_BATCH = 100_000


def searches_per_second(iterations: int, rollouts: int, seconds: float) -> float:
    """How often the C++ `MCTSBot` chooses a first move in a second."""
    game = pyspiel.load_game("connect_four")
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=rollouts, seed=1)
    bot = pyspiel.MCTSBot(
        game, evaluator, EXPLORATION, iterations, MEMORY_MB, solve=True, seed=1, verbose=False
    )
    state = game.new_initial_state()
    searches, start = 0, time.process_time()
    while searches == 0 or time.process_time() - start < seconds:
        bot.mcts_search(state)
        searches += 1
    return searches / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--iterations", type=int, default=10_000, help="iterations per search")
    parser.add_argument("--seconds", type=float, default=1.0, help="CPU time for each figure")
    args = parser.parse_args()
    if args.iterations < 1:
        parser.error("--iterations must be at least 1")

    iterations = args.iterations * searches_per_second(args.iterations, 1, args.seconds)
    print(f"{iterations:,.0f} MCTS iterations a second, at one rollout each")
    rollouts = NATIVE_BATCH * searches_per_second(1, NATIVE_BATCH, args.seconds)
    print(f"{rollouts:,.0f} random rollouts a second")


if __name__ == "__main__":
    main()
