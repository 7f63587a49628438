"""The solver's times: beside BitBully on Pascal Pons's benchmark sets, and by itself.

In a race, each solver has one thread, starts a set with an empty table, and keeps it from position
to position. The clock is processor time, and every score is checked.
"""

import os
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from bitbully import BitBully  # type: ignore[import-untyped]
from commands import PARLOUR, output, seconds
from positions import Case, board, read_cases
from tables import Row, duration, medians, publish, publish_times, rounded

Timer = Callable[[list[Case]], float]

# How many positions of each set are solved without a book. The hardest take seconds each.
SETS = {"L3_R1": 1000, "L2_R1": 1000, "L2_R2": 1000, "L1_R1": 1000, "L1_R2": 1000, "L1_R3": 50}
OPENING_SETS = {"L1_R1": 1000, "L1_R2": 1000, "L1_R3": 1000}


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
    *scores, seconds = output("target/release/examples/time_solver", positions).split()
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
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = output(f"{PARLOUR} solve --all-moves --threads 1", positions)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = [line.split()[1:] for line in printed.splitlines()]
    check("Parlour", cases, [max(int(score) for score in row if score != "-") for row in rows])
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def check(solver: str, cases: list[Case], scores: list[int]) -> None:
    for case, score in zip(cases, scores, strict=True):
        if score != case.score:
            raise SystemExit(f"{solver} scores {case.moves} as {score}, not {case.score}")


def race(folder: Path, sets: dict[str, int], *timers: Timer) -> list[list[str]]:
    lines = [["Set", "BitBully", "Parlour", "Parlour's speed"]]
    for name, count in sets.items():
        cases = list(read_cases((folder / f"Test_{name}").read_text().splitlines()))
        rows = [Row(name, partial(timer, cases[:count])) for timer in timers]
        theirs, ours = medians(rows, rounds=1).values()
        work = f"`Test_{name}`" + (f", the first {count}" if count < len(cases) else "")
        lines.append([work, duration(theirs), duration(ours), f"{rounded(theirs / ours)} times"])
    return lines


def empty_boards() -> list[Row]:
    def solve(game: str, threads: int = 1) -> Callable[[], float]:
        return partial(seconds, f"solve - --no-book --threads {threads} --game {game}")

    classic = Row("7 columns by 6 rows", solve("connect4"))
    return [
        classic,
        Row("7 by 6, on two threads", solve("connect4", 2), {"one thread": classic}),
        Row("6 by 7", solve("connectx:columns=6,rows=7"), {"7 by 6": classic}),
        Row("8 by 5", solve("connectx:columns=8,rows=5"), {"7 by 6": classic}),
    ]


def with_the_book() -> list[Row]:
    exported = output(f"{PARLOUR} book export --depth 8").splitlines()
    positions = "".join(f"{line.split()[0]}\n" for line in exported)
    return [
        Row(
            "The whole command `solve --all-moves 4453`", partial(seconds, "solve --all-moves 4453")
        ),
        Row(
            "Each position of a long list of openings, with `--all-moves`",
            lambda: seconds("solve --all-moves --threads 1", positions) / len(exported),
        ),
        Row("`exploit connect4 hard`", partial(seconds, "exploit connect4 hard --seed 1")),
    ]


if __name__ == "__main__":
    publish_times("book", with_the_book(), rounds=3)
    publish_times("empty-boards", empty_boards(), rounds=1)
    if "PONS" in os.environ:
        pons = Path(os.environ["PONS"])
        publish("books", race(pons, OPENING_SETS, time_bitbully_with_book, time_parlour_with_book))
        publish("no-books", race(pons, SETS, time_bitbully, time_parlour))
    else:
        print("The races with BitBully are left out: set PONS to the folder of Pons's sets.")
