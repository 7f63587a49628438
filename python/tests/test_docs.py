import pytest
from conftest import ROOT


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/reference/datasets.md",
        "docs/reference/selfplay.md",
        "docs/guides/train-in-python.md",
    ],
)
def test_the_code_on_a_page_runs(page):
    cells = [rest.split("```")[0] for rest in (ROOT / page).read_text().split("```python\n")[1:]]
    assert cells
    names = {}
    for cell in cells:
        exec(compile(cell, page, "exec"), names)
