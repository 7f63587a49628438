"""Plays small agents under `kaggle-environments` and under Parlour, and compares what happens.

Each agent meets one deterministic opponent from both seats. Where Kaggle plays a game out, Parlour
must make the same moves, and `check` must not say that Kaggle would refuse the agent. Where Kaggle
faults the agent, Parlour must do so at the same move, or else `check --strict` must say why.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import kaggle_environments

PARLOUR = str(Path(sys.argv[1]).resolve())
FREE = "[c for c in (3, 2, 4, 1, 5, 0, 6) if not obs['board'][c]]"
PLAIN = f"def agent(obs, config): return {FREE}[0]\n"
OPPONENT = f"def agent(obs): free = {FREE}; return free[obs.step * 5 // 3 % len(free)]"
SIBLINGS = {
    "brain.py": f"def pick(obs): return {FREE}[0]",
    "counter.py": "calls = 0",
    "lib/deep.py": f"def pick(obs): return {FREE}[-1]",
}
DECORATOR = """
import functools
def timed(function):
    @functools.wraps(function)
    def wrapper({}): return function({})
    return wrapper
"""
# Puts the clock forward, under the name that Parlour uses and under the one that Kaggle does.
SLOW_LOAD = """
import sys, time
for owner in filter(None, [time, sys.modules.get('kaggle_environments.agent')]):
    owner.perf_counter = lambda before=owner.perf_counter: before() + {}
"""
NO_FILE = "try: HERE = __file__\nexcept NameError: HERE = '.'\n"

PLAY_ON_BOTH = {
    "plain": PLAIN,
    "one_argument": f"def agent(obs): return {FREE}[0]",
    "default_argument": f"def agent(obs, config, at=-1): return {FREE}[at]",
    "unused_varargs": f"def agent(obs, *rest): return {FREE}[0]",
    "lambda": f"play = lambda obs, config: {FREE}[0]",
    "vars": "def agent(obs, config): return vars(obs)['board'].index(vars(config)['rows'] - 6)",
    "copies": "import copy\ndef agent(obs): return vars(copy.deepcopy(obs))['board'].index(0)",
    "pickles": "import pickle\ndef agent(o): return pickle.loads(pickle.dumps(o)).board.index(0)",
    "returns_none": f"def agent(obs): return {FREE}[0] if obs.board[0] else None",
    "reads_everything": f"""
def agent(obs, c):
    known = obs.step + obs.mark + int(obs.remainingOverageTime) + c.columns + c.rows + c.inarow
    known += c.actTimeout + c.timeout + c.agentTimeout + c.episodeSteps + c.runTimeout
    return {FREE}[(known + len(obs) + len(c)) % len({FREE})]""",
    "spoils_the_board": f"def agent(obs): c = {FREE}[0]; obs.board.clear(); return c",
    "defined_twice": f"def a(obs): return 9\ndef agent(obs): return {FREE}[0]\ndef a(): pass",
    "object": f"class A:\n def __call__(self, obs, config): return {FREE}[0]\nagent = A()",
    "method": f"class A:\n def act(self, obs, config): return {FREE}[0]\nagent = A().act",
    "partial": f"import functools\ndef f(at, obs, config): return {FREE}[at]\n"
    "agent = functools.partial(f, -1)",
    "narrowing_decorator": DECORATOR.format("obs, config", "obs")
    + f"@timed\ndef agent(obs): return {FREE}[0]",
    "sibling": "import brain\ndef agent(obs): return brain.pick(obs)",
    "sibling_with_state": f"import counter\ndef agent(obs):\n counter.calls += 1\n"
    f" return {FREE}[counter.calls % len({FREE})]",
    "late_sibling_on_the_path": "import sys\nsys.path.insert(0, 'late_sibling_on_the_path/lib')\n"
    "def agent(obs):\n import deep\n return deep.pick(obs)",
    "guarded_file": NO_FILE + PLAIN,
    "main_block": PLAIN + "if __name__ == '__main__': print(__file__, 1 / 0)",
    "windows_lines": (PLAIN + "# caf\u00e9\n").replace("\n", "\r\n"),
    "wrong_coding_line": "# coding: ascii\n# caf\u00e9\n" + PLAIN,
    "prints": f"print('{{}}')\ndef agent(obs): print(obs); return {FREE}[0]",
    "load_of_ten_seconds": SLOW_LOAD.format(10) + PLAIN,
}
FAIL_ON_BOTH = {
    "full_column": "def agent(obs): return 2",
    "none_for_a_full_column": "def agent(obs): return None if obs.board[0] or obs.step % 4 else 0",
    "negative": "def agent(obs): return -1",
    "off_the_board": "def agent(obs): return 7",
    "text": "def agent(obs): return '3'",
    "truth": "def agent(obs): return True",
    "numpy_integer": "import numpy\ndef agent(obs): return numpy.int64(3)",
    "raises_later": f"def agent(obs): return {FREE}[0] + 0 // (obs.step < 4)",
    "helper_last": PLAIN + "def free(board): return board.index(0)",
}
# With what `check` must say of each.
FAIL_ON_KAGGLE = {
    "file": ("HERE = __file__\n" + PLAIN, "__file__"),
    "file_in_function": (f"def agent(obs): return __file__ and {FREE}[0]", "__file__"),
    "late_sibling": ("def agent(obs):\n import brain\n return brain.pick(obs)", "imports brain"),
    "varargs": ("def agent(*args): return args[0].board.index(0)", "*args"),
    "decorator": (DECORATOR.format("*args", "*args") + "@timed\n" + PLAIN, "decorator"),
    "object_of_one": (f"class A:\n def __call__(self, obs): return {FREE}[0]\na = A()", "object"),
    "method_of_one": (f"class A:\n def f(self, obs): return {FREE}[0]\na = A().f", "method"),
    "byte_order_mark": ("\ufeff" + PLAIN, "byte order mark"),
    "latin_1": (("# coding: latin-1\n# caf\u00e9\n" + PLAIN).encode("latin-1"), "UTF-8"),
    "slow_load": (SLOW_LOAD.format(63) + PLAIN, "bank"),
}


def on_kaggle(agent, seat):
    """The game's columns and whether the agent was at fault, from a process of its own."""
    if (child := os.fork()) == 0:
        players = [agent, "opponent.py"][:: 1 if seat == 0 else -1]
        steps = kaggle_environments.make("connectx").run(players)
        boards = [step[0].observation.board for step in steps]
        changes = (enumerate(zip(*pair)) for pair in zip(boards, boards[1:]))
        moves = "".join("abcdefg"[at % 7] for cells in changes for at, (a, b) in cells if a != b)
        Path("game.json").write_text(json.dumps([moves, steps[-1][seat].status != "DONE"]))
        os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    return tuple(json.loads(Path("game.json").read_text()))


