import html
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, command, command_json, first_legal, leftmost, untimed

import parlour

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (
            lambda **more: parlour.simulate("racko", ["slots", "random", "slots"], 30, **more),
            "simulate racko slots random slots --games 30",
        ),
        (
            lambda **more: parlour.simulate(
                "connect4", ["easy", "random"], 50, seats="fixed", record="moves", **more
            ),
            "simulate connect4 easy random --games 50 --seats fixed --record moves",
        ),
        (
            lambda **more: parlour.compare(
                "connect4", "easy", "tactical", elo0=-5, elo1=60, alpha=0.1, beta=0.2, **more
            ),
            "compare connect4 easy tactical --elo0 -5 --elo1 60 --alpha 0.1 --beta 0.2",
        ),
        (
            lambda **more: parlour.tournament(
                "connect4", {"a": "easy", "b": "medium"}, 20, against=["random"], anchor="a", **more
            ),
            "tournament connect4 a=easy b=medium --games 20 --against random --anchor a",
        ),
        (
            lambda **more: parlour.grade("easy", 30, phases=["end", "middle"], **more),
            "grade easy --positions 30 --phase end --phase middle",
        ),
    ],
)
def test_a_result_and_its_folder_are_those_of_the_command_line(call, words):
    result = call(seed=7, out="python")
    printed = command_json(*words.split(), "--seed", 7, "--out", "command")
    assert untimed(result.to_dict()) == untimed(printed)
    assert all(hasattr(result, key) for key in printed)
    files = [path.name for path in Path("command").glob("*.csv")]
    assert files
    without_folder = pickle.loads(pickle.dumps(call(seed=7)))
    for name in files:
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes()
        assert result.frame(name).equals(without_folder.frame(name))


def test_a_frame_keeps_text_as_text():
    labels = ["=1+1", "None", "007"]
    result = parlour.tournament("connect4", dict.fromkeys(labels, "random"), 10, seed=1)
    for name, column in [("summary", "player"), ("games", "player_1"), ("crosstable", "player")]:
        assert set(result.frame(name)[column]) == set(labels)
    assert set(result.frame("crosstable").columns) == {"player", *labels}
    assert result.frame("games")["turns"].mean() == pytest.approx(result.mean_turns, abs=1e-3)
    with pytest.raises(ValueError, match=r"'ratings'.*not 'rating'"):
        result.frame("rating")


def test_a_frame_is_never_of_another_run():
    first = parlour.simulate("connect4", ["easy", "random"], 20, seed=1, out="run")
    parlour.simulate("connect4", ["medium", "random"], 40, seed=2, out="run", force=True)
    assert list(first.frame("summary")["player"]) == ["easy", "random"]
    with pytest.raises(RuntimeError, match="has changed"):
        first.frame("games")
    rows = Path("run/games.csv").read_text().splitlines(keepends=True)
    Path("run/games.csv").write_text("".join(rows[:11]))
    with pytest.raises(RuntimeError, match="only 10 of the run's 40 games"):
        parlour.load("run").frame("games")


def test_a_large_run_without_a_folder_keeps_no_rows():
    result = parlour.simulate("connect4", ["random", "random"], 1.1e6, seed=1)
    assert result.games == 1_100_000
    with pytest.raises(ValueError, match='record="games"'):
        result.frame("games")


def test_the_folders_of_every_release_load():
    folders = [path.parent for path in (ROOT / "tests").rglob("run.json")]
    assert len(folders) > 3
    for number, folder in enumerate(folders):
        result = parlour.load(shutil.copytree(folder, str(number)))
        assert result.games == sum(seat["games"] for seat in result.seats[:1])
        if Path(folder, "games.csv").exists():
            assert len(result.frame("games")) == result.games


def test_a_run_with_python_players_replays_without_them():
    players = [leftmost, parlour.Policy(first_legal), "random"]
    result = parlour.simulate("racko:max_turns=50", [*players, "slots"], 12, seed=1, out="run")
    assert untimed(parlour.load("run").to_dict()) == untimed(result.to_dict())
    assert "leftmost" in command("replay", "run", "--game", 3)
    command("replay", "run", "--verify")


def test_the_report_and_the_warnings_reach_a_notebook():
    with pytest.warns(UserWarning, match="repeat") as caught:
        result = parlour.simulate("connect4:opening=0", {"<script>": leftmost, "b": leftmost}, 50)
    assert caught[0].filename == __file__
    page = result._repr_html_()
    assert "&lt;svg" in page
    assert "<script" not in html.unescape(page)
    assert "Win rate" in repr(result)


def test_a_file_of_positions_serves_as_openings_and_for_grading():
    Path("positions.csv").write_text("name,line\nx,3301\ny,0011\n")
    reading = {"column": "line", "from_zero": True, "seed": 1}
    run = parlour.simulate("connect4", ["easy", "random"], 8, openings="positions.csv", **reading)
    graded = parlour.grade(parlour.Policy(first_legal), Path("positions.csv"), **reading)
    assert list(run.frame("openings")["moves"]) == ["ddab", "aabb"]
    assert list(graded.frame("positions")["moves"]) == ["ddab", "aabb"]
    with pytest.raises(ValueError, match="from_zero=True"):
        parlour.simulate("connect4", ["easy", "random"], openings="positions.csv", column=2)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "conect4"}, "did you mean 'connect4'"),
        ({"game": 4}, "game must be a string"),
        ({"players": "easy"}, "players must be a list"),
        ({"players": {"easy", "hard"}}, "players must be a list"),
        ({"players": ["easy"]}, "2 players"),
        ({"players": ["easy", "mcts:iterations=0"]}, "iterations"),
        ({"players": ["easy", None]}, "a player must be a spec, a function"),
        ({"players": ["easy", first_legal]}, "parlour.Policy"),
        ({"players": ["easy", "missing.toml"]}, "missing.toml"),
        ({"players": {"a:b": "easy", "c": "hard"}}, "colon"),
        ({"players": {1: "easy", 2: "hard"}}, "a label must be a string"),
        ({"games": 0}, "games"),
        ({"games": -1}, "games must be at least 0"),
        ({"games": 2.5}, "games must be a whole number"),
        ({"games": True}, "games must be a whole number"),
        ({"games": 10**400}, "games must be at most"),
        ({"seed": np.nan}, "seed must be a whole number"),
        ({"threads": 0}, "threads must be at least 1"),
        ({"out": ""}, "out must be a path"),
        ({"out": "."}, "force=True"),
        ({"move_time": 0}, "move_time"),
        ({"record": "all"}, "'moves'"),
        ({"on_error": "ignore"}, "'forfeit'"),
        ({"column": 1}, "none was given"),
    ],
)
def test_a_wrong_argument_is_named(changes, message):
    Path("thesis.txt").touch()
    with pytest.raises(ValueError, match=message):
        parlour.simulate(**{"game": "connect4", "players": ["easy", "random"], **changes})


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="'opening'"):
        parlour.compare("connect4", "easy", "hard", opening=4)


def test_notes_are_in_python_terms_and_leave_specs_alone(capsys):
    result = parlour.simulate("connect4", ["easy", "random"], 10)
    assert f"seed={result.seed} repeats this run" in capsys.readouterr().err
    parlour.simulate("connect4", ["easy", "random"], 10, quiet=True)
    assert capsys.readouterr().err == ""
    with pytest.raises(RuntimeError, match="false --seed 3"):
        parlour.simulate("connect4", ["cmd:false --seed 3", "random"], 10)
