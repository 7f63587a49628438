"""Times the release build of `parlour`, and the baselines that are programs."""

import json
import shlex
import subprocess
import tempfile
import time
from typing import Any, Optional

from tables import Measure

PARLOUR = "target/release/parlour"


def output(command: str, text: str = "") -> str:
    return subprocess.check_output(shlex.split(command), input=text, text=True)


def seconds(arguments: str, text: str = "") -> float:
    """The wall-clock time of a whole `parlour` command, which reads `text`."""
    start = time.perf_counter()
    output(f"{PARLOUR} {arguments} --quiet", text)
    return time.perf_counter() - start


def games_a_second(
    specs: str, games: int, threads: int = 1, record: str = "none", under: Optional[str] = None
) -> Measure:
    """The run folder is a temporary one, `under` the system's folder for those by default."""

    def measure() -> float:
        with tempfile.TemporaryDirectory(dir=under) as folder:
            flags = f"--games {games} --seed 1 --threads {threads} --record {record} --out {folder}"
            return games / seconds(f"simulate {specs} {flags}")

    return measure


def results(arguments: str) -> Any:
    return json.loads(output(f"{PARLOUR} {arguments} --format json --quiet"))


def bare_loop(game: str, games: int) -> Measure:
    return lambda: float(output(f"target/release/examples/bare_loops {game} {games}").split()[0])
