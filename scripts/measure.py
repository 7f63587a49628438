"""Measure the figures of docs/methods/performance.md, and print them as its table.

Run it from the project's root, after `cargo build --release`, with nothing else running. A command
and its baseline take turns, and a row gives the medians of the speeds and of their ratios.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

PARLOUR = "target/release/parlour"

Speed = Callable[[], float]


@dataclass
class Figure:
    work: str
    speed: Speed
    against: str = ""
    baseline: "Speed | None" = None

    def row(self, rounds: int) -> str:
        pairs = [(self.baseline() if self.baseline else 0, self.speed()) for _ in range(rounds)]
        speed = float(f"{statistics.median(ours for _, ours in pairs):.3g}")
        ratio = ""
        if self.baseline:
            times = statistics.median(ours / theirs for theirs, ours in pairs)
            share = f"1/{1 / times:.0f} of" if times < 0.1 else f"{times:.3g} times"
            ratio = f"{share} {self.against}"
        return f"| {self.work} | {speed:,.0f} | {ratio} |"


def simulate(specs: str, games: int, threads: int = 1, record: str = "none") -> tuple[float, int]:
    """The games a second of a whole command, and its peak memory in kB."""
    with tempfile.TemporaryDirectory() as folder:
        flags = f"--games {games} --seed 1 --threads {threads} --record {record} --out {folder} -q"
        command = [PARLOUR, "simulate", *shlex.split(specs), *flags.split()]
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        peak = watch_memory(process)
        if process.returncode != 0:
            sys.exit(f"{shlex.join(command)} failed")
        return games / (time.perf_counter() - start), peak


def watch_memory(process: "subprocess.Popen[bytes]") -> int:
    """Wait for the process. Its own accounting would include the memory of this script's fork."""
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text()
        peak = next((int(s.split()[1]) for s in status.splitlines() if "VmHWM" in s), peak)
        time.sleep(0.004)
    return peak


def speed(specs: str, games: int, threads: int = 1, record: str = "none") -> Speed:
    return lambda: simulate(specs, games, threads, record)[0]


def printed(words: str, *command: str) -> Speed:
    """The number that begins the line of a command's output that has `words` in it."""

    def measure() -> float:
        lines = subprocess.check_output(command, text=True).splitlines()
        number = next(line for line in lines if words in line).split()[0]
        return float(number.replace(",", "").replace("M", "e6"))

    return measure


def figures(loops: "Path | None", has_openspiel: bool) -> Iterator[Figure]:
    def loop(game: str, games: int) -> "Speed | None":
        return printed("", str(loops / game), str(games)) if loops else None

    def openspiel(words: str) -> "Speed | None":
        script = printed(words, sys.executable, "scripts/openspiel_speed.py")
        return script if has_openspiel else None

    random, bare = speed("connect4 random random", 8_000_000), "a bare loop"
    name = "Connect 4, `random random`"
    yield Figure(name, random, bare, loop("connect4", 8_000_000))
    if has_openspiel:
        yield Figure(f"{name}, beside OpenSpiel", random, "its rollouts", openspiel("random"))
    two_threads = speed("connect4 random random", 16_000_000, threads=2)
    yield Figure(f"{name}, on two threads", two_threads, "one thread", random)
    writing = speed("connect4 random random", 8_000_000, record="games")
    yield Figure(f"{name}, writing `games.csv`", writing, "not writing it", random)
    both = speed("connect4 random random", 16_000_000, threads=2, record="games")
    yield Figure(f"{name}, writing it on two threads", both, "one thread", writing)
    moves = speed("connect4 random random", 4_000_000, record="moves")
    yield Figure(f"{name}, writing its moves too", moves, "writing nothing", random)
    for players in ("tactical tactical", "heuristic random"):
        yield Figure(f"Connect 4, `{players}`", speed(f"connect4 {players}", 3_000_000))
    for player, games in [("slots", 1_500_000), ("heuristic", 60_000), ("expert", 6_000)]:
        rounds = speed(f"racko {player} {player}", games)
        yield Figure(f"Rack-O, `{player} {player}`", rounds, bare, loop("racko", 1_000_000))
    bot = speed("connect4 strategies/connect4/starter.toml random", 6_000)
    yield Figure("Connect 4, a Python program against `random`, through the pipe", bot)
    sealed = speed("connect4 strategies/connect4/starter.py random --sealed", 200)
    yield Figure("Connect 4, a Python function against `random`, sealed", sealed)
    search = ["cargo", "bench", "--quiet", "--bench", "search"]
    batches = printed("batches of 1000", *search)
    yield Figure("Rollouts, in batches of 1,000", batches, bare, loop("connect4", 4_000_000))
    iterations = printed("iterations=10000,", *search)
    yield Figure("`mcts` iterations of one rollout", iterations, "OpenSpiel's", openspiel("MCTS"))


def build_loops(sources: Path, folder: str) -> Path:
    for game in ("connect4", "racko"):
        flags = ["--edition", "2021", "-C", "opt-level=3", "-o", os.path.join(folder, game)]
        subprocess.run(["rustc", *flags, sources / f"{game}.rs"], check=True)
    return Path(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--loops",
        type=Path,
        help="a folder with connect4.rs and racko.rs: programs that play the number of games that "
        "they are given in a bare loop, and print their games a second first",
    )
    parser.add_argument("--openspiel", action="store_true", help="compare with OpenSpiel too")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    if not shutil.which(PARLOUR):
        parser.error(f"{PARLOUR} is missing; run cargo build --release in the project's root")

    print("| Work | A second | Which is |\n| --- | ---: | --- |")
    with tempfile.TemporaryDirectory() as folder:
        loops = build_loops(args.loops, folder) if args.loops else None
        for figure in figures(loops, args.openspiel):
            print(figure.row(args.rounds), flush=True)
    for games in (1_000_000, 100_000_000):
        _, peak = simulate("connect4 random random", games, threads=2, record="games")
        print(f"Peak memory for {games:,} games, writing games.csv: {peak / 1024:.1f} MB")


if __name__ == "__main__":
    main()
