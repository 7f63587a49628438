"""Speaks the bot protocol for an adapter."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from io import TextIOBase

from wire import dumps, loads

from parlour._turn import Json

# Answers each turn of one game.
Answer = Callable[[Json], Json]
# Takes a game's start message.
Begin = Callable[[Json], Answer]


def give_up(reason: str, detail: str, advice: str | None = None) -> Json:
    """The answer that forfeits the game."""
    detail = detail[:1000].encode(errors="replace").decode()
    return {"forfeit": reason, "detail": detail, "advice": advice}


def print_traceback(error: Exception) -> None:
    """Prints the frames that are the agent's, and not those of this adapter."""
    import traceback  # A sealed bot starts once a game, and this is slow to load.

    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename.startswith("<"):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def take_over_standard_streams() -> tuple[TextIOBase, TextIOBase]:
    """Keeps the protocol's pipes from the agent, whose output joins its standard error."""
    messages, answers = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return messages, answers


def serve(prepare: Callable[[], Begin]) -> None:
    """Answers messages until the input ends. `prepare` may load code that prints."""
    messages, answers = take_over_standard_streams()
    try:
        begin = prepare()
        for message in map(loads, messages):
            if message["type"] == "start":
                answer_turn = begin(message)
                answer: Json = {"ready": True}
            elif message["type"] == "turn":
                answer = answer_turn(message)
            else:
                continue
            sys.stderr.flush()
            print(dumps(answer), file=answers, flush=True)
    except Exception as failure:
        print_traceback(failure)
        sys.exit(1)
