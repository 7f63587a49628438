"""Progress and notes, on standard error."""

import shutil
import sys
import time

from parlour._wording import in_python_terms

BAR_WIDTH = 20


class Console:
    """Keeps one line of progress up to date, in a terminal or a notebook."""

    def __init__(self, quiet: bool, temporary: str | None = None) -> None:
        self._quiet, self._temporary = quiet, temporary
        self._started = time.monotonic()
        self._width = 0

    def note(self, text: str) -> None:
        is_of_no_use = self._temporary is not None and self._temporary in text
        if not self._quiet and not is_of_no_use:
            self._say(f"note: {text}")

    def alert(self, text: str) -> None:
        self._say(f"warning: {text}")

    def progress(self, done: int, total: int, status: str) -> None:
        if done and not status:
            status = f"{(time.monotonic() - self._started) * (total - done) / done:,.0f} s left"
        self._draw(f"{_bar(done / max(total, 1))} {done:,}/{total:,} {status}")

    def evidence(self, games: int, llr: float, bounds: tuple[float, float]) -> None:
        lower, upper = bounds
        bar = _bar((llr - lower) / (upper - lower))
        self._draw(f"not stronger {bar} stronger   LLR {llr:+.2f} after {games:,} games")

    def clear(self) -> None:
        if self._width:
            print(f"\r{' ' * self._width}\r", end="", file=sys.stderr, flush=True)
            self._width = 0

    def _say(self, line: str) -> None:
        self.clear()
        print(in_python_terms(line), file=sys.stderr, flush=True)

    def _draw(self, line: str) -> None:
        is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        if not self._quiet and (is_notebook or sys.stderr.isatty()):
            line = line.ljust(self._width)[: shutil.get_terminal_size().columns - 1]
            self._width = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)


def _bar(share: float) -> str:
    filled = round(BAR_WIDTH * min(max(share, 0), 1))
    return f"[{'#' * filled:-<{BAR_WIDTH}}]"
