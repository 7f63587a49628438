"""Plays a Kaggle ConnectX agent over the bot protocol."""

from __future__ import annotations

import importlib
import os
import random
import sys
import time
from pathlib import Path
from typing import Callable

from loader import AgentFile, Baseline
from remarks import Remarks
from serving import Answer, Begin, give_up, print_traceback, serve

from parlour._connectx import ACT_TIMEOUT, BANK, column_of, configuration, observation
from parlour._turn import Forfeit, Json, describe


class Clock:
    """Kaggle's bank of time. Load time is not charged, but its cost on Kaggle is reported."""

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
        self.rules: Json = start["rules"]
        self.act_timeout: float = min(ACT_TIMEOUT, start["move_time_ms"] / 1000)
        started = own_time()
        self.agent = source.load()
        clock.start_game(own_time() - started)

    def answer(self, turn: Json) -> Json:
        seen = observation(turn["view"], self.mark, self.clock.bank)
        settings = configuration(self.rules, self.act_timeout, __raw_path__=self.source.path)
        started = own_time()
        try:
            returned = self.source.attempt(lambda: self.agent(seen, settings))
        except Exception as error:
            print_traceback(error)
            return self.forfeit("crash", describe(error))
        self.clock.charge(own_time() - started)
        if self.clock.bank < 0:
            spent = f"used up its {BANK} s of time beyond {ACT_TIMEOUT} s a move"
            return self.forfeit("timeout", spent)
        if returned is None:
            self.clock.remarks.note("none", "It returned None, which counts as column 0.")
        try:
            return {"action": column_of(returned, turn["legal"])}
        except Forfeit as forfeit:
            return self.forfeit(forfeit.reason, forfeit.detail, forfeit.advice)

    def forfeit(self, reason: str, detail: str, advice: str | None = None) -> Json:
        hint = self.agent.hint
        return give_up(reason, detail[:200] + hint if hint else detail, advice)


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


def prepare(settings: Json) -> Begin:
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

    def begin(start: Json) -> Answer:
        for seed in seed_functions:
            seed(start["seed"])
        return Episode(source, clock, start).answer

    return begin


def main(settings: Json) -> None:
    serve(lambda: prepare(settings))
