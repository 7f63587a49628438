import math
import threading

import numpy as np
import pytest

import parlour

WEIGHTS = np.random.default_rng(1).integers(-8, 9, (84, 8))


def lumpy(observations):
    """Whole numbers, so that a row's answer is the same in a batch of any size."""
    sums = observations.reshape(len(observations), -1).astype(int) @ WEIGHTS
    return (sums[:, :7] % 31) / 16, (sums[:, 7] % 61 - 30) / 37


def blind(observations):
    return np.zeros((len(observations), observations.shape[2])), np.zeros(len(observations))


def observation_after(moves):
    cells = np.zeros((1, 6, 7, 2), np.int8)
    for ply, column in enumerate(moves):
        cells[0, 5 - moves[:ply].count(column), column, (len(moves) - ply) % 2] = 1
    return cells


class Textbook:
    """PUCT with running means, for as long as no game's end is in sight."""

    def __init__(self, moves):
        assert len(moves) < 6
        logits, values = lumpy(observation_after(moves))
        self.priors = np.exp(logits[0]) / np.exp(logits[0]).sum()
        self.moves, self.visits, self.total, self.children = moves, 1, values[0], {}

    def bound(self, column):
        child = self.children.get(column)
        value = -child.total / child.visits if child else self.total / self.visits
        tries = child.visits if child else 0
        return value + 6 * self.priors[column] * math.sqrt(self.visits) / (1 + tries)

    def simulate(self):
        column = max(range(7), key=self.bound)
        if column in self.children:
            value = -self.children[column].simulate()
        else:
            self.children[column] = Textbook([*self.moves, column])
            value = -self.children[column].total
        self.visits, self.total = self.visits + 1, self.total + value
        return value


def test_visits_and_values_are_those_of_the_textbook_search_with_its_subtree_kept():
    quiet = {"noise": 0, "temperature": 0, "exploration": 6}
    data = parlour.selfplay("connect4", lumpy, 1, 40, seed=1, **quiet)
    root = Textbook([])
    for row in range(2):
        for _ in range(40):
            root.simulate()
        visits = np.array([it.visits if (it := root.children.get(at)) else 0 for at in range(7)])
        assert visits.sum() == 40 if row == 0 else visits.sum() > 40
        assert data["policies"][row] == pytest.approx(visits / visits.sum())
        assert data["values"][row] == pytest.approx(root.total / root.visits, abs=1e-5)
        assert visits[data["actions"][row]] == visits.max()
        root = root.children[data["actions"][row]]


@pytest.mark.parametrize("simulations", [3, 7])
def test_gumbel_selection_is_that_of_mctx_while_it_looks_one_move_ahead(simulations):
    import jax
    import mctx

    starts = [[first, second] for first in range(7) for second in range(7)]
    logits, values = lumpy(np.concatenate([observation_after(moves) for moves in starts]))
    children = [observation_after([*moves, column]) for moves in starts for column in range(7)]
    after = jax.numpy.array(lumpy(np.concatenate(children))[1].reshape(49, 7))
    # Ties between priors would be broken in different ways.
    logits += np.arange(7) / 256
    zeros = jax.numpy.zeros(49)

    def step(_params, _key, actions, state):
        value = after[np.arange(49), actions]
        return mctx.RecurrentFnOutput(
            reward=zeros, discount=zeros - 1, prior_logits=0 * after, value=value
        ), state

    root = mctx.RootFnOutput(
        prior_logits=jax.numpy.array(logits), value=jax.numpy.array(values), embedding=zeros
    )
    theirs = mctx.gumbel_muzero_policy(
        None, jax.random.key(0), root, step, simulations, gumbel_scale=0.0
    )

    def untied(observations):
        logits, values = lumpy(observations)
        return logits + np.arange(7) / 256, values

    for moves, action, policy in zip(starts, theirs.action, theirs.action_weights):
        game = f"connect4:from={moves[0] + 1}{moves[1] + 1}"
        ours = parlour.selfplay(game, untied, 1, simulations, 1, gumbel=True, temperature=0)
        assert ours["policies"][0] == pytest.approx(np.array(policy), abs=1e-4)
        assert ours["actions"][0] == action


