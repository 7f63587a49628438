import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest

# The AlphaZero example sets this too, but too late once another test has imported NumPy.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

ROOT = Path(__file__).parents[2]
PARLOUR = Path(sysconfig.get_path("scripts"), "parlour")

# Every set of rules, with each size of table that it allows.
TABLES = [
    ("connect4", 2),
    ("connect4:opening=4", 2),
    ("connectx:columns=11,rows=5,inarow=5,opening=2", 2),
    ("racko:rules=official,partners=true,max_turns=20,max_rounds=3", 4),
]
TABLES += [
    (game, seats)
    for game in ["racko:max_turns=30", "racko:rules=official,bonus=true,max_turns=20,max_rounds=3"]
    for seats in (2, 3, 4)
]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    """The standard output of the command that the package installs."""
    ran = subprocess.run([PARLOUR, *map(str, words)], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def command_json(*words):
    return json.loads(command(*words, "--format", "json"))


def leftmost(turn):
    return turn.legal[0]


def first_legal(observations, masks):
    return masks.argmax(axis=1)


def random_legal(dice, masks):
    return ((1 + dice.random(masks.shape)) * masks).argmax(axis=-1)


def untimed(value):
    """A result's JSON without what a clock has measured."""
    if isinstance(value, dict):
        return {key: untimed(it) for key, it in value.items() if "second" not in key}
    return [untimed(it) for it in value] if isinstance(value, list) else value
