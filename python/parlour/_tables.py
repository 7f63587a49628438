"""The CSV files of a result, as data frames."""

import importlib
import io
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from parlour import _checks

if TYPE_CHECKING:
    import pandas as pd

NAMES = ["games", "summary", "seats", "lengths", "openings"]
NAMES += ["pairings", "ratings", "crosstable", "positions", "losing_moves", "decisions", "rounds"]
# These may be too large for memory, so they are read on demand, unless the folder is temporary.
LARGE = ["games", "rounds"]

# Columns that could be taken for numbers, or for missing values, as "4453" and "None" would be.
TEXT = r"player(_\d+|_spec)?|opponent|winner|moves?|best_moves|game_spec|forfeit_reason|bound"
TEXT += "|action|best"

# Parlour writes an apostrophe ahead of text that a spreadsheet would run as a formula.
GUARD = r"^'(?=[=+\-@])"


class Tables:
    """The files as they were when the result was made, whatever becomes of the folder."""

    def __init__(self, folder: Path, is_temporary: bool) -> None:
        found = {name: path for name in NAMES if (path := folder / f"{name}.csv").is_file()}
        large = [name for name in LARGE if name in found and not is_temporary]
        paths = {name: found.pop(name).resolve() for name in large}
        self._large = {name: (path, _stamp(path)) for name, path in paths.items()}
        self._contents = {name: path.read_bytes() for name, path in found.items()}

    def default(self) -> str:
        """The name of the table that `Result.frame()` gives by default."""
        return next((it for it in ("decisions", "summary") if it in self._contents), "positions")

    def frame(self, name: str, games: int | None) -> "pd.DataFrame":
        """The table with this `name`, of a result that counts so many `games`."""
        pandas = import_pandas()
        name = _checks.text("name", name).removesuffix(".csv")
        # A run that was killed may have written rows that it had not yet counted.
        content, rows = self._read(name), games if name == "games" else None
        header = pandas.read_csv(io.BytesIO(content), nrows=0).columns
        # The crosstable's headings are players' labels, which `TEXT` could match by accident.
        text = header[:1] if name == "crosstable" else header[header.str.fullmatch(TEXT)]
        frame: pd.DataFrame = pandas.read_csv(
            io.BytesIO(content),
            nrows=rows,
            dtype=dict.fromkeys(text, str),
            keep_default_na=False,
            na_values=[""],
        )
        if rows is not None and len(frame) < rows:
            raise RuntimeError(f"games.csv has only {len(frame):,} of the run's {rows:,} games")
        for column in text:
            frame[column] = frame[column].str.replace(GUARD, "", regex=True)
        frame.columns = frame.columns.str.replace(GUARD, "", regex=True)
        return frame

    def _read(self, name: str) -> bytes:
        if name in self._large:
            path, stamp = self._large[name]
            if _stamp(path) != stamp:
                raise RuntimeError(f"{path} has changed since this result; load it again")
            return path.read_bytes()
        if name == "games" and name not in self._contents and "summary" in self._contents:
            raise ValueError('this run kept no row for each game; play it with record="games"')
        known = [*self._large, *self._contents]
        return self._contents[_checks.one_of("name", name, known)]


def import_pandas() -> ModuleType:
    try:
        return importlib.import_module("pandas")
    except ImportError as cause:
        raise ImportError("frame() needs pandas; run: pip install pandas") from cause


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns
