import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from conftest import TABLES, command, leftmost

import parlour

PLAYERS = ["easy", "random"]


def assert_same(data, other):
    assert data.keys() == other.keys()
    assert all(np.array_equal(data[key], other[key]) for key in data)


def rows_of(data, chosen):
    return {key: array[chosen] for key, array in data.items()}


def test_rows_are_what_pettingzoo_shows_in_the_games_of_a_simulation():
    from pettingzoo.classic.connect_four import connect_four

    data = parlour.dataset("connect4:opening=2", players=PLAYERS, games=20, seed=1)
    games = parlour.simulate("connect4:opening=2", PLAYERS, 20, 1, record="moves").frame("games")
    env, row = connect_four.env(), 0
    for number, moves in enumerate(games["moves"]):
        env.reset()
        first = row
        for ply, action in enumerate(map("abcdefg".index, moves)):
            if ply >= 2:
                seen = env.last()[0]
                assert (data["observations"][row] == seen["observation"]).all()
                assert (data["masks"][row] == seen["action_mask"]).all()
                found = [
                    data[key][row] for key in ("actions", "games", "plies", "seats", "players")
                ]
                assert found == [action, number, ply, ply % 2 + 1, (ply + number) % 2]
                row += 1
            env.step(action)
        rewards = [env.rewards[f"player_{seat - 1}"] for seat in data["seats"][first:row]]
        assert list(data["outcomes"][first:row]) == rewards
    assert {len(array) for array in data.values()} == {row}
    np.savez("data.npz", **data)
    assert_same(dict(np.load("data.npz")), data)


@pytest.mark.parametrize(("game", "seats"), TABLES)
def test_rows_are_what_a_policy_was_shown_and_a_folder_gives_the_same(game, seats):
    shown = []

    def last_legal(observations, masks):
        actions = masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)
        shown.extend(zip(map(bytes, observations), map(bytes, masks), actions))
        return actions

    sides = 2 if "partners" in game else seats
    players = [parlour.Policy(last_legal), *["random"] * (sides - 1)]
    data = parlour.dataset(game, players=players, games=12, seed=1)
    own = rows_of(data, data["players"] == 0)
    rows = zip(map(bytes, own["observations"]), map(bytes, own["masks"]), own["actions"])
    assert sorted(rows) == sorted(shown)

    command("simulate", game, "easy", *players[1:], "--games", 12, "--seed", 1, "--out", "run")
    played = parlour.dataset(game, players=["easy", *players[1:]], games=12, seed=1, threads=3)
    assert_same(parlour.dataset(run="run"), played)
    exported = [json.loads(line) for line in command("replay", "run", "--export").splitlines()]
    rewards = [{"win": 1, "loss": -1}.get(it["result"], 0) for it in exported]
    assert list(played["outcomes"]) == rewards


@pytest.mark.parametrize("game", ["connect4", "connectx:columns=6,rows=4"])
def test_every_move_has_its_score_also_in_a_mirror(game):
    options = {"players": PLAYERS, "seed": 1, "labels": "solver", "plies": range(8, 42)}
    data = parlour.dataset(game, 200, mirror=True, **options)
    assert (data["scores"] == parlour.solve(data["observations"], True, game=game)).all()
    assert ((data["scores"] == -99) == ~data["masks"]).all()
    plain, images = rows_of(data, slice(0, None, 2)), rows_of(data, slice(1, None, 2))
    assert_same(plain, parlour.dataset(game, 100, **options))
    plain["observations"] = plain["observations"][:, :, ::-1]
    plain["actions"] = data["masks"].shape[1] - 1 - plain["actions"]
    assert_same(images, plain | {key: plain[key][:, ::-1] for key in ("masks", "scores")})


def test_options_choose_among_the_rows():
    def made(**options):
        return parlour.dataset("connect4", players=PLAYERS, seed=1, **options)

    whole = made(games=100)
    assert_same(made(positions=333), rows_of(whole, slice(333)))
    assert_same(
        made(games=100, plies=range(3, 9)), rows_of(whole, np.isin(whole["plies"], range(3, 9)))
    )
    for mirror in False, True:
        every = made(games=100, mirror=mirror)
        firsts = np.sort(np.unique(every["observations"], axis=0, return_index=True)[1])
        assert_same(made(games=100, mirror=mirror, unique=True), rows_of(every, firsts))


