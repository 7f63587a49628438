import numpy as np
import pytest

import parlour

RACK = [2, 5, 9, 12, 37, 20, 25, 29, 33, 38]


def by_tenths(turn):
    if "stock" in turn.legal:
        return "stock"
    return 1 + (turn.view["drawn"] - 1) // 6


def test_a_position_gets_its_chances_and_its_assumptions():
    other = [None, 6, "x", *[None] * 7]
    advice = parlour.analyse(
        "racko", rack=np.array(RACK), drawn=16, discards=[1, 50], opponents=[other], worlds=30
    )
    assert advice.frame()[["action", "value"]].values[0].tolist() == [5, 1]
    with pytest.warns(UserWarning, match="first turn.*give discards="):
        parlour.analyse("racko", rack=RACK, top=1, worlds=30)


@pytest.mark.parametrize(
    ("game", "position", "message"),
    [
        ("racko", {}, "by rack="),
        ("connect4", {"rack": RACK}, "as moves"),
        ("racko", {"rack": "2 5 9"}, "rack must be a list"),
        ("racko", {"rack": RACK, "top": 1.5}, "top must be a whole number"),
        ("racko", {"rack": RACK, "top": 2}, "both in your rack"),
    ],
)
def test_a_wrong_position_says_why(game, position, message):
    with pytest.raises(ValueError, match=message):
        parlour.analyse(game, **position)


def test_a_function_is_graded():
    grades = parlour.grade(by_tenths, game="racko", games=6, worlds=2, seed=1)
    assert grades.loss_per_game > 0.1
    assert grades.frame()["loss"].sum() == pytest.approx(6 * grades.loss_per_game, abs=1e-3)


@pytest.mark.parametrize("out", [None, "run"])
def test_luck_and_rounds_come_as_tables(out):
    players = [by_tenths, "heuristic"]
    result = parlour.simulate("racko", players, 10, seed=1, out=out, adjust_luck=True, rounds=True)
    assert result.frame("rounds").groupby("player")["went_out"].sum().sum() == 10
    assert result.frame()["adjusted_score_rate"].sum() == pytest.approx(1, abs=1e-3)
    assert result.frame("games")["luck_1"].std() > 0.05
