"""Make the reference results again: the CSV files, the chart and the README beside this script.

Usage, from the project's root: python3 results/reference/make.py
"""

import csv
import html
import io
import shutil
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PARLOUR = ["cargo", "run", "--quiet", "--release", "--"]
SMALL_FILES = ["ratings.csv", "summary.csv", "pairings.csv", "crosstable.csv"]

# The game, the games for each pairing, the anchor, and the other players.
LADDERS = {
    "connect4": ("Connect 4", 400, "heuristic", "random tactical alphabeta mcts perfect"),
    "racko": ("Rack-O", 10_000, "slots", "random heuristic expert"),
}
MATCH = "racko:rules=official"
# What is asked, the game, the player on both sides, and the games.
SELF_PLAY = [
    ("Connect 4", "connect4", "random", 10_000_000),
    ("Connect 4", "connect4", "tactical", 1_000_000),
    ("Connect 4, 4 random discs first", "connect4:opening=4", "heuristic", 1_000_000),
    ("Rack-O, one round", "racko", "slots", 1_000_000),
    ("Rack-O, one round", "racko", "expert", 40_000),
    ("Rack-O, a match to 500", MATCH, "slots", 200_000),
    ("Rack-O, a match to 500", MATCH, "expert", 4_000),
]
MISMATCHES = [("expert", "heuristic"), ("expert", "slots")]

Row = dict[str, str]


def play(*words: object) -> dict[str, str]:
    """Run a command, and give the text of each small CSV file that it writes."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--seed", "1", "--record", "none", "--out", folder]
        subprocess.run([*PARLOUR, *map(str, words), *flags], check=True, cwd=HERE)
        return {path.name: path.read_text() for path in Path(folder).glob("*.csv")}


def rows(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def table(headings: str, lines: list[list[str]]) -> str:
    names = headings.split("|")
    return "\n".join(f"| {' | '.join(line)} |" for line in [names, ["---"] * len(names), *lines])


def win_rate(row: Row) -> str:
    value, low, high = (100 * float(row[f"win_rate{end}"]) for end in ("", "_low", "_high"))
    return f"{value:.1f}% ({low:.1f} to {high:.1f})"


def rating(row: Row) -> str:
    if row["bound"]:
        side, end = ("above", "elo_low") if row["elo_low"] else ("below", "elo_high")
        return f"{side} {float(row[end]):+.0f}"
    value, low, high = (float(row[key]) for key in ("elo", "elo_low", "elo_high"))
    return "0, the anchor" if low == high else f"{value:+.0f} ({low:+.0f} to {high:+.0f})"


def ladder(game: str) -> list[Row]:
    _, games, anchor, others = LADDERS[game]
    files = play("tournament", game, anchor, *others.split(), "--anchor", anchor, "--games", games)
    shutil.rmtree(HERE / game, ignore_errors=True)
    (HERE / game).mkdir()
    for name in SMALL_FILES:
        (HERE / game / name).write_text(files[name])
    return rows(files["ratings.csv"])


def chart(ladders: dict[str, list[Row]]) -> str:
    """A bar for each player. One whose rating is only a bound is drawn pale, to that bound."""
    marks, y = [], 0
    for game, ratings in ladders.items():
        title, _, anchor, _ = LADDERS[game]
        y += 34
        marks.append(f'<text x="16" y="{y}" font-weight="bold">{title}: Elo over {anchor}</text>')
        values = [float(r["elo_low"] or r["elo_high"] if r["bound"] else r["elo"]) for r in ratings]
        scale = 380 / (max(values) - min(values))
        zero = 110 - min(values) * scale
        for row, value in zip(ratings, values):
            y += 24
            left, width = zero + min(value, 0) * scale, max(abs(value) * scale, 1)
            opacity = 0.35 if row["bound"] else 1
            marks += [
                f'<text x="100" y="{y}" text-anchor="end">{html.escape(row["player"])}</text>',
                f'<rect x="{left:.1f}" y="{y - 13}" width="{width:.1f}" height="16" '
                f'fill="#0969da" opacity="{opacity}"/>',
                f'<text x="{left + width + 6:.1f}" y="{y}" fill="#57606a">{rating(row)}</text>',
            ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 690 {y + 18}" width="690" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(marks)
        + "\n</svg>\n"
    )


def length(lengths: list[Row]) -> list[str]:
    """The mean with its 95% interval, and the range of the middle nine tenths."""
    counts = [(int(row["turns"]), int(row["games"])) for row in lengths]
    games = sum(count for _, count in counts)
    mean = sum(turns * count for turns, count in counts) / games
    variance = sum((turns - mean) ** 2 * count for turns, count in counts) / games

    def quantile(share: float) -> int:
        return min(t for t, _ in counts if sum(n for u, n in counts if u <= t) >= share * games)

    reach = 1.96 * (variance / games) ** 0.5
    return [f"{mean:.2f} ± {max(reach, 0.01):.2f}", f"{quantile(0.05)} to {quantile(0.95)}"]


def self_play() -> str:
    lines = []
    for title, game, player, games in SELF_PLAY:
        files = play("simulate", game, player, player, "--games", games, "--seats", "fixed")
        first_seat = win_rate(rows(files["seats.csv"])[0])
        turns = length(rows(files["lengths.csv"]))
        draws = f"{100 * int(rows(files['summary.csv'])[0]['draws']) / games:.1f}%"
        lines.append([title, f"`{player}`", f"{games:,}", first_seat, draws, *turns])
    return table("Game|Both players|Games|First seat wins|Draws|Mean turns|Nine in ten take", lines)


def upsets() -> str:
    lines = []
    for stronger, weaker in MISMATCHES:
        line = [f"`{weaker}` against `{stronger}`"]
        for game, games in [("racko:cards=40", 40_000), (MATCH, 6_000)]:
            files = play("simulate", game, weaker, stronger, "--games", games)
            line.append(win_rate(rows(files["summary.csv"])[0]))
        lines.append(line)
    return table("The weaker player wins|One round of 40 cards|A match to 500", lines)


def main() -> None:
    ladders = {game: ladder(game) for game in LADDERS}
    (HERE / "ladder.svg").write_text(chart(ladders))
    page = (HERE / "README.md").read_text()
    for name, text in [("self-play", self_play()), ("upsets", upsets())]:
        before, _, after = page.split(f"<!-- {name} -->")
        page = f"{before}<!-- {name} -->\n{text}\n<!-- {name} -->{after}"
    (HERE / "README.md").write_text(page)


if __name__ == "__main__":
    main()
