"""Plays a file's `choose(turn)` over the bot protocol."""

from __future__ import annotations

import os
import random
import sys
from collections.abc import Callable
from types import ModuleType

from serving import Answer, Begin, give_up, print_traceback, serve

from parlour._turn import Forfeit, Json, SeatState, Turn, action_of, describe


def load(path: str, name: str) -> Callable[[Turn], object]:
    """Runs the file once, as an import would, so that its `__main__` block is left out."""
    folder, file = os.path.split(path)
    module = ModuleType(os.path.splitext(file)[0])
    module.__file__ = path
    sys.path.insert(0, folder)
    sys.modules.setdefault(module.__name__, module)
    with open(path, "rb") as source:
        code = compile(source.read(), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    function: Callable[[Turn], object] | None = getattr(module, name, None)
    if not callable(function):
        sys.exit(f"{file} defines no function {name}(turn); name another as py:{file}:NAME")
    return function


def prepare(settings: Json) -> Begin:
    choose = load(settings["file"], settings["function"] or "choose")

    def begin(start: Json) -> Answer:
        state = SeatState(start["seat"], start["seed"], start["rules"])
        # Seed the global generator too, so that a bot that ignores `turn.rng` is reproducible.
        random.seed(start["seed"] + 2**32)

        def answer(message: Json) -> Json:
            legal = message["legal"]
            try:
                returned = choose(Turn(state, message["view"], message["events"], list(legal)))
                return {"action": action_of(returned, legal)}
            except Forfeit as forfeit:
                return give_up(forfeit.reason, forfeit.detail, forfeit.advice)
            except Exception as error:
                print_traceback(error)
                return give_up("crash", describe(error))

        return answer

    return begin


def main(settings: Json) -> None:
    serve(lambda: prepare(settings))
