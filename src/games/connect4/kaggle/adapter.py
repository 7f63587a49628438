"""Plays the Kaggle ConnectX agent in the file that is its argument, over the bot protocol."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import json
import os
import random
import reprlib
import sys
import time
import traceback
from pathlib import Path
from types import CodeType
from typing import Any, Callable, TextIO

ACT_TIMEOUT = 2
BANK = 60

Json = dict[str, Any]


class Record(dict[str, Any]):
    """A dictionary whose keys are also its attributes."""

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value


class Episode:
    """One game. As on Kaggle, the agent's file is run afresh for it."""

    def __init__(self, code: CodeType, start: Json) -> None:
        self.mark: int = start["seat"]
        self.act_timeout: float = min(ACT_TIMEOUT, start["move_time_ms"] / 1000)
        self.bank: float = BANK
        self.path = code.co_filename
        namespace: Json = {"__file__": self.path}
        exec(code, namespace)
        callables = [value for value in namespace.values() if callable(value)]
        if not callables:
            sys.exit(f"{self.path} defines no function; its last one would be the agent")
        self.agent = callables[-1]
        self.arity = arity(self.agent)

    def observation(self, view: Json) -> Record:
        return Record(
            board=[cell for row in view["board"] for cell in row],
            mark=self.mark,
            step=len(view["moves"]),
            remainingOverageTime=self.bank,
        )

    def configuration(self) -> Record:
        return Record(
            columns=7,
            rows=6,
            inarow=4,
            actTimeout=self.act_timeout,
            timeout=self.act_timeout,
            agentTimeout=BANK,
            episodeSteps=1000,
            runTimeout=1200,
            __raw_path__=self.path,
        )

    def answer(self, turn: Json) -> Json:
        arguments = [self.observation(turn["view"]), self.configuration()][: self.arity]
        started = own_time()
        try:
            column = self.agent(*arguments)
        except Exception as error:
            print_traceback(error)
            return forfeit("crash", f"raised {type(error).__name__}: {error}")
        self.bank -= max(0, own_time() - started - ACT_TIMEOUT)
        if self.bank < 0:
            return forfeit("timeout", f"used up its {BANK} s of time beyond {ACT_TIMEOUT} s a move")
        if isinstance(column, bool) or not isinstance(column, int):
            kind = f"{type(column).__module__}.{type(column).__name__}".removeprefix("builtins.")
            return forfeit(
                "protocol", f"returned {reprlib.repr(column)} ({kind}), not a Python int"
            )
        free = [number - 1 for number in turn["legal"]]
        if column not in free:
            return forfeit("illegal", f"returned {column}, but the free columns were {free}")
        return {"action": column + 1}


def forfeit(reason: str, detail: str) -> Json:
    return {"forfeit": reason, "detail": detail[:1000].encode(errors="replace").decode()}


def print_traceback(error: Exception) -> None:
    """Prints the frames that are the agent's, and not those of this adapter."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def arity(agent: Callable[..., object]) -> int:
    """How many of the observation and the configuration `agent` takes."""
    for count in (2, 1, 0):
        with contextlib.suppress(TypeError, ValueError):
            inspect.signature(agent).bind(*[None] * count)
            return count
    return 2


def own_time() -> float:
    """Seconds on a clock that stands still while this process waits for a core."""
    try:
        with open("/proc/self/schedstat", "rb", buffering=0) as statistics:
            return time.perf_counter() - int(statistics.read().split()[1]) / 1e9
    except OSError:
        return time.perf_counter()


def seeders() -> list[Callable[[int], None]]:
    """NumPy is imported up front, because agents often import it only once they are called."""
    try:
        return [random.seed, importlib.import_module("numpy.random").seed]
    except ImportError:
        return [random.seed]


def take_over_standard_streams() -> tuple[TextIO, TextIO]:
    """Keeps the protocol's pipes from the agent, whose output joins its standard error."""
    messages, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return messages, answers


def serve(path: Path) -> None:
    messages, answers = take_over_standard_streams()
    sys.path.append(str(path.parent))
    seed_functions = seeders()
    code = compile(path.read_bytes(), str(path), "exec", dont_inherit=True)
    for message in map(json.loads, messages):
        if message["type"] == "start":
            for seed in seed_functions:
                seed(message["seed"])
            episode = Episode(code, message)
            answer: Json = {"ready": True}
        elif message["type"] == "turn":
            answer = episode.answer(message)
        else:
            continue
        sys.stderr.flush()
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    try:
        serve(Path(sys.argv.pop()))
    except Exception as failure:
        print_traceback(failure)
        sys.exit(1)
