"""The settings that experiments share."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypedDict

from parlour import _checks

DAY = 86_400


class PlayOptions(TypedDict, total=False):
    """The keyword arguments that every experiment takes."""

    on_error: Literal["raise", "forfeit"]
    quiet: bool
    move_time: float


class Options(PlayOptions, total=False):
    """Those of an experiment that reads positions and writes a folder."""

    force: bool
    column: str | int
    from_zero: bool


class RunOptions(Options, total=False):
    """Those that `simulate`, `compare` and `tournament` take."""

    openings: str | os.PathLike[str]
    seats: Literal["rotate", "fixed"]
    record: Literal["none", "games", "moves"]
    adjust_luck: bool
    rounds: bool


@dataclass(frozen=True)
class Settings:
    """What the compiled module takes."""

    seed: int | None
    out: str | None
    force: bool
    move_time: timedelta | None
    positions: tuple[str, str | None, bool] | None
    has_fixed_seats: bool
    record: str | None
    adjust_luck: bool
    rounds: bool

    @classmethod
    def checked(
        cls, seed: object, out: str | None, file: str | None, options: RunOptions
    ) -> "Settings":
        seats = _checks.one_of("seats", options.get("seats", "rotate"), ["rotate", "fixed"])
        return cls(
            seed=_checks.whole_or_none("seed", seed),
            out=out,
            force=_checks.flag("force", options.get("force", False)),
            move_time=move_time_of(options.get("move_time")),
            positions=_positions(file, options),
            has_fixed_seats=seats == "fixed",
            record=_checks.one_of(
                "record", options.get("record"), [None, "none", "games", "moves"]
            ),
            adjust_luck=_checks.flag("adjust_luck", options.get("adjust_luck", False)),
            rounds=_checks.flag("rounds", options.get("rounds", False)),
        )


def refuse_unknown(function: str, options: Mapping[str, object], known: type) -> None:
    for name in options.keys() - known.__annotations__.keys():
        raise TypeError(f"{function}() got an unexpected keyword argument {name!r}")


def move_time_of(seconds: object) -> timedelta | None:
    if seconds is None:
        return None
    if not 0.001 <= (checked := _checks.number("move_time", seconds)) <= DAY:
        raise _checks.wrong("move_time", f"0.001 to {DAY:,} seconds", seconds)
    return timedelta(seconds=checked)


def _positions(file: str | None, options: Options) -> tuple[str, str | None, bool] | None:
    column = options.get("column")
    from_zero = _checks.flag("from_zero", options.get("from_zero", False))
    if file is not None:
        return file, None if column is None else str(column), from_zero
    if column is not None or from_zero:
        raise ValueError("column= and from_zero= describe a file of positions, and none was given")
    return None
