import copy
import pickle

import gymnasium
import numpy as np
import pytest
from conftest import ROOT, TABLES, first_legal, leftmost, random_legal
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.test import api_test, render_test, seed_test

import parlour


def play(envs, steps, seed=1):
    """Everything that the environments give, under random legal actions."""
    dice, given = np.random.default_rng(1), [envs.reset(seed=seed)]
    for _ in range(steps):
        given.append(envs.step(random_legal(dice, given[-1][-1]["action_mask"])))
    return given


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize(("game", "seats"), TABLES)
class TestTheLibrariesOwnChecks:
    def test_gymnasium(self, game, seats, opponent):
        check_env(parlour.make(game, opponent, seats=seats, render_mode="rgb_array"))

    # It advises against what its own Connect 4 does too.
    @pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
    def test_pettingzoo(self, game, seats, opponent):
        def make(**more):
            return parlour.aec(game, opponent, seats=seats, **more)

        api_test(make(), num_cycles=200)
        seed_test(make, num_cycles=200)
        render_test(make)


def test_connect4_agrees_with_pettingzoos_move_for_move():
    ours, theirs, dice = parlour.aec("connect4"), connect_four.env(), np.random.default_rng(1)
    assert ours.observation_space("player_0") == theirs.observation_space("player_0")
    envs, endings = parlour.make_vec("connect4", 1), set()
    observations, _ = envs.reset()
    while len(endings) < 3 or dice.random() < 0.99:
        ours.reset()
        theirs.reset()
        for agent in theirs.agent_iter():
            assert (ours.agent_selection, ours.agents) == (agent, theirs.agents)
            observation, *outcome, _ = theirs.last()
            # Once the game is over, PettingZoo still shows a mask, and Parlour an empty one.
            for it in [] if outcome[1] else ours.agents:
                assert data_equivalence(ours.observe(it), theirs.observe(it))
            assert list(ours.last()[1:4]) == outcome
            assert np.array_equal(ours.last()[0]["observation"], observation["observation"])
            action = None if outcome[1] else random_legal(dice, observation["action_mask"])
            if action is None:
                endings.add(outcome[0])
            else:
                assert np.array_equal(observations[0], observation["observation"])
                observations = envs.step([action])[0]
            ours.step(action)
            theirs.step(action)
        assert ours.agents == []


@pytest.mark.parametrize("opponent", [None, "random"])
@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_a_vector_is_what_gymnasium_makes_of_a_single_environment(game, seats, opponent):
    ours = parlour.make_vec(game, 1, opponent, seats=seats)
    single = parlour.make(game, opponent, seats=seats)
    theirs = SyncVectorEnv([lambda: single], autoreset_mode=AutoresetMode.SAME_STEP)
    assert (ours.observation_space, ours.action_space) == (
        theirs.observation_space,
        theirs.action_space,
    )
    endings = 0
    for (*mine, info), (*other, expected) in zip(play(ours, 600), play(theirs, 600), strict=True):
        assert all(map(np.array_equal, mine, other))
        assert mine[0] in ours.observation_space
        assert all(np.array_equal(info[key], expected[key]) for key in ["action_mask", "seat"])
        assert ("final_obs" in info) == ("final_obs" in expected)
        if "final_obs" in info:
            endings += 1
            assert np.array_equal(info["final_obs"][0], expected["final_obs"][0])
            for key, value in info["final_info"].items():
                assert np.array_equal(value, expected["final_info"][key])
    assert endings


def test_each_game_of_a_vector_has_its_own_ending():
    envs = parlour.make_vec("connect4", 3)
    envs.reset()
    for actions in [[0, 0, 0], [1, 0, 1]] * 3:
        envs.step(actions)
    observations, rewards, terminated, truncated, info = envs.step([0, 0, 2])
    assert rewards.tolist() == [1, -1, 0]
    assert info["rewards"].tolist() == [[1, -1], [-1, 1], [0, 0]]
    assert info["illegal"].tolist() == [False, True, False]
    assert terminated.tolist() == info["_final_obs"].tolist() == [True, True, False]
    assert not truncated.any()
    assert [it is None or it.sum() for it in info["final_obs"]] == [7, 6, True]
    assert observations.sum(axis=(1, 2, 3)).tolist() == [0, 0, 7]
    assert info["seat"].tolist() == [1, 1, 2]
    assert np.array_equal(envs.action_masks(), info["action_mask"])