@pytest.mark.parametrize("gumbel", [False, True])
def test_a_seed_plays_the_same_games_on_any_threads_and_in_any_batches(gumbel):
    def play(**options):
        batches = []

        def noted(observations):
            assert threading.current_thread() is threading.main_thread()
            batches.append([row.tobytes() for row in observations])
            return lumpy(observations)

        options = {"seed": 1, "gumbel": gumbel, **options}
        data = parlour.selfplay("connect4", noted, 150, 12, **options)
        assert all(0 < len(set(it)) == len(it) <= options.get("batch", 256) for it in batches)
        return {key: array.tobytes() for key, array in data.items()}, batches

    data, batches = play()
    assert len(batches[0]) == 1
    assert play(threads=3) == (data, batches)
    assert play(batch=7)[0] == data
    assert play(seed=2)[0] != data


@pytest.mark.parametrize("gumbel", [False, True])
def test_self_play_follows_the_rules_and_trusts_only_true_proofs(gumbel):
    game = "connectx:columns=5,rows=4"
    data = parlour.selfplay(game, blind, 60, 300, seed=1, gumbel=gumbel)
    env = parlour.make(game)
    for number in range(60):
        rows = np.flatnonzero(data["games"] == number)
        observation, info = env.reset()
        for ply, row in enumerate(rows):
            assert (data["observations"][row] == observation).all()
            assert (data["masks"][row] == info["action_mask"]).all()
            assert (data["plies"][row], data["seats"][row]) == (ply, info["seat"])
            observation, _, is_over, _, info = env.step(data["actions"][row])
        assert is_over
        assert (data["outcomes"][rows] == info["rewards"][data["seats"][rows] - 1]).all()
    policies, rows = data["policies"], np.arange(len(data["actions"]))
    assert policies.sum(axis=1) == pytest.approx(1)
    assert not policies[~data["masks"]].any()
    assert policies[rows, data["actions"]].all()

    scores = parlour.solve(data["observations"], all_moves=True, game=game)
    won, lost = data["values"] == 1, data["values"] == -1
    assert won.sum() > 20 and lost.sum() > 10
    assert (scores[won][policies[won] > 0] > 0).all() and (data["outcomes"][won] == 1).all()
    assert (scores[lost] < 0).all()


@pytest.mark.filterwarnings("ignore:.*repeat an earlier one")
@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_moves_are_picked_by_a_power_of_their_visits(temperature):
    options = {"noise": 0, "temperature": temperature, "temperature_drop": 1}
    game = "connectx:columns=7,rows=6,inarow=3"
    data = parlour.selfplay(game, lumpy, 3000, 10, seed=1, **options)
    is_first = data["plies"] == 0
    chances = data["policies"][0] ** (1 / temperature)
    found = np.bincount(data["actions"][is_first], minlength=7) / 3000
    assert found == pytest.approx(chances / chances.sum(), abs=0.03)
    later = data["policies"][~is_first]
    assert (later[np.arange(len(later)), data["actions"][~is_first]] == later.max(axis=1)).all()


def test_noise_varies_the_search_and_nothing_else_does():
    def first_policies(noise):
        data = parlour.selfplay("connect4", lumpy, 20, 30, seed=1, noise=noise, temperature=0)
        return len(np.unique(data["policies"][data["plies"] == 0], axis=0))

    with pytest.warns(UserWarning, match="19 of the first 20 games repeat an earlier one"):
        assert first_policies(0) == 1
    assert first_policies(0.5) > 10


def test_a_search_is_a_player_in_every_experiment():
    search = parlour.Search(blind, simulations=100)
    assert parlour.compare("connect4", search, "random", seed=1).prefer == "blind"
    assert parlour.rate("connect4", search, games=100, seed=1).players[0]["rating_low"] > 200
    assert parlour.grade(search, 100, phases="end", seed=1).blunder_rate < 0.1
    exploits = parlour.exploit("connect4", parlour.Search(blind, 10), positions=60, seed=1)
    assert all(seat["found"] for seat in exploits.seats)
    env = parlour.make("connect4", opponent=search, seat=2)
    assert env.reset(seed=1)[0].sum() == 1


