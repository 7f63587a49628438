import os
import re
import subprocess
from pathlib import Path

import pytest
from conftest import PARLOUR, ROOT


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert found
    return found


def run_cells(page):
    names = {}
    for cell in blocks(page, "python"):
        exec(compile(cell, page, "exec"), names)
    return names


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/guides/solve-positions.md",
        "docs/guides/train-in-python.md",
        "docs/reference/datasets.md",
        "docs/reference/selfplay.md",
    ],
)
def test_the_code_on_a_page_runs(page):
    run_cells(page)


def test_the_sweep_ends_with_its_plot():
    page = "docs/guides/analyse-results.md"
    path = {"PATH": f"{PARLOUR.parent}{os.pathsep}{os.environ['PATH']}"}
    script = "".join(blocks(page, "sh")).replace("--games 400", "--games 60")
    subprocess.run(["bash", "-ec", script], env=os.environ | path, check=True)
    elo = run_cells(page)["rows"]["elo"]
    assert elo.iloc[0] < 0 < elo.iloc[-1]
    assert Path("sweep.png").exists()
