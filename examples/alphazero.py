"""Learns Connect 4 from self-play alone, as AlphaZero does, in an hour on two cores.

    pip install . jax optax matplotlib
    python examples/alphazero.py results/alphazero

The folder gets `blunders.png`, `weights.npz`, and a checkpoint from which the same command resumes.
With `--grade FILE...` it ends by grading the network on those positions, at 600 simulations.
The solver only measures: nothing that it knows reaches the network.
"""

import os

# Each core plays games of its own, so NumPy must not spread one product over several.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import argparse
import itertools
import pickle
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from matplotlib.figure import Figure
from numpy.typing import NDArray

import parlour

Array = NDArray[Any]
Data = dict[str, Array]
Weights = list[tuple[Any, Any]]

WIDTH, DEPTH = 192, 3
SIMULATIONS = 20  # For each move of self-play. Gumbel selection makes so few enough.
WINDOW = 10  # The generations whose positions are kept.
REUSE = 4  # How often a position is trained on, on average.
LEARNING_RATE = 3e-3
VALUE_WEIGHT = 12
TD_LAMBDA = 0.9  # At 1, a position's target is its game's result; at 0, it is the search's value.
OPTIMISER = optax.contrib.muon(1.0, consistent_rms=0.2, weight_decay=0.04)
CHECKPOINTS = 20
# Only the few games that begin on an empty board repeat each other much.
warnings.filterwarnings("ignore", ".* games repeat an earlier one")


class Board:
    """Turns observations into the network's inputs, which follow from the rules alone."""

    def __init__(self, columns: int, rows: int, inarow: int) -> None:
        self.cells, self.columns, self.inarow = rows * columns, columns, inarow
        self.spec = f"connectx:columns={columns},rows={rows},inarow={inarow}"
        if (rows, columns, inarow) == (6, 7, 4):
            self.spec = "connect4"
        lines = []
        for row, column, (down, right) in itertools.product(
            range(rows), range(columns), [(0, 1), (1, 0), (1, 1), (1, -1)]
        ):
            cells = [(row + down * step, column + right * step) for step in range(inarow)]
            if cells[-1][0] < rows and 0 <= cells[-1][1] < columns:
                lines.append([cell in cells for cell in np.ndindex(rows, columns)])
        self.lines = np.array(lines, np.float32)
        # A line's count is of one side's discs, and is below 0 if the other side has one in it.
        self.counting = np.kron(np.array([[1, -inarow], [-inarow, 1]], np.float32), self.lines.T)

    def opened(self, discs: int) -> str:
        return f"{self.spec}{',' if ':' in self.spec else ':'}opening={discs}"

    def features(self, observations: Array) -> Array:
        """Each side's discs, its count in each line, and the cells where it would win."""
        count = len(observations)
        discs = observations.transpose(0, 3, 1, 2).reshape(count, 2, -1).astype(np.float32)
        counts = (discs.reshape(count, -1) @ self.counting).reshape(2 * count, -1)
        threats = (counts == self.inarow - 1).astype(np.float32) @ self.lines
        threats = np.minimum(threats.reshape(discs.shape), 1 - discs[:, :1] - discs[:, 1:])
        parts: list[Array] = [discs, np.maximum(counts, 0) / 2, 2 * threats]
        return np.concatenate([part.reshape(count, -1) for part in parts], axis=1)


def new_weights(board: Board, dice: np.random.Generator) -> Weights:
    sizes = [4 * board.cells + 2 * len(board.lines), *[WIDTH] * DEPTH, board.columns + 1]
    scales = [1.5, *[0.5] * (DEPTH - 1), 0.1]
    return [
        (scale * dice.standard_normal((a, b), np.float32) / a**0.5, np.zeros(b, np.float32))
        for (a, b), scale in zip(itertools.pairwise(sizes), scales)
    ]


def network(weights: Weights, features: Any, xp: Any) -> tuple[Any, Any]:
    """A residual MLP, which gives logits and the log-odds of a win.

    It plays in NumPy, which takes a batch of any size, and learns in JAX.
    """
    (first, first_bias), *middle, (last, last_bias) = weights
    hidden = features @ first + first_bias
    for matrix, bias in middle:
        hidden += xp.maximum(hidden, 0) @ matrix + bias
    outputs = xp.maximum(hidden, 0) @ last + last_bias
    return outputs[:, 1:], outputs[:, 0]


@jax.jit  # type: ignore[untyped-decorator]
def learn(weights: Weights, moments: Any, batch: Data, rate: float) -> tuple[Weights, Any]:
    def loss(weights: Weights) -> Any:
        logits, odds = network(weights, batch["features"], jnp)
        logits = jnp.where(batch["masks"], logits, -1e4)
        policy_loss = optax.softmax_cross_entropy(logits, batch["policies"])
        value_loss = optax.sigmoid_binary_cross_entropy(odds, (batch["values"] + 1) / 2)
        return (policy_loss + VALUE_WEIGHT * value_loss).mean()

    steps, moments = OPTIMISER.update(jax.grad(loss)(weights), moments, weights)
    return jax.tree.map(lambda weight, step: weight + rate * step, weights, steps), moments


def with_targets(data: Data) -> Data:
    """TD(λ): a position's target leans from the search's value towards the next position's target,
    unless the move that led there was only an experiment."""
    policies, is_last = data["policies"], np.diff(data["games"], append=-1) != 0
    trust = TD_LAMBDA * policies[np.arange(len(policies)), data["actions"]] / policies.max(axis=1)
    targets, rows = np.where(is_last, data["outcomes"], data["values"]), np.flatnonzero(is_last)
    while len(rows := rows[(rows > 0) & ~is_last[rows - 1]] - 1):
        targets[rows] += trust[rows] * (-targets[rows + 1] - targets[rows])
    return {key: data[key] for key in ("observations", "masks", "policies")} | {"values": targets}


