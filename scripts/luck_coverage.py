"""Measure the bias, the coverage and the error rates of --adjust-luck over many seeds.

Usage, after a release build: python3 scripts/luck_coverage.py
"""

import argparse
import json
import math
import statistics
import subprocess
from typing import Any

GAME = "racko:cards=40"
MATCHES = [("expert", "heuristic"), ("slots", "heuristic"), ("erratic:mistakes=0.3", "slots")]
TESTED = ("heuristic:scarcity=1", "heuristic")


def play(program: str, *words: object) -> Any:
    command = [program, *map(str, words), "--quiet", "--format", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def true_score(program: str, players: tuple[str, str]) -> Any:
    """The first player's row in a long run, on a seed that nothing else here uses."""
    games = 100_000 if "expert" in players else 1_000_000
    return play(program, "simulate", GAME, *players, "--games", games, "--seed", 0)["players"][0]


def print_coverage(program: str, seeds: range, games: int) -> None:
    print("| Players | Mean luck, points | Intervals that cover |\n| --- | ---: | ---: |")
    for players in MATCHES:
        truth = true_score(program, players)["score_rate"]
        words = ["simulate", GAME, *players, "--games", games, "--adjust-luck"]
        rows = [play(program, *words, "--seed", seed)["players"][0] for seed in seeds]
        lucks = [100 * (row["score_rate"] - row["adjusted_score_rate"]) for row in rows]
        reach = 1.96 * statistics.stdev(lucks) / math.sqrt(len(lucks))
        covered = sum(row["adjusted_low"] <= truth <= row["adjusted_high"] for row in rows)
        luck = f"{statistics.mean(lucks):+.2f} ± {reach:.2f}"
        print(f"| `{players[0]}` against `{players[1]}` | {luck} | {covered} of {len(rows)} |")


def print_error_rates(program: str, seeds: range, gap: float) -> None:
    """Tests in which the true lead is just at one hypothesis, and then at the other."""
    elo = true_score(program, TESTED)["elo"]
    for elo0, wrong in (elo, "stronger"), (elo - gap, "not_stronger"):
        words = ["compare", GAME, *TESTED, "--elo0", elo0, "--elo1", elo0 + gap, "--adjust-luck"]
        tests = [play(program, *words, "--seed", seed) for seed in seeds]
        errors = sum(test["verdict"] == wrong for test in tests)
        print(f"Wrongly {wrong}: {errors} of {len(tests)} tests", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="target/release/parlour")
    parser.add_argument("--seeds", type=int, default=200)
    options = parser.parse_args()
    print_coverage(options.program, range(1, options.seeds + 1), games=200)
    print_error_rates(options.program, range(1, options.seeds + 1), gap=10)


if __name__ == "__main__":
    main()
