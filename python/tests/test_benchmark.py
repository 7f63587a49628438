import pytest
from conftest import command, command_json, first_legal, leftmost

import parlour


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda: parlour.rate("racko", {"a": "slots", "b": "medium"}, 200, seed=7),
            "rate racko a=slots b=medium --games 200 --seed 7",
        ),
        (
            lambda: parlour.exploit("connect4", "easy", 100, seed=7),
            "exploit connect4 easy --positions 100 --seed 7",
        ),
        (
            lambda: parlour.grade(["easy", "medium"], 30, phases="end", seed=7),
            "grade easy medium --positions 30 --phase end --seed 7",
        ),
        (lambda: parlour.analyse("connect4", "445533"), "analyse connect4 445533"),
    ],
)
def test_a_result_is_that_of_the_command_line(call, words):
    result = call()
    assert result.to_dict() == command_json(*words.split())
    assert f"{result}\n" == command(*words.split())
    assert len(result.frame()) >= 2


def test_a_function_and_a_policy_that_play_alike_are_rated_and_beaten_alike():
    players = [leftmost, parlour.Policy(first_legal)]
    function, policy = parlour.rate("connect4", players, 100, seed=1).players
    assert function["rating"] == policy["rating"]
    function, policy = (parlour.exploit("connect4", it, 300, seed=1).frame() for it in players)
    assert list(function["moves"]) == list(policy["moves"])
    assert function["found"].all()


def test_the_moves_of_a_function_in_a_run_are_graded_and_load_again():
    parlour.simulate("connect4:opening=10", [leftmost, "easy"], 6, seed=1, out="run")
    grades = parlour.grade("leftmost", run="run", out="grades")
    assert set(grades.frame()["player"]) == {"leftmost"}
    assert len(grades.frame("losing_moves")) == len(grades.losing_moves) > 0
    assert parlour.load("grades").to_dict() == grades.to_dict()
    assert "blunders by move" in grades._repr_html_()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: parlour.rate("racko:cards=40", "slots"), "no fixed scale"),
        (lambda: parlour.rate("racko", []), "no player"),
        (lambda: parlour.exploit("racko", "slots"), "racko has not"),
        (lambda: parlour.analyse("connect4", "48"), "move 2"),
        (lambda: parlour.grade(), "name a player"),
        (lambda: parlour.grade(leftmost, run="run"), "label"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
