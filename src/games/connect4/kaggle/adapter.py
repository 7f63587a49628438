"""Plays a Kaggle ConnectX agent over the bot protocol."""

from __future__ import annotations

import importlib
import json
import os
import random
import reprlib
import sys
import time
import traceback
from pathlib import Path
from typing import Any, Callable, TextIO

from loader import AgentFile, Baseline
from remarks import Remarks

ACT_TIMEOUT = 2
BANK = 60

Json = dict[str, Any]


class Record(dict[str, Any]):
    """A dictionary whose keys are also its attributes, and are in its `vars()`."""

    def __init__(self, *pairs: Any, **entries: Any) -> None:
        super().__init__(*pairs, **entries)
        vars(self).update(self)

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(key)
        return self[key]

    def __setattr__(self, key: str, value: Any) -> None:
        self[key] = value

    def __setitem__(self, key: str, value: Any) -> None:
        super().__setitem__(key, value)
        vars(self)[key] = value


class Clock:
    """Kaggle's bank of time. Loading is free here, so what it would cost there is only remarked."""

    def __init__(self, remarks: Remarks) -> None:
        self.remarks = remarks
        self.bank: float = BANK
        # Kaggle starts a process for each game, so every load there is as slow as the first here.
        self.slowest_load = 0.0
        self.cost_of_load: float | None = None

    def start_game(self, load: float) -> None:
        self.bank, self.cost_of_load = BANK, None
        self.slowest_load = max(self.slowest_load, load)

    def charge(self, move: float) -> None:
        overage = max(0, move - ACT_TIMEOUT)
        self.bank -= overage
        if self.cost_of_load is None:
            self.cost_of_load = max(0, self.slowest_load + move - ACT_TIMEOUT) - overage
        if self.slowest_load <= ACT_TIMEOUT:
            return
        fact = (
            f"took {self.slowest_load:.0f} s to load, which Kaggle counts in the first move, "
            f"and takes from the bank of {BANK} s"
        )
        if self.cost_of_load > self.bank >= 0:
            self.remarks.refuse("drained", f"it {fact}. With its moves, that would drain the bank.")
        elif self.cost_of_load > BANK / 2:
            self.remarks.warn(
                "slow", f"Kaggle would refuse it on a machine half as fast: it {fact}."
            )
        else:
            self.remarks.note("load", f"It {fact}.")


class Episode:
    """One game. As on Kaggle, the agent's file is run afresh for it."""

    def __init__(self, source: AgentFile | Baseline, clock: Clock, start: Json) -> None:
        self.source, self.clock = source, clock
        self.mark: int = start["seat"]
        self.act_timeout: float = min(ACT_TIMEOUT, start["move_time_ms"] / 1000)
        started = own_time()
        self.agent = source.load()
        clock.start_game(own_time() - started)

    def observation(self, view: Json) -> Record:
        return Record(
            board=[cell for row in view["board"] for cell in row],
            mark=self.mark,
            step=len(view["moves"]),
            remainingOverageTime=self.clock.bank,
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
            __raw_path__=self.source.path,
        )

    def answer(self, turn: Json) -> Json:
        observation, configuration = self.observation(turn["view"]), self.configuration()
        started = own_time()
        try:
            returned = self.source.attempt(lambda: self.agent(observation, configuration))
        except Exception as error:
            print_traceback(error)
            return self.forfeit("crash", f"raised {type(error).__name__}: {error}")
        self.clock.charge(own_time() - started)
        if self.clock.bank < 0:
            spent = f"used up its {BANK} s of time beyond {ACT_TIMEOUT} s a move"
            return self.forfeit("timeout", spent)
        # Kaggle puts the default action in the place of None.
        column = 0 if returned is None else returned
        if isinstance(column, bool) or not isinstance(column, int):
            kind = f"{type(column).__module__}.{type(column).__name__}".removeprefix("builtins.")
            shown = f"{reprlib.repr(column)} ({kind})"
            return self.forfeit("protocol", f"returned {shown}, not a Python int")
        if returned is None:
            self.clock.remarks.note("none", "It returned None, which counts as column 0.")
        free = [number - 1 for number in turn["legal"]]
        if column not in free:
            shown = "None, which counts as 0" if returned is None else str(column)
            return self.forfeit("illegal", f"returned {shown}, but the free columns were {free}")
        return {"action": column + 1}

    def forfeit(self, reason: str, detail: str) -> Json:
        detail = detail[:200] + self.agent.hint if self.agent.hint else detail[:1000]
        return {"forfeit": reason, "detail": detail.encode(errors="replace").decode()}


def print_traceback(error: Exception) -> None:
    """Prints the frames that are the agent's, and not those of this adapter."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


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


def serve(settings: Json) -> None:
    messages, answers = take_over_standard_streams()
    remarks = Remarks(settings["remarks"])
    clock = Clock(remarks)
    # The agent may bring its own NumPy.
    sys.path.append(os.path.dirname(settings["file"] or os.__file__))
    seed_functions = seeders()
    sys.path.pop()
    source: AgentFile | Baseline
    if settings["file"] is None:
        source = Baseline(settings["function"])
    else:
        source = AgentFile(Path(settings["file"]), settings["function"], remarks)
    for message in map(json.loads, messages):
        if message["type"] == "start":
            for seed in seed_functions:
                seed(message["seed"])
            episode = Episode(source, clock, message)
            answer: Json = {"ready": True}
        elif message["type"] == "turn":
            answer = episode.answer(message)
        else:
            continue
        sys.stderr.flush()
        print(json.dumps(answer), file=answers, flush=True)


def main(settings: Json) -> None:
    try:
        serve(settings)
    except Exception as failure:
        print_traceback(failure)
        sys.exit(1)
