"""Count how often the default interval of `parlour rate` holds a player's rating, over 200 seeds.

The rating is taken from one long run with another seed. Run it after `cargo build --release`.
"""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from calibrate import PARLOUR

SEEDS = range(1, 201)


def rate(game: str, player: str, *flags: object) -> Any:
    words = ["rate", game, player, "--format", "json", "--quiet", *map(str, flags)]
    return json.loads(subprocess.check_output([PARLOUR, *words]))["players"][0]


def row(game: str, player: str, games: int) -> str:
    truth = rate(game, player, "--seed", 0, "--games", games)["rating"]
    with ThreadPoolExecutor(2) as pool:
        runs = list(
            pool.map(lambda seed: rate(game, player, "--seed", seed, "--threads", 1), SEEDS)
        )
    covered = sum(run["rating_low"] <= truth <= run["rating_high"] for run in runs)
    widest = max(
        max(run["rating_high"] - run["rating"], run["rating"] - run["rating_low"]) for run in runs
    )
    most, misfits = max(run["games"] for run in runs), sum(not run["fits"] for run in runs)
    return f"| `{game}` | `{player}` | {truth} | {covered} | ±{widest} | {most:,} | {misfits} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game")
    parser.add_argument("players", nargs="+")
    parser.add_argument("--games", type=int, default=20_000, help="in the long run")
    args = parser.parse_args()
    for player in args.players:
        print(row(args.game, player, args.games), flush=True)


if __name__ == "__main__":
    main()
