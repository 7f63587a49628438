"""Players and games held against a fixed standard: a scale of ratings, or perfect play."""

import os
from collections.abc import Iterable
from typing import Literal, TypeAlias, cast

from typing_extensions import Unpack

from parlour import _checks, _native
from parlour._console import Console
from parlour._field import Field
from parlour._native import Experiment
from parlour._players import Player
from parlour._position import Position, PositionOptions
from parlour._result import Result
from parlour._running import Folder, Players, run_in_folder, warned
from parlour._running import run as run_experiment
from parlour._session import session
from parlour._settings import Options, PlayOptions, RunOptions, refuse_unknown

Phase: TypeAlias = Literal["opening", "middle", "end"]


def rate(
    game: str,
    player: Player | Players,
    games: int | None = None,
    *,
    seed: int | None = None,
    threads: int | None = None,
    **options: Unpack[PlayOptions],
) -> Result:
    """Places a player on the game's fixed scale, on which `random` is 0.

    `result.players[0]["rating"]` is the answer, and its interval runs from `rating_low` to
    `rating_high`. The arguments not listed here are those of `simulate`.

    Args:
        player: One player, a list of players, or a dictionary from labels to players.
        games: The games for each. By default it plays until the interval is within 30 to either
            side, or for 2,000 games.
    """
    refuse_unknown("rate", options, PlayOptions)
    field = Field(game, options.get("on_error", "raise"))
    specs = field.specs("player", _listed(player))
    rating = Experiment.rating(field.game, specs, _checks.whole_or_none("games", games))
    return run_experiment(rating, field, seed, threads, options, "players")


def exploit(
    game: str,
    player: Player,
    positions: int = 2000,
    *,
    seed: int | None = None,
    threads: int | None = None,
    **options: Unpack[PlayOptions],
) -> Result:
    """Finds a short game of Connect 4 that beats a player, from each seat.

    Each of `result.seats` says whether one was `found`, and gives its `moves`. The arguments not
    listed here are those of `simulate`.

    Args:
        positions: The most positions that are put to the player in each seat.
    """
    refuse_unknown("exploit", options, PlayOptions)
    field = Field(game, options.get("on_error", "raise"))
    positions = _checks.whole("positions", positions)
    search = Experiment.exploitation(field.game, field.spec(player), positions)
    return run_experiment(search, field, seed, threads, options, "seats")


def grade(
    player: Player | Players = (),
    positions: int | str | os.PathLike[str] | None = None,
    *,
    game: str | None = None,
    phases: Phase | Iterable[Phase] = (),
    run: Folder | None = None,
    games: int | None = None,
    table: int | None = None,
    worlds: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: Folder | None = None,
    **options: Unpack[Options],
) -> Result:
    """Holds a player's moves against perfect play, or in Rack-O against rollouts.

    `result.frame()` has a row for each move. In Rack-O, `result.loss_per_game` is the chance of
    winning that the player throws away. The arguments not listed here are those of `simulate`.

    Args:
        player: One player, or a list or a dictionary of two, which `result.comparison` compares.
            With `run`, it is a label in that run or a list of them, by default all.
        positions: The number of random positions, 600 by default, or a file of positions. With
            `run`, it is the most moves to grade.
        game: `"connect4"` by default, a board such as `"connectx:columns=6,rows=5"`, or `"racko"`.
        phases: The parts of the game that random positions come from, by default all three.
        run: A run folder, whose moves are graded in place of random positions.
        games: In Rack-O, the games that it plays against `expert`, 200 by default.
        table: In Rack-O, the players in each of those games, 2 by default.
        worlds: In Rack-O, the worlds in which a doubtful decision is rolled out, 64 by default.
        out: A folder to write `positions.csv` in, or `decisions.csv` for Rack-O.
    """
    refuse_unknown("grade", options, Options)
    field = Field("connect4" if game is None else game, options.get("on_error", "raise"))
    known = ["opening", "middle", "end"]
    if run is None:
        players = field.specs("player", _listed(player))
    else:
        players = [_checks.text("with run=, a player's label", it) for it in _listed(player)]
    if run is None and not players:
        raise ValueError("name a player to grade, or a folder as run=")
    names: list[str] = [str(_checks.one_of("a phase", phase, known)) for phase in _listed(phases)]
    file, count = None, None
    if not isinstance(positions, (str, os.PathLike)):
        count = _checks.whole_or_none("positions", positions)
    elif names:
        raise ValueError("phases= chooses among random positions, and does not go with a file")
    else:
        file = _checks.path("positions", positions)
    folder = None if run is None else _checks.path("run", run)
    games, table = _checks.whole_or_none("games", games), _checks.whole_or_none("table", table)
    racko = games, table, _checks.whole_or_none("worlds", worlds)
    grading = Experiment.grading(game, players, folder, count, names, racko)
    return run_in_folder(grading, field, seed, threads, out, cast(RunOptions, options), file=file)


def analyse(
    game: str,
    moves: str = "",
    *,
    threads: int | None = None,
    quiet: bool = False,
    **position: Unpack[PositionOptions],
) -> Result:
    """Reviews a game of Connect 4 against perfect play, or gives the chances in a Rack-O position.

    `result.moves` has a mark for each move that was played. `result.actions` has the value of each
    that may be played now, the best first, and `result.best_line` has the rest of a perfect game.

    Args:
        moves: The game so far, in columns from 1 or in letters, such as `"4453"` or `"ddec"`.

    Keyword Args:
        rack: In Rack-O, your ten cards from slot 1.
        top: The top discard.
        discards: The whole discard pile, from the bottom up.
        drawn: A card that you have drawn from the stock, and must now place.
        taken: The same, for a card that you have taken from the discards.
        declare: Whether the question is to go out or to play on, under `bonus=true`.
        opponents: For each next seat, its ten slots: a card, `"x"` if it was filled from the stock,
            or `None` if it is as dealt.
        stock: The stock from the top down, once the discards have been turned over to make it.
        totals: Each seat's total in a match, from yours in the order of play.
        table: The number of players, 2 by default.
        worlds: The ways that the hidden cards are dealt out, 2,000 by default.
        seed: The seed of those worlds, 1 by default.
    """
    refuse_unknown("analyse", position, PositionOptions)
    game, moves = _checks.text("game", game), _checks.text("moves", moves)
    threads = _checks.threads(threads)
    with session([], threads, Console(_checks.flag("quiet", quiet))) as running:
        if _native.game_name(game) != "racko" and not position:
            return Result(_native.analyse(running, game, moves), "moves")
        if _native.game_name(game) != "racko":
            raise ValueError(f"{next(iter(position))}= is for Rack-O; give this position as moves")
        if moves or "rack" not in position:
            raise ValueError("a position of Rack-O is given by rack=, and not as moves")
        forms = _native.analyse_racko(running, game, Position.checked(position))
    return warned(Result(forms, "actions"), stacklevel=3)


def _listed(values: object) -> Iterable[object]:
    """One value as a list of one. A model may be iterable, but it is one player."""
    is_one = isinstance(values, str) or callable(values) or not isinstance(values, Iterable)
    return [values] if is_one else cast(Iterable[object], values)
