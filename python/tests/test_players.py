import json
import random
import sys
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest
from conftest import first_legal, leftmost, untimed

import parlour

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BOT = """
import json

def choose(turn):
    turn.memory["turns"] = turn.memory.get("turns", 0) + 1
    seen = [turn.seat, turn.rules, turn.view, turn.events, turn.legal, turn.memory]
    with open(LOG, "a") as log:
        print(json.dumps(seen), file=log)
    return turn.rng.choice(turn.legal)
"""


def moves(game, player, other="random", **more):
    result = parlour.simulate(game, {"a": player, "b": other}, 40, seed=3, record="moves", **more)
    return list(result.frame("games")["moves"])


def network(observations, masks):
    """Whole numbers, so that no order of summing can change a score."""
    flat = np.rint(60 * observations.reshape(len(masks), -1)).astype(int)
    return flat @ np.random.default_rng(1).integers(-9, 9, (flat.shape[1], masks.shape[1]))


@pytest.mark.parametrize("game", ["connect4:opening=3", "racko:max_turns=10"])
def test_a_function_is_told_what_the_protocol_tells_its_file(game):
    Path("bot.py").write_text(f"LOG = 'piped.log'{BOT}")
    function = {"LOG": "called.log"}
    exec(BOT, function)
    assert moves(game, function["choose"]) == moves(game, "py:bot.py", threads=1)
    called, piped = (Path(f"{it}.log").read_text().splitlines() for it in ("called", "piped"))
    assert list(map(json.loads, called)) == list(map(json.loads, piped))


@pytest.mark.parametrize("game", ["connect4", "racko:max_turns=20"])
def test_neither_threads_nor_batches_change_a_result(game):
    def run(batch, threads):
        field = [parlour.Policy(network, batch), lambda turn: turn.rng.choice(turn.legal), "easy"]
        result = parlour.tournament(game, field, 60, seed=1, threads=threads)
        return untimed(result.to_dict()), result.frame("games").to_csv()

    assert run(1, 1) == run(7, 3) == run(256, None) == run(256, 2)


def test_a_policy_gets_batches_of_the_observations_that_an_environment_gives():
    sizes, seen = [], set()

    def policy(observations, masks):
        assert (observations.dtype, masks.dtype) == (np.int8, bool)
        sizes.append(len(masks))
        seen.update(row.tobytes() for row in observations)
        return masks.argmax(axis=1)

    played = moves("connect4:opening=0", parlour.Policy(policy, batch=16), seats="fixed")
    assert 1 < max(sizes) <= 16
    env, expected = parlour.make("connect4"), set()
    for game in played:
        observation, _ = env.reset()
        for ply, letter in enumerate(game):
            expected.update([] if ply % 2 else [observation.tobytes()])
            observation, *_ = env.step("abcdefg".index(letter))
    assert seen == expected


@pytest.mark.parametrize(
    "answer",
    [
        lambda masks: masks.argmax(axis=1).tolist(),
        lambda masks: masks.argmax(axis=1, keepdims=True).astype(np.uint8),
        lambda masks: masks.argmax(axis=1).squeeze(),
        lambda masks: masks,
        lambda masks: np.tile(-np.arange(7.0), (len(masks), 1)).squeeze(),
        lambda masks: np.full(masks.shape, -np.inf, np.float32),
        lambda masks: np.where(masks, 0, np.nan),
        lambda masks: (masks.fill(True), np.zeros(masks.shape))[1],
    ],
)
def test_a_policy_may_answer_in_many_forms(answer):
    policy = parlour.Policy(lambda _, masks: answer(masks), batch=7)
    assert moves("connect4", policy) == moves("connect4", leftmost)


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (lambda turn: None, "returned None, and not one of turn.legal"),
        (lambda turn: [1], r"returned \[1\]"),
        (parlour.Policy(lambda _, masks: masks[:, :3]), r"shape must be \(\d+,\)"),
        (parlour.Policy(lambda _, masks: np.zeros(len(masks))), "integers, not float64"),
        (parlour.Policy(lambda _, masks: np.full(len(masks), 7)), "from 0 to 6, not 7"),
        (parlour.Policy(lambda _, masks: np.full(len(masks), -1)), "from 0 to 6, not -1"),
        (parlour.Policy(lambda _, masks: masks * np.nan), "NaN"),
        (parlour.Policy(lambda _, masks: (masks.argmax(axis=1), None)), "tuple"),
        (parlour.Policy(lambda _, masks: None), "array of numbers"),
        (parlour.Kaggle(lambda _: np.int64(3)), "not a Python int"),
    ],
)
def test_an_answer_that_is_no_action_is_an_error(player, message):
    with pytest.raises(ValueError, match=message):
        parlour.simulate("connect4", [player, "random"], 10)
    result = parlour.simulate("connect4", [player, "random"], 10, on_error="forfeit")
    assert list(result.frame("games")["forfeit_reason"]) == ["protocol"] * 10


def test_an_illegal_move_only_forfeits():
    for player in lambda turn: 1, parlour.Policy(lambda _, masks: [0] * len(masks)):
        result = parlour.simulate("connect4", [player, leftmost], 2, seed=1)
        assert list(result.frame("games")["forfeit_reason"]) == ["illegal"] * 2


