"""Checks `moves score` lines, from files or standard input, against BitBully's 12-ply book."""

import fileinput
import sys

from bitbully import BitBully  # type: ignore[import-untyped]
from positions import board, read_cases


def main() -> int:
    solver = BitBully(opening_book="12-ply-dist")
    checked = wrong = 0
    with fileinput.input() as lines:
        for moves, score in read_cases(lines):
            expected = solver.mtdf(board(moves))
            checked += 1
            if score != expected:
                wrong += 1
                print(f"{moves}: the book says {score}, BitBully says {expected}")
    print(f"{checked} positions checked, {wrong} wrong")
    return 1 if wrong or not checked else 0


if __name__ == "__main__":
    sys.exit(main())
