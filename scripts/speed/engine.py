"""The speed and memory of `parlour simulate`, and the criterion benchmarks."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

from commands import PARLOUR, bare_loop, games_a_second, output, results, seconds
from search import openspiel_rollouts
from tables import Measure, Row, duration, publish, publish_speeds

RANDOM = "connect4 random random"


def connect4() -> list[Row]:
    def random(threads: int, record: str, under: "str | None" = None) -> Measure:
        return games_a_second(RANDOM, threads * 4_000_000, threads, record, under)

    openspiel = Row("Random games in OpenSpiel", openspiel_rollouts)
    loop = Row("Random games in a bare loop", bare_loop("connect4", 5_000_000))
    plain = Row(
        "`random random`", random(1, "none"), {"the bare loop": loop, "OpenSpiel": openspiel}
    )
    unwritten = {"the speed with no file": plain}
    writing = Row("`random random`, writing `games.csv`", random(1, "games"), unwritten)
    in_memory = Row("`random random`, writing to `/dev/shm`", random(1, "games", "/dev/shm"))

    def on_two_threads(row: Row, measure: Measure) -> Row:
        return Row(f"{row.work}, on two threads", measure, {"one thread": row})

    return [
        openspiel,
        loop,
        plain,
        on_two_threads(plain, random(2, "none")),
        writing,
        on_two_threads(writing, random(2, "games")),
        in_memory,
        on_two_threads(in_memory, random(2, "games", "/dev/shm")),
        Row("`random random`, writing every move", random(1, "moves"), unwritten),
        Row("`tactical tactical`", games_a_second("connect4 tactical tactical", 1_500_000)),
        Row("`heuristic random`", games_a_second("connect4 heuristic random", 1_500_000)),
    ]


def racko() -> list[Row]:
    loop = Row("`slots slots` in a bare loop", bare_loop("racko", 1_000_000))

    def row(players: str, games: int) -> Row:
        return Row(
            f"`{players}`", games_a_second(f"racko {players}", games), {"the bare loop": loop}
        )

    short = "racko:cards=40 expert heuristic"
    plain = Row("`expert heuristic`, with 40 cards", games_a_second(short, 3000))
    adjusted = games_a_second(f"{short} --adjust-luck", 600)
    rollouts = games_a_second("racko:cards=40 expert:worlds=200 expert", 10)
    return [
        loop,
        row("slots slots", 1_000_000),
        row("heuristic heuristic", 30_000),
        row("expert expert", 3000),
        plain,
        Row(f"{plain.work} and `--adjust-luck`", adjusted, {"the speed without the flag": plain}),
        Row("`expert:worlds=200 expert`, with 40 cards", rollouts),
    ]


def boards() -> list[Row]:
    def moves(game: str, games: int) -> Measure:
        turns = results(f"simulate {game} random random --games {games} --seed 1")["mean_turns"]
        speed = games_a_second(f"{game} random random", games)
        return lambda: float(turns * speed())

    classic = Row("7 columns by 6 rows, as `connect4`", moves("connect4", 3_000_000))
    others = {
        "8 by 7": "columns=8,rows=7",
        "16 by 7, which takes 128 bits": "columns=16,rows=7",
        "12 by 9, with five in a line": "columns=12,rows=9,inarow=5",
    }
    against = {"7 by 6": classic}
    rows = (Row(work, moves(f"connectx:{it}", 1_000_000), against) for work, it in others.items())
    return [classic, *rows]


def bots() -> list[Row]:
    program = games_a_second("connect4 strategies/connect4/starter.toml random", 4000)
    sealed = games_a_second("connect4 strategies/connect4/starter.py random --sealed", 60)
    return [Row("A Python program", program), Row("A Python function, with `--sealed`", sealed)]


def long_runs() -> list[list[str]]:
    lines = [["Games", "Peak memory", "Time to write the report"]]
    for games in 1_000_000, 100_000_000:
        with tempfile.TemporaryDirectory() as folder:
            memory = peak_megabytes(f"simulate {RANDOM} --games {games} --threads 2 --out {folder}")
            lines.append([f"{games:,}", f"{memory:.1f} MB", duration(seconds(f"report {folder}"))])
    return lines


def peak_megabytes(arguments: str) -> float:
    """Read from /proc, since `getrusage` would include this script's memory at the fork."""
    command = [PARLOUR, *arguments.split(), "--quiet"]
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.004)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak / 1024


def small_parts() -> list[list[str]]:
    flags = "--output-format bencher --measurement-time 2 --warm-up-time 1"
    printed = output(f"cargo bench --quiet --bench parlour -- '^(push|win|rack)' {flags}")
    found = re.findall(r"test (.+?) \.\.\. .*?bench: +([\d,]+) ns", printed, re.DOTALL)
    rows = (
        [name.replace("/", ": "), duration(int(it.replace(",", "")) / 1e9)] for name, it in found
    )
    return [["Benchmark", "Time"], *rows]


if __name__ == "__main__":
    publish_speeds("connect4", "Games", connect4(), rounds=7)
    publish_speeds("racko", "Games", racko())
    publish_speeds("boards", "Moves", boards())
    publish_speeds("bots", "Games", bots())
    publish("long-runs", long_runs())
    publish("small-parts", small_parts())