def parlour(*words):
    return subprocess.run([PARLOUR, *words, "--seed", "1"], capture_output=True, text=True)


def on_parlour(spec):
    flags = ["--games", "2", "--threads", "1", "--out", "run", "--force"]
    ran = parlour("simulate", "connect4", spec, "kaggle:opponent.py", *flags)
    assert ran.returncode == 0, ran.stderr
    with open("run/games.csv", newline="") as file:
        return [(row["moves"], row["forfeit_reason"] != "") for row in csv.DictReader(file)]


def compare(name, source, complaint=None):
    for path, text in {**SIBLINGS, "agent.py": source}.items():
        Path(name, path).parent.mkdir(parents=True, exist_ok=True)
        Path(name, path).write_bytes(text if isinstance(text, bytes) else text.encode())
    agent = f"{name}/agent.py"
    theirs, ours = [on_kaggle(agent, seat) for seat in (0, 1)], on_parlour(f"kaggle:{agent}")
    checked = parlour("check", "connect4", f"kaggle:{agent}", "--games", "2", "--strict")
    faults = [is_at_fault for _, is_at_fault in theirs]
    story = f"{name}: Kaggle {theirs}, Parlour {ours}\n{checked.stdout}{checked.stderr}"
    assert any(faults) == (name not in PLAY_ON_BOTH), story
    if complaint:
        refusals = [line for line in checked.stdout.splitlines() if "Kaggle would refuse" in line]
        assert not any(is_at_fault for _, is_at_fault in ours), story
        assert checked.returncode == 1 and any(complaint in line for line in refusals), story
    else:
        assert ours == theirs and "Kaggle would refuse" not in checked.stdout, story
    print(f"ok  {name}", flush=True)


def compare_baselines():
    """Seeded alike, the package's own functions must make the moves that Parlour's seats do."""
    for name in ("negamax", "random"):
        Path("wrapper.py").write_text(
            "import random\nstate = random.getstate()\n"
            "from kaggle_environments.envs.connectx.connectx import agents\n"
            f"random.setstate(state)\nagent = agents['{name}']"
        )
        assert on_parlour(f"kaggle:{name}") == on_parlour("kaggle:wrapper.py"), name
        print(f"ok  kaggle:{name}", flush=True)


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    Path("opponent.py").write_text(OPPONENT)
    for name, source in {**PLAY_ON_BOTH, **FAIL_ON_BOTH}.items():
        compare(name, source)
    for name, (source, complaint) in FAIL_ON_KAGGLE.items():
        compare(name, source, complaint)
    compare_baselines()
