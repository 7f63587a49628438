"""What every experiment does once its arguments are checked."""

import contextlib
import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeAlias, cast

from parlour import _checks
from parlour._console import Console
from parlour._field import Field
from parlour._native import Experiment
from parlour._players import Player
from parlour._result import Result
from parlour._session import session
from parlour._settings import PlayOptions, RunOptions, Settings
from parlour._tables import Tables
from parlour._wording import in_python_terms

Players: TypeAlias = Iterable[Player] | Mapping[str, Player]
Folder: TypeAlias = str | os.PathLike[str]

# Without `out=`, the rows of the games are kept in memory, at about 100 bytes each.
MOST_GAMES_KEPT = 1_000_000


def run_in_folder(
    experiment: Experiment,
    field: Field,
    seed: object,
    threads: object,
    out: object,
    options: RunOptions,
    games: int = 0,
    file: str | None = None,
) -> Result:
    """Runs it in the user's folder, or in a temporary one whose tables the result keeps."""
    if options.get("openings") is not None:
        file = _checks.path("openings", options["openings"])
    with contextlib.ExitStack() as stack:
        temporary = None
        if out is None:
            out = temporary = stack.enter_context(tempfile.TemporaryDirectory(prefix="parlour-"))
            options = {"record": "none", **options} if games > MOST_GAMES_KEPT else options
        folder = _checks.path("out", out)
        settings = Settings.checked(seed, folder, file, options)
        console = Console(_checks.flag("quiet", options.get("quiet", False)), temporary)
        with session(field.adapters, field.threads(threads), console) as running:
            forms = experiment.run(running, settings)
        return warned(Result(forms, Tables(Path(folder), temporary is not None)), stacklevel=4)


def run(
    experiment: Experiment,
    field: Field,
    seed: object,
    threads: object,
    options: PlayOptions,
    rows: str,
) -> Result:
    """Runs one that writes no folder. `rows` is the key of its main list."""
    settings = Settings.checked(seed, None, None, cast(RunOptions, options))
    console = Console(_checks.flag("quiet", options.get("quiet", False)))
    with session(field.adapters, field.threads(threads), console) as running:
        forms = experiment.run(running, settings)
    return warned(Result(forms, rows), stacklevel=4)


def warned(result: Result, stacklevel: int) -> Result:
    """Issues the result's warnings and disqualifications, for callers that never print it."""
    left_out = getattr(result, "disqualified", [])
    reasons = [f"{it['player']} is disqualified: it {it['reason']}" for it in left_out]
    for warning in [*getattr(result, "warnings", []), *reasons]:
        warnings.warn(in_python_terms(warning), stacklevel=stacklevel)
    return result