def test_an_unfinished_game_is_truncated():
    steps = play(parlour.make_vec("racko:max_turns=2", 4), 8)
    _, rewards, terminated, truncated, _ = steps[-1]
    assert truncated.all()
    assert not terminated.any()
    assert not rewards.any()


def test_gymnasiums_vector_wrappers_work():
    envs = parlour.make_vec("connect4", 16, "random")
    envs = wrappers.RecordEpisodeStatistics(envs)
    steps = play(envs, 30)[1:]
    ends = [(info, at) for *_, info in steps for at in np.flatnonzero(info.get("_episode", []))]
    assert len(ends) > 16
    for info, at in ends:
        assert info["episode"]["l"][at] == info["final_obs"][at][..., 0].sum()
    listed = wrappers.DictInfoToList(parlour.make_vec("racko", 3))
    assert [info["seat"] for info in listed.reset()[1]] == [1, 1, 1]


@pytest.mark.parametrize("game", ["connect4", "racko"])
def test_what_was_returned_is_never_overwritten(game):
    for env in parlour.make_vec(game, 8, "random"), parlour.make(game, "random"):
        dice, given = np.random.default_rng(1), [env.reset(seed=1)]
        copies = copy.deepcopy(given)
        for _ in range(100):
            is_over = given[-1][2:3] == (True,) if isinstance(env, gymnasium.Env) else False
            given.append(
                env.reset() if is_over else env.step(random_legal(dice, env.action_masks()))
            )
            copies.append(copy.deepcopy(given[-1]))
        env.close()
        assert data_equivalence(given, copies, exact=True)


def test_every_kind_of_opponent_plays_the_same_games():
    with open("bot.py", "w") as file:
        file.write("def choose(turn): return turn.legal[0]")
    opponents = [leftmost, parlour.Policy(first_legal, batch=3), "py:bot.py"]
    first, *others = (play(parlour.make_vec("connect4", 4, it), 40) for it in opponents)
    assert all(data_equivalence(first, other, exact=True) for other in others)
    agent = parlour.Kaggle(lambda observation: observation.board.index(0))
    alone = (play(parlour.make_vec("connect4", 1, it), 40) for it in (agent, leftmost))
    assert data_equivalence(*alone, exact=True)


def test_a_seed_fixes_the_games_whatever_the_threads():
    opponent = ROOT / "strategies/connect4/medium.toml"
    one, three = (parlour.make_vec("connect4", 9, opponent, threads=it) for it in (1, 3))
    assert data_equivalence(play(one, 30), play(three, 30), exact=True)
    assert data_equivalence(play(one, 30), play(pickle.loads(pickle.dumps(one)), 30), exact=True)
    assert not data_equivalence(play(one, 30), play(one, 30, seed=2))


def test_the_learners_seat_changes_unless_it_is_fixed():
    free, fixed = (parlour.make("racko", "slots", seats=3, seat=it) for it in (None, 2))
    assert {free.reset()[1]["seat"] for _ in range(3)} == {1, 2, 3}
    assert {free.reset(seed=seed)[1]["seat"] for seed in range(20)} == {1, 2, 3}
    assert {fixed.reset()[1]["seat"] for _ in range(3)} == {2}


