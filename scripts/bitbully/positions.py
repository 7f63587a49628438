"""Positions as Parlour writes them, and as BitBully takes them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bitbully import Board  # type: ignore[import-untyped]


class Case(NamedTuple):
    """A position, in columns counted from 1, with its score."""

    moves: str
    score: int


def board(moves: str) -> Board:
    return Board([int(digit) - 1 for digit in moves.strip("-")])


def read_cases(lines: Iterable[str]) -> Iterator[Case]:
    """Reads `moves score` lines. The empty board's has `-`, or only a score."""
    for line in lines:
        if line.strip() and not line.startswith("#"):
            *moves, score = line.split()
            yield Case("".join(moves), int(score))
