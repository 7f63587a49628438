"""Times Parlour's solver and BitBully in turn on files of `moves score` lines.

Each has one thread, starts a file with an empty table, and keeps it from line to line. The clock is
processor time. Every score is checked.

By default neither has a book, and only the calls that solve are timed. With --books, each has its
12-ply book and scores every move, and Parlour's time is that of the whole `parlour solve` command,
which `cargo build --release` must have built.
"""

import argparse
import resource
import statistics
import subprocess
import time
from pathlib import Path

from bitbully import BitBully  # type: ignore[import-untyped]
from positions import Case, board, read_cases

TIMER = ["cargo", "run", "--quiet", "--release", "--example", "time_solver"]
PARLOUR = Path(__file__).parents[2] / "target/release/parlour"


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


def time_bitbully_with_book(cases: list[Case]) -> float:
    solver = BitBully(opening_book="12-ply-dist")
    boards = [board(case.moves) for case in cases]
    start = time.process_time()
    scores = [max(solver.score_all_moves(position).values()) for position in boards]
    seconds = time.process_time() - start
    check("BitBully", cases, scores)
    return seconds


def time_parlour_with_book(cases: list[Case]) -> float:
    positions = "".join(f"{case.moves}\n" for case in cases)
    command = [str(PARLOUR), "solve", "--all-moves", "--threads", "1"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.check_output(command, input=positions, text=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = [line.split()[1:] for line in output.splitlines()]
    check("Parlour", cases, [max(int(score) for score in row if score != "-") for row in rows])
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def check(solver: str, cases: list[Case], scores: list[int]) -> None:
    for case, score in zip(cases, scores, strict=True):
        if score != case.score:
            raise SystemExit(f"{solver} scores {case.moves} as {score}, not {case.score}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--first", type=int, help="use only this many positions of each file")
    parser.add_argument("--rounds", type=int, default=3, help="report the median of this many")
    parser.add_argument("--books", action="store_true", help="score every move, with both books")
    args = parser.parse_args()
    with_books = [time_bitbully_with_book, time_parlour_with_book]
    timers = with_books if args.books else [time_bitbully, time_parlour]
    for path in args.files:
        cases = list(read_cases(path.read_text().splitlines()))[: args.first]
        rounds = [[timer(cases) for timer in timers] for _ in range(args.rounds)]
        theirs, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(
            f"{path.name}: {len(cases)} positions, BitBully {theirs:.4f} s, "
            f"Parlour {ours:.4f} s, {theirs / ours:.1f} times as fast",
            flush=True,
        )


if __name__ == "__main__":
    main()
