"""Exact scores of Connect 4 and Connect X positions."""

import functools
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from parlour import _checks, _native
from parlour._console import Console
from parlour._session import session

MEGABYTES = 128


def solve(
    positions: str | Iterable[str] | ArrayLike,
    all_moves: bool = False,
    *,
    game: str = "connect4",
    threads: int | None = None,
    quiet: bool = False,
) -> NDArray[np.int8]:
    """The scores of positions under perfect play, for the seat that is to move.

    A score is 0 for a draw, positive for a win and negative for a loss. The sooner the game ends,
    the further it is from 0.

    Args:
        positions: One position, or a list or an array of them. A position is a string of columns
            from 1 or of letters, such as `"4453"` or `"ddec"`. Or it is a board of shape (6, 7) or
            (42,), top row first, with 1 for the first seat's discs and 2 for the second's. Or it is
            an observation, of shape (6, 7, 2). Another `game` has its own rows and columns.
        all_moves: Whether to give each position a score for playing in each column.
            A column that cannot be played scores -99, so that `argmax` finds a best move.
        game: The spec of `connect4`, or of a board such as `"connectx:columns=6,rows=5"`.
        threads: By default there is one for each core.
        quiet: Whether to leave out the progress.

    Returns:
        A score for each position, in the shape of `positions`. One position gives one number.

    Raises:
        ValueError: If a position is malformed, or no game could reach it.
    """
    solver = _solver(_checks.text("game", game))
    rows, columns = solver.size()
    shape, read = _read(positions, rows, columns)
    all_moves = _checks.flag("all_moves", all_moves)
    threads = _checks.threads(threads)
    if threads is None and math.prod(shape) <= 1:
        threads = 1
    with session([], threads, Console(_checks.flag("quiet", quiet))) as running:
        scores = solver.solve(running, read, all_moves)
    return scores.reshape((*shape, columns) if all_moves else shape)[()]


@functools.lru_cache(maxsize=1)
def _solver(game: str) -> _native.Solver:
    return _native.Solver(game, MEGABYTES)


def _read(
    positions: Any, rows: int, columns: int
) -> tuple[tuple[int, ...], list[str] | NDArray[np.uint8]]:
    """The shape in which the positions stand, and their moves or their cells."""
    if isinstance(positions, str):
        return (), [positions]
    if isinstance(positions, Iterable) and not hasattr(positions, "shape"):
        positions = list(positions)
    is_flat = isinstance(positions, list) or getattr(positions, "ndim", None) == 1
    if is_flat and (len(positions) == 0 or any(isinstance(it, str) for it in positions)):
        moves = [_checks.text(f"positions[{at}]", it) for at, it in enumerate(positions)]
        return (len(moves),), moves
    numbers = _checks.array("positions", positions)
    board, flat, observation = (rows, columns), (rows * columns,), (rows, columns, 2)
    match [it for it in (observation, board, flat) if numbers.shape[-len(it) :] == it]:
        case []:
            raise ValueError(
                f"positions must be strings of moves, or have a shape that ends in {board}, {flat} "
                f"or {observation}, not {numbers.shape}"
            )
        case [layout] if layout == observation:
            return numbers.shape[:-3], _boards_of(numbers).ravel()
        case [layout]:
            return numbers.shape[: -len(layout)], _within(numbers, 2).ravel()
        case layouts:
            raise ValueError(
                f"on this board, the shape {numbers.shape} could end in {layouts[0]} or in "
                f"{layouts[1]}; give the positions as moves"
            )


def _within(numbers: NDArray[Any], most: int) -> NDArray[np.uint8]:
    strays = numbers[~np.isin(numbers, range(most + 1))]
    if strays.size:
        wanted = "a board holds 0 for an empty cell, and 1 or 2 for a seat's disc"
        wanted = wanted if most == 2 else "an observation holds only 0 and 1"
        raise ValueError(f"{wanted}, not {strays[0]}")
    return numbers.astype(np.uint8)


def _boards_of(observations: NDArray[Any]) -> NDArray[np.uint8]:
    cells = math.prod(observations.shape[-3:-1])
    own, other = np.moveaxis(_within(observations, 1).reshape(-1, cells, 2), -1, 0)
    behind = other.sum(axis=1, dtype=int) - own.sum(axis=1, dtype=int)
    for is_wrong, fault in [
        ((own & other).any(axis=1), "has a cell that is in both planes"),
        (behind < 0, "has more discs in plane 0 than in plane 1; plane 0 must be the mover's"),
    ]:
        if is_wrong.any():
            raise ValueError(f"observation {is_wrong.argmax()} {fault}")
    return np.where(behind[:, None] == 0, own + 2 * other, 2 * own + other)