@pytest.mark.parametrize("threads", [1, 2])
def test_an_exception_reaches_the_caller_with_its_traceback(threads):
    calls = []

    def faulty(turn):
        calls.append(threading.get_ident())
        return turn.legal[0 if len(calls) < 500 else 99]

    with pytest.raises(IndexError) as caught:
        parlour.tournament("connect4", [faulty, "easy", "random"], threads=threads, out="run")
    assert traceback.extract_tb(caught.tb)[-1].name == "faulty"
    assert calls == [threading.get_ident()] * 500
    with pytest.warns(UserWarning, match="not finished"):
        assert parlour.load("run").status == "interrupted"


def test_a_forfeit_for_an_exception_costs_a_policy_only_the_game_that_caused_it():
    def function(turn):
        return 1 // (turn.view["board"][3][6] == 0) * turn.legal[0]

    def policy(observations, masks):
        assert not observations[:, 3, 6].any()
        return first_legal(observations, masks)

    def run(player):
        result = parlour.simulate(
            "connect4", {"a": player, "b": "random"}, 300, 1, on_error="forfeit"
        )
        return result.frame("games")

    assert 0 < (run(function)["forfeit_reason"] == "crash").sum() < 100
    assert run(function).equals(run(parlour.Policy(policy)))


def test_exit_is_never_a_forfeit():
    with pytest.raises(SystemExit):
        parlour.simulate("connect4", [lambda turn: sys.exit(), "random"], on_error="forfeit")


def test_a_player_may_run_experiments_of_its_own():
    def solving(turn):
        parlour.simulate("connect4", [leftmost, "random"], 2, seed=1)
        return parlour.solve(turn.view["moves"], all_moves=True).argmax() + 1

    assert parlour.grade(solving, 10, phases="end", seed=1).optimal_rate == 1


AGENT = """
import random
import numpy as np

def agent(observation, configuration):
    free = [column for column in range(configuration.columns) if observation.board[column] == 0]
    return free[(random.randrange(9) + int(np.random.randint(9)) + observation["mark"]) % len(free)]
"""


def test_a_kaggle_function_plays_as_its_file_does_and_leaves_the_callers_dice_alone():
    Path("agent.py").write_text(AGENT.replace("int(np.random.randint(9))", "observation.step"))
    plain, with_numpy = {}, {}
    exec(Path("agent.py").read_text().replace("import numpy as np", ""), plain)
    exec(AGENT, with_numpy)
    Path("agent.py").write_text(Path("agent.py").read_text().replace("import numpy as np", ""))
    states = random.getstate(), np.random.get_state()[1].tolist()
    assert moves("connect4", parlour.Kaggle(plain["agent"])) == moves("connect4", "kaggle:agent.py")
    agent = parlour.Kaggle(with_numpy["agent"])
    assert moves("connect4", agent, agent) == moves("connect4", agent, agent)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_kaggle_function_that_needs_the_empty_board_gets_it():
    heights = []

    def agent(observation):
        if observation.step < 2:
            heights[:] = [observation.step]
        assert heights.pop() == observation.step
        heights.append(observation.step + 2)
        return observation.board.index(0)

    result = parlour.compare("connect4", parlour.Kaggle(agent), "tactical", seed=1)
    assert "opening=4" not in result.game_spec
    assert result.players[0]["forfeits"] == 0


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: parlour.Policy(leftmost), r"must take \(observations, masks\)"),
        (lambda: parlour.Policy("easy"), "must be a function"),
        (lambda: parlour.Policy(first_legal, batch=0), "batch must be at least 1"),
        (lambda: parlour.Kaggle(lambda a, b, c: 0), "must take"),
        (lambda: parlour.simulate("racko", [parlour.Kaggle(leftmost), "easy"]), "Connect 4"),
        (lambda: parlour.grade(parlour.Kaggle(leftmost), threads=2), "threads must be 1"),
    ],
)
def test_a_wrong_player_is_refused(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_disqualification_is_a_warning():
    with pytest.warns(UserWarning, match="mine is disqualified"):
        parlour.tournament("connect4", {"mine": lambda _: 0, "a": "easy", "b": "random"}, 40)


def test_an_illegal_action_of_a_policy_is_told_as_its_index():
    first = parlour.Policy(lambda observations, _: np.zeros(len(observations), int))
    with pytest.warns(
        UserWarning, match=r"returned action 0, but its mask allowed only \{11, 12\}"
    ):
        parlour.simulate("racko", [first, "random"], 2, seed=1)


def test_an_opponent_that_forfeits_is_warned_of_once():
    envs = parlour.make_vec("connect4", 4, opponent=lambda _: 0, seat=1)
    envs.reset(seed=1)
    with pytest.warns(UserWarning, match="rewards the learner: returned 0") as warned:
        for _ in range(3):
            envs.step([0, 1, 2, 3])
    assert len(warned) == 1


def test_no_command_is_offered_to_repeat_a_run_of_a_function():
    result = parlour.simulate("connect4", [leftmost, "random"], 10, seed=1)
    assert "Repeat this run" not in result._repr_html_()


def test_a_policy_whose_mask_is_inverted_is_warned_of():
    inverted = parlour.Policy(lambda _, masks: np.where(masks, -np.inf, 1.0))
    with pytest.warns(UserWarning, match="is its mask inverted"):
        parlour.simulate("racko", [inverted, "slots"], 2, seed=1)