def test_players_that_run_out_of_positions_are_an_error_and_not_a_hang():
    options = {"players": ["random"] * 2, "seed": 1, "plies": range(4), "unique": True}
    # OEIS A212693 counts 1, 7, 49 and 238 positions after these plies.
    assert len(parlour.dataset("connect4", 295, **options)["actions"]) == 295
    with pytest.raises(ValueError, match="gave only 295 positions"):
        parlour.dataset("connect4", 296, **options)


@pytest.mark.filterwarnings("error")
def test_copies_of_a_player_get_a_new_deal_in_every_game():
    for players, deals in [(["slots"] * 2, 10), ([leftmost] * 2, 10), (["slots", leftmost], 5)]:
        data = parlour.dataset("racko:max_turns=9", players=players, games=10, plies=range(1))
        assert len(np.unique(data["observations"], axis=0)) == len(set(data["deals"])) == deals


@pytest.mark.parametrize("part", [{}, {"games": 4}, {"positions": 5}])
def test_an_edited_folder_is_refused_however_little_is_read(part):
    parlour.simulate("connect4", PLAYERS, 4, seed=1, out="run", record="moves")
    text = Path("run/games.csv").read_text()
    moves = text.splitlines()[1].rsplit(",", 1)[1]
    mirrored = moves.translate(str.maketrans("abcdefg", "gfedcba"))
    Path("run/games.csv").write_text(text.replace(moves, mirrored))
    with pytest.raises(RuntimeError, match="was changed"):
        parlour.dataset(run="run", **part)


def test_whatever_would_mislead_is_a_warning():
    with pytest.warns(UserWarning, match="9 of the first 10 games repeat an earlier one"):
        parlour.dataset("connect4", players=[leftmost, leftmost], games=10, seed=1)

    turns = itertools.count()

    def careless(turn):
        return 99 if next(turns) == 0 else turn.rng.choice(turn.legal)

    with pytest.warns(UserWarning, match="1 of 6 games ended in a forfeit, and are left out"):
        data = parlour.dataset("connect4", players=[careless, "random"], games=6, seed=1)
    assert set(data["games"]) == {1, 2, 3, 4, 5}
    with pytest.raises(RuntimeError, match="20 games in a row were forfeited"):
        parlour.dataset("connect4", 100, [lambda turn: 99, "random"], seed=1)

    with pytest.raises(ValueError, match=r"game 3 was forfeited by seat 2 \(illegal\).*99"):
        parlour.dataset("connect4", players=[lambda turn: 99, "random"], games=4, seed=1)

    command("simulate", "connect4", *PLAYERS, "--games=8", "--seed=1", "--shard=2/2", "--out=half")
    with pytest.warns(UserWarning, match="only shard 2/2"):
        parlour.dataset(run="half")

    parlour.simulate("connect4", PLAYERS, 4, seed=1, out="run")
    with pytest.warns(UserWarning, match=r"4 games gave only \d+ of the 1,000 positions"):
        parlour.dataset("connect4", 1000, run="run")


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"game": "connect4"}, "either players= or run="),
        ({"game": "racko", "players": PLAYERS, "labels": "solver"}, "needs perfect play"),
        ({"game": "racko", "players": PLAYERS, "mirror": True}, "racko has no mirror images"),
        ({"game": "connect4", "players": PLAYERS, "labels": "best"}, "labels must be one of"),
        ({"game": "connect4", "players": PLAYERS, "plies": (4, 8)}, "plies must be a range"),
        ({"game": "connect4", "players": PLAYERS, "positions": 10**9}, "holds at most"),
        ({"game": "connect4", "players": ["easy"]}, "takes 2 players"),
        ({"game": "racko", "run": "run"}, "run is a run of connect4, not of racko"),
        ({"game": "connect4:opening=2", "run": "run"}, "not of connect4:opening=2"),
        ({"run": "run", "seed": 1}, "no seed"),
        ({"run": "run", "plies": range(50, 60)}, "4 games gave no position"),
        ({"run": "missing"}, "missing"),
    ],
)
def test_wrong_arguments_are_refused(arguments, fault):
    parlour.simulate("connect4", PLAYERS, 4, seed=1, out="run")
    with pytest.raises(ValueError, match=fault):
        parlour.dataset(**arguments)


def test_an_odd_number_of_games_is_not_said_to_be_rounded(capsys):
    data = parlour.dataset("connect4", players=["easy", "random"], games=11, seed=1)
    assert data["games"].max() == 10
    assert "rounded" not in capsys.readouterr().err
