"""Prints seeded positions with BitBully's scores, for tests/data/solver/bitbully.txt."""

import random
from importlib.metadata import version

from bitbully import BitBully  # type: ignore[import-untyped]
from positions import board

WIDTH, HEIGHT = 7, 6
BOOK_PLIES = 8


def random_game(plies: int, dice: random.Random) -> str | None:
    """Random moves that never let the other seat win at once, unless these run out."""
    moves = ""
    while len(moves) < plies:
        columns = [str(c) for c in range(1, WIDTH + 1) if moves.count(str(c)) < HEIGHT]
        quiet = [c for c in columns if not board(moves + c).can_win_next()]
        if not quiet:
            return None
        moves += dice.choice(quiet)
    return moves


def cases_wanted(plies: int) -> int:
    """Fewer where a search is slow, to keep the tests quick."""
    return 1 if BOOK_PLIES < plies < 14 else 4 if plies < 20 else 20


def main() -> None:
    dice = random.Random(1)
    solver = BitBully(opening_book="12-ply-dist")
    print(f"# Written by scripts/bitbully/make_cases.py with BitBully {version('bitbully')}")
    for plies in range(1, WIDTH * HEIGHT):
        games: set[str] = set()
        while len(games) < cases_wanted(plies):
            if moves := random_game(plies, dice):
                games.add(moves)
        for moves in sorted(games):
            print(moves, solver.mtdf(board(moves)))


if __name__ == "__main__":
    main()
