"""The runs of the command line, with Python's players among the specs."""

import math
import warnings
from pathlib import Path

from typing_extensions import Unpack

from parlour import _checks, _native
from parlour._console import Console
from parlour._field import Field
from parlour._native import Experiment
from parlour._players import Player
from parlour._result import Result
from parlour._running import Folder, Players, run_in_folder, warned
from parlour._session import session
from parlour._settings import RunOptions, refuse_unknown
from parlour._tables import Tables


def simulate(
    game: str,
    players: Players,
    games: int = 10_000,
    seed: int | None = None,
    threads: int | None = None,
    out: Folder | None = None,
    **options: Unpack[RunOptions],
) -> Result:
    """Plays a fixed number of games between the players at one table.

    Args:
        game: A game's spec, such as `"connect4"` or `"racko:rules=official"`.
        players: A list of players, or a dictionary from labels to players.
        games: The number of games.
        seed: The same seed plays the same games. Without one, `result.seed` tells which was chosen.
        threads: By default there is one for each core, or just one with a Python player.
        out: A run folder to write.

    Keyword Args:
        on_error: With `"forfeit"`, an exception in a player loses its game, and is not raised.
        force: Whether to replace a run that `out` holds already.
        quiet: Whether to leave out the progress and the notes.
        move_time: The seconds that an outside program has for a move, 10 by default.
        openings: A file of Connect 4 positions for the games to start from.
        column: The name or the number of that file's column of positions.
        from_zero: Whether that file counts Connect 4's columns from 0.
        seats: With `"fixed"`, the players sit as they are named, and do not change places.
        record: What is kept of each game: `"none"`, a row as `"games"`, or its `"moves"` too.
        adjust_luck: Whether Rack-O scores are also given with the luck of the cards taken out.
        rounds: Whether `result.frame("rounds")` has a row for each seat in each round of Rack-O.

    Raises:
        ValueError: If an argument is wrong, or a player returns something that is no action.
        RuntimeError: If a player cannot play, or the folder cannot be written.
    """
    refuse_unknown("simulate", options, RunOptions)
    field = Field(game, options.get("on_error", "raise"))
    games = _checks.whole("games", games)
    simulation = Experiment.simulation(field.game, field.specs("players", players), games)
    return run_in_folder(simulation, field, seed, threads, out, options, games)


def compare(
    game: str,
    new: Player,
    base: Player,
    *,
    seed: int | None = None,
    threads: int | None = None,
    out: Folder | None = None,
    elo0: float = 0,
    elo1: float = 10,
    alpha: float = 0.05,
    beta: float = 0.05,
    max_games: int = 200_000,
    **options: Unpack[RunOptions],
) -> Result:
    """Plays just as many games as it takes to tell whether `new` is stronger than `base`.

    `result.verdict` is the answer, and `result.prefer` is the label of the player to keep, or
    `None` where the games do not show it. The arguments not listed here are those of `simulate`.

    Args:
        elo0: A lead of at most this many Elo counts as not stronger.
        elo1: A lead of at least this many Elo counts as stronger.
        alpha: The chance of finding `new` stronger although it is not.
        beta: The chance of missing a lead of `elo1`.
        max_games: The test ends undecided after so many games.
    """
    refuse_unknown("compare", options, RunOptions)
    field = Field(game, options.get("on_error", "raise"))
    elo = _checks.number("elo0", elo0), _checks.number("elo1", elo1)
    rates = _checks.number("alpha", alpha), _checks.number("beta", beta)
    games = _checks.whole("max_games", max_games)
    test = Experiment.comparison(field.game, field.spec(new), field.spec(base), elo, rates, games)
    return run_in_folder(test, field, seed, threads, out, options, games)


def tournament(
    game: str,
    players: Players,
    games: int = 1000,
    *,
    seed: int | None = None,
    threads: int | None = None,
    out: Folder | None = None,
    against: Players = (),
    table: int = 2,
    anchor: str | None = None,
    strict: bool = False,
    **options: Unpack[RunOptions],
) -> Result:
    """Has every player meet every other, and rates them all in `result.ratings`.

    The arguments not listed here are those of `simulate`.

    Args:
        games: The number of games for each pairing.
        against: Opponents that the players meet in place of each other.
        table: The number of players in each game.
        anchor: The label of the player that is rated 0.
        strict: Whether a player that cannot play is an error. By default it is disqualified.
    """
    refuse_unknown("tournament", options, RunOptions)
    field = Field(game, options.get("on_error", "raise"))
    entrants, opponents = field.specs("players", players), field.specs("against", against)
    games, table = _checks.whole("games", games), _checks.whole("table", table)
    anchor = None if anchor is None else _checks.text("anchor", anchor)
    contest = Experiment.tournament(
        field.game, entrants, opponents, games, table, anchor, _checks.flag("strict", strict)
    )
    pairings = len(entrants) * len(opponents) or math.comb(len(entrants), table)
    return run_in_folder(contest, field, seed, threads, out, options, pairings * games)


def load(folder: Folder) -> Result:
    """Opens the folder of a run or a grading, of any release, from the command line or from Python.

    Raises:
        ValueError: If the folder holds neither, or a damaged one.
    """
    path = _checks.path("folder", folder)
    with session([], None, Console(quiet=True)) as running:
        result = Result(_native.load(running, path), Tables(Path(path), is_temporary=False))
    if getattr(result, "status", "finished") != "finished":
        warnings.warn(f"this run is not finished; it has {result.games:,} games", stacklevel=2)
    return warned(result, stacklevel=3)
