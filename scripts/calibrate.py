"""Calibrate a fixed scale of ratings, and print it as its file in scales/.

Anchors that are near each other play, and each then gets the rating that `parlour rate` would find
for it from those games. The first anchor is 0. Run it after `cargo build --release`.
"""

import argparse
import itertools
import json
import shlex
import subprocess
import sys
from pathlib import Path

PARLOUR = Path(__file__).parents[1] / "target/release/parlour"

# As in src/stats/placement.rs.
REACH = 400

Pair = tuple[int, int]


def play(game: str, stronger: str, weaker: str, games: int, seed: int) -> float:
    """The score of the stronger anchor."""
    words = [game, stronger, weaker, "--games", str(games), "--seed", str(seed), "--format", "json"]
    result = json.loads(subprocess.check_output([PARLOUR, "simulate", "--quiet", *words]))
    score: float = result["players"][0]["score_rate"]
    print(f"{stronger} scores {score:.4f} against {weaker}", file=sys.stderr)
    return score


def fit(ratings: list[float], scores: dict[Pair, float]) -> list[float]:
    """Moves each anchor until it scores as expected against the others, weighed by nearness."""
    for _ in range(20_000):
        excess = [0.0] * len(ratings)
        for (weaker, stronger), score in scores.items():
            lead = ratings[stronger] - ratings[weaker]
            weight = max(1 - abs(lead) / REACH, 0.001 if stronger == weaker + 1 else 0)
            surprise = weight * (score - 1 / (1 + 10 ** (-lead / 400)))
            excess[stronger] += surprise
            excess[weaker] -= surprise
        ratings = [rating + 100 * it for rating, it in zip(ratings, excess)]
    return [rating - ratings[0] for rating in ratings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("game")
    parser.add_argument("anchors", nargs="+", help="from the weakest, each as GAMES@PLAYER")
    args = parser.parse_args()
    counts, players = zip(*(anchor.split("@") for anchor in args.anchors))
    ratings = [0.0] * len(players)
    scores: dict[Pair, float] = {}
    pending = [(weaker, weaker + 1) for weaker in range(len(players) - 1)]
    while pending:
        for weaker, stronger in pending:
            games, seed = int(counts[stronger]), 100 * weaker + stronger
            scores[weaker, stronger] = play(
                args.game, players[stronger], players[weaker], games, seed
            )
        ratings = fit(ratings, scores)
        pairs = itertools.combinations(range(len(players)), 2)
        pending = [
            (a, b) for a, b in pairs if ratings[b] - ratings[a] < REACH and (a, b) not in scores
        ]

    print("# Nothing here may change. It was made by this command:")
    print("# python3 scripts/calibrate.py", shlex.join(sys.argv[1:]))
    print(f'name = "{args.name}"\ngame = "{args.game}"\n\nanchors = [')
    for player, rating in zip(players, ratings):
        print(f'    {{ player = "{player}", rating = {round(rating)} }},')
    print("]\n\n# The score of the stronger anchor. Anchors count from 0.\npairings = [")
    for (weaker, stronger), score in sorted(scores.items()):
        games = int(counts[stronger])
        print(
            f"    {{ weaker = {weaker}, stronger = {stronger}, games = {games}, score = {score} }},"
        )
    print("]")


if __name__ == "__main__":
    main()
