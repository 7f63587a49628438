"""How Python's players are asked for their moves. `players.rs` has the other half."""

import functools
import json
import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from parlour import _checks, _connectx
from parlour._players import Kaggle, Policy
from parlour._search import Search, evaluation_of
from parlour._turn import Action, Forfeit, SeatState, Turn, action_of, describe

# Takes a view and the events as JSON, and the legal actions as indices, and gives one of those.
Answer = Callable[[str, str, bytes], int]


@dataclass(frozen=True)
class Adapter:
    """What the compiled module registers as a player."""

    name: str
    call: Callable[..., Any]
    batch: int | None = None
    is_stateful: bool = False
    search: Search | None = None
    reject: Callable[[str], NoReturn] | None = None


@dataclass(frozen=True)
class Referee:
    """Decides whether a player's fault loses its game, or is raised to the caller."""

    label: str
    forfeits: bool

    def raised(self, error: Exception) -> NoReturn:
        if self.forfeits:
            raise Forfeit("crash", describe(error)) from None
        raise error

    def answered(self, fault: Forfeit) -> NoReturn:
        """An illegal move is part of the game. An answer that is no move at all is a bug."""
        if self.forfeits or fault.reason == "illegal":
            raise fault
        raise ValueError(f"{self.label} {fault.detail}") from None


def of_function(name: str, choose: Callable[[Turn], Any], referee: Referee) -> Adapter:
    def begin(seat: int, seed: int, rules: str, actions: str) -> Answer:
        state = SeatState(seat, seed, rules)

        def answer(view: str, events: str, indices: bytes) -> int:
            legal = _legal_actions(actions, indices)
            try:
                returned = choose(Turn(state, view, events, [*legal]))
            except Exception as error:
                referee.raised(error)
            if type(returned) in (int, str) and returned in legal:
                return legal[returned]
            try:
                return legal[action_of(returned, [*legal])]
            except Forfeit as fault:
                referee.answered(fault)

        return answer

    return Adapter(name, begin)


@functools.cache
def _legal_actions(all_as_json: str, indices: bytes) -> dict[Action, int]:
    """The action that has each of `indices`, with that index."""
    actions = json.loads(all_as_json)
    return {actions[index]: index for index in indices}


def of_kaggle(name: str, agent: Kaggle, referee: Referee) -> Adapter:
    count = agent.count_arguments()

    def begin(seat: int, seed: int, rules: str, _actions: str) -> Answer:
        dice, options = _GlobalDice(seed), json.loads(rules)

        def answer(view: str, _events: str, indices: bytes) -> int:
            seen = _connectx.observation(json.loads(view), seat)
            arguments = seen, _connectx.configuration(options)
            try:
                with dice:
                    returned = agent.function(*arguments[:count])
            except Exception as error:
                referee.raised(error)
            try:
                return _connectx.column_of(returned, [index + 1 for index in indices]) - 1
            except Forfeit as fault:
                referee.answered(fault)

        return answer

    return Adapter(name, begin, is_stateful=True)


class _GlobalDice:
    """One seat's own state of `random` and `numpy.random`, in force within a `with` block."""

    def __init__(self, seed: int) -> None:
        self._python = random.Random(seed).getstate()
        self._numpy: Any = np.random.RandomState(seed).get_state(legacy=False)

    def __enter__(self) -> None:
        python, numpy = random.getstate(), np.random.get_state(legacy=False)
        random.setstate(self._python)
        np.random.set_state(self._numpy)
        self._python, self._numpy = python, numpy

    def __exit__(self, *_: object) -> None:
        self.__enter__()


def of_search(name: str, search: Search, referee: Referee) -> Adapter:
    def reject(fault: str) -> NoReturn:
        referee.answered(Forfeit("protocol", fault))

    def evaluate(observations: NDArray[np.int8], actions: int) -> list[NDArray[np.float32]]:
        rows = len(observations)
        try:
            returned = search.evaluate(observations)
        except Exception as error:
            referee.raised(error)
        try:
            return evaluation_of(returned, rows, actions)
        except ValueError as error:
            reject(f"gave a wrong answer: {error}")

    return Adapter(name, evaluate, search=search, reject=reject)


def of_policy(name: str, policy: Policy, referee: Referee) -> Adapter:
    def choose(observations: NDArray[Any], masks: NDArray[np.bool_]) -> NDArray[np.int64]:
        try:
            returned = policy.function(observations, masks.copy())
        except Exception as error:
            referee.raised(error)
        try:
            return _actions_of(returned, masks).astype(np.int64, copy=False)
        except ValueError as error:
            referee.answered(Forfeit("protocol", f"gave a wrong answer: {error}"))

    return Adapter(name, choose, batch=policy.batch)


def _actions_of(returned: object, masks: NDArray[np.bool_]) -> NDArray[Any]:
    rows, count = masks.shape
    if isinstance(returned, tuple) and not all(map(np.isscalar, returned)):
        raise ValueError("it is a tuple; return only its actions or its scores")
    answer = _checks.array("it", returned)
    # A policy that calls `squeeze` loses the batch axis when there is only one row.
    if answer.shape == masks.shape or (rows == 1 and answer.shape == (count,)):
        return _best_legal(answer.reshape(masks.shape), masks)
    if answer.shape not in [(rows,), (rows, 1)] and (rows, answer.shape) != (1, ()):
        wanted = f"{(rows,)} for actions or {masks.shape} for scores"
        raise ValueError(f"its shape must be {wanted}, not {answer.shape}")
    if answer.dtype.kind not in "iu":
        raise ValueError(f"actions must be integers, not {answer.dtype}")
    for action in answer.min(), answer.max():
        if not 0 <= action < count:
            raise ValueError(f"an action is an index from 0 to {count - 1}, not {action}")
    return answer.reshape(rows)


def _best_legal(scores: NDArray[Any], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The first of the legal actions that have the highest score."""
    # Clamp -inf to the least finite float, so that a legal action always beats a masked one.
    ranked = np.where(masks, np.maximum(scores, np.finfo(np.float64).min), -np.inf)
    if np.isnan(ranked).any():
        raise ValueError("the score of a legal action is NaN")
    if _is_inverted(scores, masks):
        fault = "a Policy gave -inf to the legal actions alone; is its mask inverted?"
        warnings.warn(fault, stacklevel=1)
    best: NDArray[np.intp] = ranked.argmax(axis=1)
    return best


def _is_inverted(scores: NDArray[Any], masks: NDArray[np.bool_]) -> bool:
    """Whether just the legal actions score -inf, in a batch that has some illegal ones."""
    return not masks.all() and np.array_equal(scores == -np.inf, masks)