class Learner:
    """All that a checkpoint holds."""

    def __init__(self, board: Board, seed: int) -> None:
        self.board, self.dice = board, np.random.default_rng(seed)
        self.weights = new_weights(board, self.dice)
        self.moments = OPTIMISER.init(self.weights)
        self.recent: list[Data] = []
        self.games, self.seconds = 0, 0.0
        self.blunders: list[tuple[float, float, float]] = []

    def evaluate(self, observations: Array) -> tuple[Array, Array]:
        logits, odds = network(self.weights, self.board.features(observations), np)
        return logits, np.tanh(odds / 2)

    def evaluate_both_ways(self, observations: Array) -> tuple[Array, Array]:
        """The mean over a position and its mirror image, which is slower and a little better."""
        logits, values = self.evaluate(observations)
        mirrored, more = self.evaluate(observations[:, :, ::-1])
        return (logits + mirrored[:, ::-1]) / 2, (values + more) / 2

    def play(self, games: int, opening: int, seed: int) -> Data:
        spec = self.board.opened(opening)
        return with_targets(
            parlour.selfplay(spec, self.evaluate, games, SIMULATIONS, seed, gumbel=True, quiet=True)
        )

    def trained(self, size: int, rate: float) -> tuple[Weights, Any]:
        data, weights, moments = joined(self.recent), self.weights, self.moments
        for _ in range(1 + REUSE * len(self.recent[-1]["values"]) // size):
            rows = self.dice.integers(len(data["values"]), size=size)
            batch = {key: array[rows] for key, array in data.items()}
            # Half of the batch is mirrored.
            for key, axis in [("observations", 2), ("masks", 1), ("policies", 1)]:
                batch[key][::2] = np.flip(batch[key][::2], axis)
            batch["features"] = self.board.features(batch.pop("observations"))
            weights, moments = learn(weights, moments, batch, rate)
        return jax.device_get(weights), moments

    def generation(self, games: int, rate: float) -> None:
        """Plays new games, and meanwhile trains on the earlier ones."""
        # Games begin with some random discs, so that the network sees all kinds of position.
        openings = self.dice.integers(min(12, self.board.cells * 2 // 7) + 1, size=4)
        seeds = self.dice.integers(2**63, size=4)
        with ThreadPoolExecutor(2) as pool:
            playing = pool.map(self.play, [games // 4] * 4, openings, seeds)
            learnt = self.trained(games // 2, rate) if self.recent else (self.weights, self.moments)
            self.recent = [*self.recent[1 - WINDOW :], joined(list(playing))]
        (self.weights, self.moments), self.games = learnt, self.games + games

    def measure(self) -> None:
        """Grades the bare network, and the network with a search, on the same random positions."""
        players: list[parlour.Player] = [
            parlour.Policy(lambda observations, _: self.evaluate(observations)[0]),
            parlour.Search(self.evaluate, simulations=100, exploration=0.7),
        ]
        bare, searching = (
            100 * parlour.grade(it, 600, game=self.board.spec, seed=1, quiet=True).blunder_rate
            for it in players
        )
        self.blunders.append((self.seconds / 60, bare, searching))
        done = f"{self.seconds / 60:.1f} minutes, {self.games:,} games"
        print(f"{done}: {bare:.1f}% blunders, and {searching:.1f}% with search", flush=True)

    def save(self, folder: Path) -> None:
        (folder / "checkpoint.new").write_bytes(pickle.dumps(self))
        (folder / "checkpoint.new").replace(folder / "checkpoint.pickle")
        np.savez(folder / "weights.npz", *itertools.chain(*self.weights))
        figure, points = Figure(layout="constrained"), np.array(self.blunders)
        axes = figure.add_subplot(xlabel="Minutes", ylabel="Blunders (%)", title=self.board.spec)
        axes.plot(points[:, 0], points[:, 1:], ".-", label=["Network alone", "100 simulations"])
        axes.set_ylim(bottom=0)
        axes.legend()
        figure.savefig(folder / "blunders.png")


def joined(parts: list[Data]) -> Data:
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description="Learns Connect 4 from self-play alone.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, default=60, help="in all, with earlier sittings")
    parser.add_argument("--board", type=int, nargs=3, default=[7, 6, 4], help="columns rows inarow")
    parser.add_argument("--games", type=int, default=4096, help="in a generation")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--grade", type=Path, nargs="+", default=[], metavar="FILE")
    options = parser.parse_args()
    if options.games < 4 or not all(file.is_file() for file in options.grade):
        parser.error("--games must be at least 4, and --grade must name files that exist")

    board, checkpoint = Board(*options.board), options.folder / "checkpoint.pickle"
    options.folder.mkdir(parents=True, exist_ok=True)
    is_resumed = checkpoint.exists()
    learner = pickle.loads(checkpoint.read_bytes()) if is_resumed else Learner(board, options.seed)
    if learner.board.spec != board.spec:
        parser.error(f"{checkpoint} is of {learner.board.spec}, not {board.spec}")

    budget, start = 60 * options.minutes, time.monotonic() - learner.seconds
    while learner.seconds < budget:
        due = min(budget, learner.seconds + budget / CHECKPOINTS)
        while learner.seconds < due:
            left = 1 - learner.seconds / budget
            learner.generation(options.games, LEARNING_RATE * min(1, 1.25 * left))
            learner.seconds = time.monotonic() - start
        learner.measure()
        learner.save(options.folder)

    search = parlour.Search(learner.evaluate_both_ways, simulations=600, exploration=0.7)
    for file in options.grade:
        print(f"{file.name}: {parlour.grade(search, file, game=board.spec, seed=1)}")


if __name__ == "__main__":
    main()
