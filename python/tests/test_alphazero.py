import runpy
import subprocess
import sys
from pathlib import Path

from conftest import ROOT

import parlour

EXAMPLE = ROOT / "examples/alphazero.py"


def test_the_example_learns_a_small_board():
    example = runpy.run_path(EXAMPLE)
    learner = example["Learner"](example["Board"](5, 4, 4), seed=1)

    def blunders():
        network = parlour.Policy(lambda observations, _: learner.evaluate(observations)[0])
        return parlour.grade(network, 1000, game=learner.board.spec, seed=1).blunder_rate

    before = blunders()
    for _ in range(3):
        learner.generation(400, 0.01)
    assert blunders() < 0.7 * before


def test_the_example_plots_and_resumes():
    def run(minutes, *more):
        words = [sys.executable, EXAMPLE, "run", "--minutes", minutes, "--games", "8", *more]
        return subprocess.run(words, capture_output=True, text=True)

    small = ["--board", "5", "4", "4"]
    assert "8 games" in run("1e-9", *small).stdout
    assert Path("run/blunders.png").read_bytes().startswith(b"\x89PNG")
    Path("positions.txt").write_text("33\n")
    again = run("1e-9", *small, "--grade", "positions.txt").stdout
    assert again.startswith("positions.txt: evaluate_both_ways against perfect play: 1 position")
    assert "is of connectx:columns=5,rows=4,inarow=4, not connect4" in run("1").stderr
