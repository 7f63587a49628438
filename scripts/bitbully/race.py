"""Times Parlour's solver and BitBully in turn on files of `moves score` lines.

Neither has a book, and each has one thread. Each starts a file with an empty table and keeps it
from line to line. The clock is processor time, over only the calls that solve.
Every score is checked.
"""

import argparse
import statistics
import subprocess
import time
from pathlib import Path

from bitbully import BitBully  # type: ignore[import-untyped]
from positions import Case, board, read_cases

TIMER = ["cargo", "run", "--quiet", "--release", "--example", "time_solver"]


def time_bitbully(cases: list[Case]) -> float:
    solver = BitBully(opening_book=None)
    boards = [board(case.moves) for case in cases]
    start = time.process_time()
    scores = [solver.mtdf(position) for position in boards]
    seconds = time.process_time() - start
    check("BitBully", cases, scores)
    return seconds


def time_parlour(cases: list[Case]) -> float:
    positions = "".join(f"{case.moves}\n" for case in cases)
    output = subprocess.check_output(TIMER, input=positions, text=True, cwd=Path(__file__).parent)
    *scores, seconds = output.split()
    check("Parlour", cases, [int(score) for score in scores])
    return float(seconds)


def check(solver: str, cases: list[Case], scores: list[int]) -> None:
    for case, score in zip(cases, scores, strict=True):
        if score != case.score:
            raise SystemExit(f"{solver} scores {case.moves} as {score}, not {case.score}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--first", type=int, help="use only this many positions of each file")
    parser.add_argument("--rounds", type=int, default=3, help="report the median of this many")
    args = parser.parse_args()
    for path in args.files:
        cases = list(read_cases(path.read_text().splitlines()))[: args.first]
        rounds = [(time_bitbully(cases), time_parlour(cases)) for _ in range(args.rounds)]
        theirs, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(
            f"{path.name}: {len(cases)} positions, BitBully {theirs:.4f} s, "
            f"Parlour {ours:.4f} s, {theirs / ours:.1f} times as fast",
            flush=True,
        )


if __name__ == "__main__":
    main()