def test_as_a_player_it_depends_on_neither_batch_nor_threads():
    def moves(batch, threads):
        search = parlour.Search(lumpy, 15, noise=0.3, temperature=1, batch=batch)
        games = parlour.simulate("connect4", [search, "easy"], 30, seed=1, threads=threads)
        grades = parlour.grade(search, 30, phases="end", seed=1, threads=threads)
        return list(games.frame("games")["moves"]), grades.frame("positions").to_csv()

    assert moves(1, 1) == moves(7, 2) == moves(256, 1)


def answering(logits=0.0, values=0.0, columns=7, extra_rows=0):
    return lambda it: (np.full((len(it), columns), logits), np.full(len(it) + extra_rows, values))


@pytest.mark.parametrize(
    ("evaluate", "fault"),
    [
        (answering(columns=6), r"shape of logits must be \(\d+, 7\), not \(\d+, 6\)"),
        (answering(extra_rows=1), "shape of values must be"),
        (lambda it: blind(it)[::-1], "shape of logits"),
        (lambda it: blind(it)[0], r"a pair of \(logits, values\)"),
        (lambda it: None, "a pair"),
        (answering(values=np.nan), "the value NaN, but a value must be finite"),
        (answering(values=-np.inf), "the value -inf, but a value must be finite"),
        (answering(values=3.0), "the value 3, but a value must be from -1 to 1"),
        (answering(logits=np.nan), "the logit NaN"),
        (answering(logits=np.inf), "the logit inf"),
        (answering(logits=-np.inf), "-inf for every legal action"),
    ],
)
def test_a_wrong_answer_is_an_error_that_says_so(evaluate, fault):
    with pytest.raises(ValueError, match=fault):
        parlour.selfplay("connect4", evaluate, games=3, seed=1)
    with pytest.raises(ValueError, match=fault):
        parlour.simulate("connect4", [parlour.Search(evaluate), "random"], 4, seed=1)
    with pytest.raises(ValueError, match=fault):
        parlour.grade(parlour.Search(evaluate), 4, seed=1)
    players = {"broken": parlour.Search(evaluate), "sound": parlour.Search(blind, 5)}
    with pytest.raises(ValueError, match=r"^broken gave"):
        parlour.simulate("connect4", players, 4, seed=1)
    with pytest.warns(UserWarning, match="forfeit"):
        result = parlour.simulate("connect4", players, 4, seed=1, on_error="forfeit")
    assert [it["forfeits"] for it in result.players] == [4, 0]


def test_an_exception_is_raised_or_forfeits_only_its_own_games():
    def fragile(observations):
        if (observations[:, 5, 0, 1] & observations[:, 5, 1, 1]).any():
            raise KeyError("the corner")
        return lumpy(observations)

    with pytest.raises(KeyError, match="the corner"):
        parlour.selfplay("connect4", fragile, games=50, seed=1)

    def games(batch):
        players = [parlour.Search(fragile, 4, temperature=1, batch=batch), "random"]
        with pytest.warns(UserWarning, match="forfeit"):
            return parlour.simulate("connect4", players, 40, 1, on_error="forfeit").frame("games")

    assert 0 < (games(64)["outcome"] == "forfeit").sum() < 40
    assert games(64).equals(games(1))


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        (lambda: parlour.selfplay("racko", blind), "hides nothing"),
        (lambda: parlour.compare("racko", parlour.Search(blind), "easy"), "hides nothing"),
        (lambda: parlour.selfplay("connect4", blind, games=10**7), "games must be 1 to 1,000,000"),
        (lambda: parlour.Search(blind, 0), "simulations must be at least 1"),
        (lambda: parlour.Search(blind, noise=2), "noise must be 0 to 1"),
        (lambda: parlour.Search(lambda a, b: 0), r"must take \(observations\)"),
    ],
)
def test_wrong_arguments_are_refused(call, fault):
    with pytest.raises(ValueError, match=fault):
        call()