def test_an_opponents_exception_is_raised_or_forfeits():
    def faulty(turn):
        return 1 // (len(turn.view["moves"]) < 3)

    env = parlour.make("connect4", faulty, seat=1)
    for _ in range(2):
        env.reset()
        env.step(3)
        with pytest.raises(ZeroDivisionError):
            env.step(3)
        with pytest.raises(ValueError, match="call reset"):
            env.step(3)
    env = parlour.make("connect4", faulty, seat=1, on_error="forfeit")
    env.reset()
    env.step(3)
    _, reward, terminated, _, info = env.step(3)
    assert (reward, terminated, info["opponent_forfeit"], info["illegal"]) == (1, True, True, False)


def test_pictures_and_text_show_the_position():
    text, picture = (parlour.make("connect4", render_mode=it) for it in ("ansi", "rgb_array"))
    for env in text, picture:
        env.reset()
        env.step(0)
        env.step(6)
    assert text.render().splitlines()[-1] == "W . . . . . R"
    white, empty, red = picture.render()[-32, [32, 96, -32]].tolist()
    assert min(white) > 200 > max(empty)
    assert red[0] > 200 > max(red[1:])
    env = parlour.make("racko", render_mode="ansi")
    rack = np.rint(60 * env.reset(seed=1)[0][:10])
    assert env.render().splitlines()[2].split()[1:] == [f"{card:.0f}" for card in rack]
    envs = parlour.make_vec("racko", 2, render_mode="rgb_array")
    envs.reset(seed=1)
    assert not np.array_equal(*envs.render())


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([0], r"shape \(2,\), not \(1,\)"),
        ([[0], [1]], r"not \(2, 1\)"),
        ([0.0, 1.0], "integers, not float64"),
        ([True, False], "integers, not bool"),
        ([0, 7], r"0 to 6, not 7, which actions\[1\] is"),
        ([-1, 0], "not -1"),
        ([0, None], "array of numbers"),
        ([0, [1, 2]], "rows of one length"),
    ],
)
def test_wrong_actions_are_named_and_change_nothing(actions, message):
    envs = parlour.make_vec("connect4", 2)
    envs.reset()
    with pytest.raises(ValueError, match=message):
        envs.step(actions)
    assert envs.step(np.arange(4, dtype=np.uint8)[::2])[0].sum() == 2


@pytest.mark.parametrize("action", [7, -1, 2**70, 1.0, "1", None, [1], True])
def test_a_wrong_action_is_named(action):
    for env in parlour.make("connect4"), parlour.aec("connect4"):
        env.reset()
        with pytest.raises(ValueError, match="an action is an integer from 0 to 6, not"):
            env.step(action)


def test_a_game_must_be_in_play():
    for env in parlour.make("connect4"), parlour.aec("connect4"), parlour.make_vec("connect4", 1):
        with pytest.raises(ValueError, match="call reset first"):
            env.step(np.array([0]) if hasattr(env, "num_envs") else 0)
        env.close()
        with pytest.raises(ValueError, match="closed"):
            env.reset()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"game": "chess"}, "unknown game"),
        ({"num_envs": 0}, "1 to 1,048,576"),
        ({"num_envs": 10**12}, "1 to 1,048,576"),
        ({"seats": 3}, "2 players"),
        ({"game": "racko", "seats": 10**15}, "players"),
        ({"seat": 1}, "without an opponent"),
        ({"opponent": "easy", "seat": 0}, "seat must be 1 to 2, not 0"),
        ({"opponent": "easy", "seat": 3}, "seat must be 1 to 2, not 3"),
        ({"game": "racko:rules=official,partners=true", "seats": 2}, "need 4 seats"),
        ({"opponent": "slots"}, "racko"),
        ({"opponent": "human"}, "human"),
        ({"opponent": parlour.Kaggle(leftmost)}, "one game at a time"),
        ({"render_mode": "png"}, "'rgb_array'"),
    ],
)
def test_a_wrong_argument_is_named(changes, message):
    with pytest.raises(ValueError, match=message):
        parlour.make_vec(**{"game": "connect4", **changes})


def test_options_of_reset_are_not_ignored_in_silence():
    with pytest.warns(UserWarning, match=r"ignores its options, \['moves'\]"):
        parlour.make("connect4").reset(options={"moves": "4453"})
