"""Signals, forks, terminals and threads."""

import functools
import multiprocessing
import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import PARLOUR, command, random_legal
from gymnasium.vector import AsyncVectorEnv

import parlour

# Only a hang takes this long.
PATIENCE = 60
ENDLESS = "mcts:millis=3000000"

PLAYERS = """
import time
import parlour

def leftmost(turn):
    return turn.legal[0]

def stuck(turn):
    while True:
        pass
"""


def interrupt(arguments, is_under_way):
    # A shell has its background jobs, and so their children, ignore Ctrl-C.
    heed = functools.partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, preexec_fn=heed) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not is_under_way() and process.poll() is None and time.monotonic() < deadline:
                time.sleep(0.02)
            time.sleep(0.3)
            process.send_signal(signal.SIGINT)
            errors = process.communicate(timeout=PATIENCE)[1]
        finally:
            process.kill()
    return process.returncode, errors


@pytest.mark.parametrize(
    ("players", "more"),
    [
        ("'heuristic', 'easy'", ""),
        ("leftmost, 'easy'", ""),
        ("leftmost, 'easy'", "threads=2"),
        ("stuck, 'random'", "on_error='forfeit'"),
        ("stuck, 'random'", "threads=2"),
        (f"leftmost, '{ENDLESS}'", ""),
        ("parlour.Policy(lambda *_: time.sleep(3000)), 'random'", ""),
    ],
)
def test_ctrl_c_leaves_the_folder_in_order(players, more):
    call = f"parlour.simulate('connect4', [{players}], 1e11, 1, out='run', {more})"
    _, errors = interrupt([sys.executable, "-c", PLAYERS + call], Path("run/run.json").exists)
    assert errors.endswith("KeyboardInterrupt\n")
    assert errors.count("KeyboardInterrupt") == 1
    with pytest.warns(UserWarning):
        result = parlour.load("run")
    assert result.status == "interrupted"
    assert Path("run/games.csv").read_bytes().count(b"\n") == 1 + result.games


@pytest.mark.parametrize(
    "call",
    [
        "parlour.solve([f'1122776611{a}{b}7' for a in '23456' for b in '23456'] * 9999, True)",
        f"envs = parlour.make_vec('connect4', 4, '{ENDLESS}'); envs.reset()",
        f"env = parlour.make('connect4', '{ENDLESS}', seat=1); env.reset(); env.step(0)",
    ],
)
def test_ctrl_c_stops_other_long_calls(call):
    script = f"import parlour; parlour.solve, parlour.make; open('ready', 'w'); {call}"
    _, errors = interrupt([sys.executable, "-c", script], Path("ready").exists)
    assert errors.endswith("KeyboardInterrupt\n")


def test_ctrl_c_ends_the_command_as_it_ends_the_program():
    words = [PARLOUR, "simulate", "connect4", "heuristic", "easy", "--games=1e11", "--out=run"]
    status, errors = interrupt(words, Path("run/run.json").exists)
    assert status == 130
    assert "parlour resume" in errors
    assert "Traceback" not in errors
    assert command("--version").split() == ["parlour", parlour.__version__]


def test_a_terminal_shows_progress():
    ours, theirs = pty.openpty()
    slow = "lambda turn: time.sleep(0.002) or turn.legal[0]"
    call = f"parlour.simulate('connect4', [{slow}, 'random'], 100, 1)"
    subprocess.run([sys.executable, "-c", PLAYERS + call], stderr=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "/100 " in shown
    assert shown.endswith(" \r")


def test_other_threads_run_while_built_in_players_think():
    # A player that held the interpreter would keep the script from ever reaching its end.
    script = f"""
import os, threading, time, parlour
env = parlour.make('connect4', '{ENDLESS}', seat=2)
for work in env.reset, lambda: parlour.simulate('connect4', ['{ENDLESS}', 'easy'], out='run'):
    threading.Thread(target=work).start()
while not os.path.exists('run/run.json'):
    time.sleep(0.1)
os._exit(7)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=PATIENCE).returncode == 7


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("opponent", ["alphabeta:depth=3", "py:bot.py"])
def test_a_fork_goes_on_with_the_same_games(opponent):
    Path("bot.py").write_text("def choose(turn): return turn.legal[-1]")
    envs = parlour.make_vec("connect4", 4, opponent, threads=2)
    envs.reset(seed=1)
    parlour.solve("4453")

    def go_on():
        dice = np.random.default_rng(1)
        steps = [envs.step(random_legal(dice, envs.action_masks()))[0] for _ in range(30)]
        run = parlour.simulate("connect4", ["easy", "random"], 100, seed=1)
        envs.close()
        return np.array(steps).tolist(), run.mean_turns, parlour.solve(["44534"]).tolist()

    fork = multiprocessing.get_context("fork")
    results = fork.Queue()
    child = fork.Process(target=lambda: results.put(go_on()), daemon=True)
    child.start()
    assert results.get(timeout=PATIENCE) == go_on()
    child.join(PATIENCE)
    assert child.exitcode == 0


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("context", ["fork", "forkserver"])
def test_environments_run_in_subprocesses(context):
    makers = [lambda: parlour.make("racko", lambda turn: turn.legal[0])] * 2
    envs = AsyncVectorEnv(makers, context=context)
    observations, info = envs.reset(seed=[4, 5])
    assert np.array_equal(envs.call("action_masks"), info["action_mask"])
    envs.close()
    assert np.array_equal(observations[1], makers[0]().reset(seed=5)[0])
