"""Training data: the positions of any players' games, of a run folder, or of self-play."""

import warnings
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal, TypeAlias

from numpy.typing import NDArray
from typing_extensions import Unpack

from parlour import _checks, _native
from parlour._console import Console
from parlour._field import Field
from parlour._running import Folder, Players
from parlour._search import Evaluate, Search
from parlour._session import session
from parlour._settings import PlayOptions, move_time_of, refuse_unknown
from parlour._wording import in_python_terms

Data: TypeAlias = dict[str, NDArray[Any]]

LAST_PLY = 2**32 - 1


@dataclass(frozen=True)
class Request:
    """What the compiled module takes."""

    game: str | None
    players: list[str]
    run: str | None
    positions: int | None
    games: int | None
    plies: tuple[int, int]
    unique: bool
    mirror: bool
    is_solved: bool
    seed: int | None
    move_time: timedelta | None


def dataset(
    game: str | None = None,
    positions: int | None = None,
    players: Players | None = None,
    labels: Literal["solver"] | None = None,
    seed: int | None = None,
    *,
    run: Folder | None = None,
    games: int | None = None,
    plies: range | None = None,
    unique: bool = False,
    mirror: bool = False,
    threads: int | None = None,
    **options: Unpack[PlayOptions],
) -> Data:
    """The positions of some players' games, or of a run folder's, as arrays with a row for each.

    Games that ended in a forfeit are left out, with a warning. The arguments not listed here are
    those of `simulate`.

    Args:
        positions: The number of rows. Players play as many games as that takes.
        players: One for each seat, of any kind.
        labels: `"solver"` adds `scores`, in Connect 4 and Connect X: the score of each column, as
            `solve` gives it with `all_moves`.
        run: A run folder, in place of `players`. Its game need not be named.
        games: The most games to take positions from. With neither this nor `positions`, players
            play 10,000 games, and a run gives all of its own.
        plies: Keeps only the positions that come after so many actions, as in `range(8, 20)`.
        unique: Whether to drop a row when an earlier one has the same observation.
        mirror: Whether each row is followed by its mirror image. Rack-O has none.

    Returns:
        `observations`, `masks`, `actions`, and `outcomes` for the seat to move. `games`, `deals`,
        `plies`, `seats` and `players` say where each row came from.
    """
    refuse_unknown("dataset", options, PlayOptions)
    count = _checks.whole_or_none("positions", positions, 1)
    if (players is None) == (run is None):
        raise ValueError("give either players= or run=, the folder of a run")
    specs, adapters = [], []
    if players is not None:
        field = Field(game, options.get("on_error", "raise"), merges_copies=True)
        specs, adapters = field.specs("players", players), field.adapters
        threads = field.threads(threads)
    request = Request(
        game=None if game is None else _checks.text("game", game),
        players=specs,
        run=None if run is None else _checks.path("run", run),
        positions=count,
        games=_checks.whole_or_none("games", games, 1),
        plies=_first_and_last(plies),
        unique=_checks.flag("unique", unique),
        mirror=_checks.flag("mirror", mirror),
        is_solved=_checks.one_of("labels", labels, [None, "solver"]) is not None,
        seed=_checks.whole_or_none("seed", seed),
        move_time=move_time_of(options.get("move_time")),
    )
    console = Console(_checks.flag("quiet", options.get("quiet", False)))
    with session(adapters, _checks.threads(threads), console) as running:
        return _warned(*_native.dataset(running, request))


def _warned(data: Data, caveats: list[str]) -> Data:
    for caveat in caveats:
        warnings.warn(in_python_terms(caveat), stacklevel=3)
    return data


def _first_and_last(plies: object) -> tuple[int, int]:
    if plies is None:
        return 0, LAST_PLY
    # Only a `range` is accepted: a tuple would not say whether its end is included.
    if not isinstance(plies, range) or plies.step != 1 or not 0 <= plies.start < plies.stop:
        raise _checks.wrong("plies", "a range of plies from 0 on, such as range(8, 20)", plies)
    return min(plies.start, LAST_PLY), min(plies.stop - 1, LAST_PLY)


def selfplay(
    game: str,
    evaluate: Evaluate,
    games: int = 1000,
    simulations: int = 100,
    seed: int | None = None,
    *,
    exploration: float = Search.exploration,
    noise: float | None = None,
    noise_alpha: float = Search.noise_alpha,
    temperature: float = 1.0,
    temperature_drop: int | None = None,
    gumbel: bool = False,
    batch: int = Search.batch,
    threads: int | None = None,
    quiet: bool = False,
) -> Data:
    """Has a search play itself, and gives the positions as arrays with a row for each.

    After each move, the search goes on with the part of its tree that still applies. The arguments
    not listed here are those of `Search`.

    Args:
        game: The spec of Connect 4 or Connect X. One with `opening=` starts from random discs.
        noise: It is 0.25 by default, or 0 with `gumbel`, which has noise of its own.
        threads: They share out the trees, and change neither the games nor the batches.
            By default there is one. `evaluate` is always called on the calling thread.

    Returns:
        `observations`, `masks`, `actions`, and `outcomes` for the seat to move. `policies` has
        each action's share of the visits, or with `gumbel` the improved policy, and `values` has
        the search's value. `games`, `plies` and `seats` say where each row came from.
    """
    if noise is None:
        noise = 0.0 if gumbel else 0.25
    search = Search(
        evaluate,
        simulations,
        exploration=exploration,
        noise=noise,
        noise_alpha=noise_alpha,
        temperature=temperature,
        temperature_drop=temperature_drop,
        gumbel=gumbel,
        batch=batch,
    )
    field = Field(game, "raise")
    field.spec(search)
    games, seed = _checks.whole("games", games, 1), _checks.whole_or_none("seed", seed)
    console = Console(_checks.flag("quiet", quiet))
    with session(field.adapters, field.threads(threads), console) as running:
        return _warned(*_native.selfplay(running, field.game, field.adapters[0], games, seed))
