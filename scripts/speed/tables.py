"""Measures the rows of a table in turn, and writes it into docs/methods/performance.md."""

import os
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

PAGE = Path("docs/methods/performance.md")
CORES = sorted(os.sched_getaffinity(0))

Measure = Callable[[], float]


@dataclass(eq=False)
class Row:
    work: str
    measure: Measure
    # The rows of the same table with which it is compared, each under a short name.
    against: "dict[str, Row]" = field(default_factory=dict)


def rounded(number: float) -> str:
    """Three significant figures, with no exponent."""
    number = float(f"{number:.3g}")
    return f"{number:,.0f}" if number >= 100 else f"{number:g}"


def duration(seconds: float) -> str:
    units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")]
    size, unit = next((it for it in units if seconds >= it[0]), units[-1])
    return f"{rounded(seconds / size)} {unit}"


def multiple(times: float) -> str:
    return f"1/{1 / times:.0f} of" if times < 0.1 else f"{rounded(times)} times"


def medians(rows: Sequence[Row], rounds: int) -> dict[Row, float]:
    """The rows take turns, so that a slow spell of the machine falls on all of them."""
    samples = [[row.measure() for row in rows] for _ in range(rounds)]
    return {row: statistics.median(it[index] for it in samples) for index, row in enumerate(rows)}


def publish_speeds(name: str, unit: str, rows: Sequence[Row], rounds: int = 5) -> None:
    """Each row measures how many of `unit` it does in a second."""
    speed = medians(rows, rounds)
    lines = [["Work", f"{unit} a second", "Relative speed"]]
    for row in rows:
        ratios = (f"{multiple(speed[row] / speed[it])} {word}" for word, it in row.against.items())
        lines.append([row.work, rounded(speed[row]), "; ".join(ratios)])
    publish(name, lines, rounds)


def publish_times(name: str, rows: Sequence[Row], rounds: int) -> None:
    """Each row measures its seconds."""
    time = medians(rows, rounds)
    lines = [["Work", "Time", "Relative time"]]
    for row in rows:
        ratios = (f"{multiple(time[row] / time[it])} {word}" for word, it in row.against.items())
        lines.append([row.work, duration(time[row]), "; ".join(ratios)])
    publish(name, lines, rounds)


def publish(name: str, lines: list[list[str]], rounds: int = 1) -> None:
    """Replaces the table that stands between the page's two `<!-- name -->` comments."""
    headings, *rows = lines
    rule = ["---", "---:", *["---"] * (len(headings) - 2)]
    table = "\n".join(f"| {' | '.join(line)} |" for line in [headings, rule, *rows])
    runs = "One run" if rounds == 1 else f"Medians of {rounds} runs"
    text, marker = f"{table}\n\n{runs}, on {machine()}.", f"<!-- {name} -->"
    print(text, end="\n\n", flush=True)
    before, _, after = PAGE.read_text().split(marker)
    PAGE.write_text(f"{before}{marker}\n{text}\n{marker}{after}")


def machine() -> str:
    lines = (line.partition(":") for line in Path("/proc/cpuinfo").read_text().splitlines())
    cpu = {key.strip(): value.strip() for key, _, value in lines}
    name = cpu.get("model name", "an unnamed processor")
    return (
        f"{len(CORES)} cores of {name} (family {cpu.get('cpu family')}, model {cpu.get('model')})"
    )
