from typing import Any, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from parlour._adapters import Adapter
from parlour._datasets import Request
from parlour._games import Setup
from parlour._position import Position
from parlour._session import Session
from parlour._settings import Settings

__all__ = [
    "VERSION",
    "Cancel",
    "Experiment",
    "Games",
    "Solver",
    "analyse",
    "analyse_racko",
    "dataset",
    "game_name",
    "load",
    "main",
    "selfplay",
]

VERSION: str

_Array = NDArray[Any]
_Info = dict[str, Any]
_Data = tuple[dict[str, _Array], list[str]]
_Forms = tuple[str, str, str | None]

@type_check_only
class _Layout(TypedDict):
    shape: list[int]
    dtype: np.dtype[Any]
    actions: int
    seats: int
    sides: int
    encoding: int
    rules: str

@final
class Cancel:
    def cancel(self) -> None: ...

@final
class Games:
    def __new__(cls, setup: Setup) -> Games: ...
    def layout(self) -> _Layout: ...
    def views(self) -> list[tuple[int, str]]: ...
    def reset_all(self, seed: int | None) -> tuple[_Array, _Info]: ...
    def step_all(
        self, actions: NDArray[np.int64]
    ) -> tuple[_Array, _Array, _Array, _Array, _Info]: ...
    def masks(self) -> NDArray[np.bool_]: ...
    def reset(self, seed: int | None) -> tuple[_Array, _Info]: ...
    def step(self, action: object) -> tuple[_Array, float, bool, bool, _Info]: ...
    def observe(self, seat: int) -> tuple[_Array, NDArray[np.int8]]: ...
    def close(self) -> None: ...

@final
class Solver:
    def __new__(cls, game: str, megabytes: int) -> Solver: ...
    def size(self) -> tuple[int, int]: ...
    def solve(
        self, session: Session, positions: NDArray[np.uint8] | list[str], all_moves: bool
    ) -> NDArray[np.int8]: ...

@final
class Experiment:
    @staticmethod
    def simulation(game: str, players: list[str], games: int) -> Experiment: ...
    @staticmethod
    def comparison(
        game: str,
        new: str,
        base: str,
        elo: tuple[float, float],
        error_rates: tuple[float, float],
        max_games: int,
    ) -> Experiment: ...
    @staticmethod
    def tournament(
        game: str,
        players: list[str],
        against: list[str],
        games: int,
        table: int,
        anchor: str | None,
        strict: bool,
    ) -> Experiment: ...
    @staticmethod
    def grading(
        game: str | None,
        players: list[str],
        run: str | None,
        count: int | None,
        phases: list[str],
        racko: tuple[int | None, int | None, int | None],
    ) -> Experiment: ...
    @staticmethod
    def rating(game: str, players: list[str], games: int | None) -> Experiment: ...
    @staticmethod
    def exploitation(game: str, player: str, positions: int) -> Experiment: ...
    def run(self, session: Session, settings: Settings) -> _Forms: ...

def analyse(session: Session, game: str, moves: str) -> _Forms: ...
def analyse_racko(session: Session, game: str, position: Position) -> _Forms: ...
def dataset(session: Session, request: Request) -> _Data: ...
def game_name(spec: str) -> str: ...
def load(session: Session, folder: str) -> _Forms: ...
def main(program: str, arguments: list[str]) -> int: ...
def selfplay(
    session: Session, spec: str, evaluator: Adapter, games: int, seed: int | None
) -> _Data: ...
