"""Rollouts and `mcts`, beside OpenSpiel's C++ `MCTSBot`. The clock is processor time."""

import time

import pyspiel
from commands import bare_loop, output
from tables import Measure, Row, publish_speeds

EXPLORATION = 2.0
MEMORY_MB = 1000


def openspiel_searches(iterations: int, rollouts: int) -> float:
    """How often `MCTSBot` chooses a first move in a second."""
    game = pyspiel.load_game("connect_four")
    evaluator = pyspiel.RandomRolloutEvaluator(n_rollouts=rollouts, seed=1)
    bot = pyspiel.MCTSBot(
        game, evaluator, EXPLORATION, iterations, MEMORY_MB, solve=True, seed=1, verbose=False
    )
    state = game.new_initial_state()
    searches, start = 0, time.process_time()
    while time.process_time() - start < 1:
        bot.mcts_search(state)
        searches += 1
    return searches / (time.process_time() - start)


def openspiel_rollouts() -> float:
    return 100_000 * openspiel_searches(1, 100_000)


def benchmark(ending: str) -> Measure:
    """The figure of benches/search.rs whose line has this `ending`."""

    def measure() -> float:
        lines = output("cargo bench --quiet --bench search").splitlines()
        return 1e6 * float(next(it for it in lines if it.endswith(ending)).split("M")[0])

    return measure


def rows() -> list[Row]:
    loop = Row("Random games in a bare loop", bare_loop("connect4", 4_000_000))
    theirs = Row("Iterations of OpenSpiel's `MCTSBot`", lambda: 1e4 * openspiel_searches(10_000, 1))
    ours = benchmark("iterations=10000,rollouts=1")
    return [
        loop,
        Row("Rollouts in batches of 4, the default", benchmark("of 4"), {"the bare loop": loop}),
        Row("Rollouts in batches of 1,000", benchmark("of 1000"), {"the bare loop": loop}),
        theirs,
        Row("Iterations of `mcts`", ours, {"OpenSpiel": theirs}),
    ]


if __name__ == "__main__":
    publish_speeds("search", "Rollouts or iterations", rows(), rounds=3)
