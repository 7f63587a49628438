"""Measure the Python figures of docs/methods/performance.md, and print them as its table.

Run it from the project's root, with nothing else running, after
`pip install . pgx mctx open_spiel pettingzoo pygame`. Each environment replays random legal
actions that were recorded beforehand, so that only its steps are timed.
"""

import argparse
import os
import resource
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from measure import Figure, Speed

import parlour

GAMES = 1024
SEARCHES, SIMULATIONS = 256, 200
CORES = sorted(os.sched_getaffinity(0))


def timed(count: int, work: Callable[[], object], cores: int = 1) -> Speed:
    def speed() -> float:
        os.sched_setaffinity(0, CORES[:cores])
        start = time.perf_counter()
        work()
        return count / (time.perf_counter() - start)

    return speed


def replayed(
    reset: Callable[[], Any], step: Callable[[Any], Any], steps: int, cores: int = 1
) -> Speed:
    """`reset` and `step` each give the masks of the positions that they lead to."""
    os.sched_setaffinity(0, CORES[:cores])
    dice, masks, recorded = np.random.default_rng(1), reset(), []
    for _ in range(steps):
        actions = ((1 + dice.random(np.shape(masks))) * np.asarray(masks)).argmax(axis=-1)
        recorded.append(actions if actions.ndim else int(actions))
        masks = step(recorded[-1])

    def replay() -> None:
        last = reset()
        for actions in recorded:
            last = step(actions)
        # This also waits for JAX, which works in the background.
        assert np.array_equal(last, masks), "the replay has left the recorded games"

    return timed(steps * np.size(recorded[0]), replay, cores)


def vector(game: str, steps: int, opponent: "str | None" = None, threads: int = 1) -> Speed:
    envs = parlour.make_vec(game, GAMES, opponent, threads=threads)
    return replayed(
        lambda: envs.reset(seed=1)[1]["action_mask"],
        lambda actions: envs.step(actions)[4]["action_mask"],
        steps,
        threads,
    )


def single(steps: int) -> Speed:
    env = parlour.make("connect4")

    def step(action: int) -> Any:
        _, _, terminated, _, info = env.step(action)
        return (env.reset()[1] if terminated else info)["action_mask"]

    return replayed(lambda: env.reset(seed=1)[1]["action_mask"], step, steps)


def pgx_vector(steps: int) -> Speed:
    """It restarts a game from a stored state, which is quicker than Pgx's own `auto_reset`."""
    import jax
    import pgx

    env = pgx.make("connect_four")
    first = env.init(jax.random.key(0))

    def step_one(state: Any, action: Any) -> Any:
        state = env.step(state, action)
        restarted = jax.lax.cond(state.terminated, lambda: first, lambda: state)
        return restarted, state.rewards, state.terminated

    step_all, states = jax.jit(jax.vmap(step_one)), [first]

    def reset() -> Any:
        states[0] = jax.tree.map(lambda it: jax.numpy.broadcast_to(it, (GAMES, *it.shape)), first)
        return states[0].legal_action_mask

    def step(actions: Any) -> Any:
        states[0], _, _ = step_all(states[0], actions)
        return states[0].legal_action_mask

    return replayed(reset, step, steps)


def openspiel_single(steps: int) -> Speed:
    """Its bare states, which are far quicker than its `rl_environment`."""
    import pyspiel

    game = pyspiel.load_game("connect_four")
    states = [game.new_initial_state()]

    def reset() -> Any:
        states[0] = game.new_initial_state()
        states[0].observation_tensor()
        return states[0].legal_actions_mask()

    def step(action: int) -> Any:
        state = states[0]
        state.apply_action(action)
        state.rewards()
        if state.is_terminal():
            return reset()
        state.observation_tensor()
        return state.legal_actions_mask()

    return replayed(reset, step, steps)


def pettingzoo_single(steps: int) -> Speed:
    from pettingzoo.classic.connect_four import connect_four

    env = connect_four.env()

    def reset() -> Any:
        env.reset()
        return env.last()[0]["action_mask"]

    def step(action: int) -> Any:
        env.step(action)
        observation, _, terminated, _, _ = env.last()
        return reset() if terminated else observation["action_mask"]

    return replayed(reset, step, steps)


def games(player: parlour.Player, count: int) -> Speed:
    return timed(count, lambda: parlour.simulate("connect4", [player, "random"], count, 1, 1))


def search() -> Speed:
    """Counts the evaluator's rows, and so no simulation that ends in a proof or a repeat."""
    logits, values, rows = np.zeros((SEARCHES, 7), np.float32), np.zeros(SEARCHES, np.float32), []

    def free(observations: Any) -> tuple[Any, Any]:
        rows.append(len(observations))
        return logits[: rows[-1]], values[: rows[-1]]

    def play() -> None:
        parlour.selfplay("connect4:opening=4", free, 1024, SIMULATIONS, 1, batch=SEARCHES)

    play()
    return timed(sum(rows), play)


def mctx_search() -> Speed:
    """One move of its PUCT in each game, from four random discs."""
    import jax
    import mctx
    import pgx

    env, key, jnp = pgx.make("connect_four"), jax.random.key(0), jax.numpy
    step, states = jax.vmap(env.step), jax.vmap(env.init)(jax.random.split(key, SEARCHES))
    for actions in jax.random.randint(key, (4, SEARCHES), 0, 7):
        states = step(states, actions)

    def evaluation(states: Any) -> dict[str, Any]:
        logits = jnp.where(states.legal_action_mask, 0.0, -1e9)
        return {"prior_logits": logits, "value": jnp.zeros(SEARCHES)}

    def expand(_params: Any, _key: Any, actions: Any, before: Any) -> Any:
        after = step(before, actions)
        reward = after.rewards[jnp.arange(SEARCHES), before.current_player]
        discount = jnp.where(after.terminated, 0.0, -1.0)
        return mctx.RecurrentFnOutput(reward=reward, discount=discount, **evaluation(after)), after

    def choose(states: Any) -> Any:
        root = mctx.RootFnOutput(embedding=states, **evaluation(states))
        return mctx.muzero_policy(None, key, root, expand, SIMULATIONS).action

    compiled = jax.jit(choose).lower(states).compile()
    return timed(SEARCHES * SIMULATIONS, lambda: compiled(states).block_until_ready())


def figures() -> Iterator[Figure]:
    name = f"Steps of {GAMES:,} games of"
    yield Figure(f"{name} Connect 4", vector("connect4", 5000), "Pgx", pgx_vector(1000))
    one = "Steps of one game of Connect 4"
    yield Figure(one, single(300_000), "OpenSpiel", openspiel_single(100_000))
    yield Figure(f"{one}, beside PettingZoo", single(300_000), "its own", pettingzoo_single(5000))
    yield Figure(f"{name} Rack-O", vector("racko", 2000))
    alone, paired = (vector("connect4", 5, "hard", threads) for threads in (1, 2))
    yield Figure(f"{name} Connect 4 against `hard`, on two threads", paired, "one thread", alone)
    pipe = games("strategies/connect4/starter.toml", 3000)
    function = games(lambda turn: turn.rng.choice(turn.legal), 30_000)
    yield Figure("Games of a random function against `random`", function, "the pipe", pipe)
    trivial = games(lambda turn: turn.legal[0], 50_000)
    yield Figure("Games of a function that plays its first legal move", trivial, "the pipe", pipe)
    dice = np.random.default_rng(1)
    policy = games(parlour.Policy(lambda _, masks: dice.random(masks.shape)), 300_000)
    yield Figure("Games of a random `Policy` against `random`", policy, "the pipe", pipe)
    yield Figure("Simulations of `selfplay`", search(), "`mctx` on Pgx", mctx_search())


def print_labelling() -> None:
    for game, unique in ("connect4", False), ("connect4:opening=4", True):
        start = time.perf_counter()
        parlour.dataset(game, 100_000, ["medium"] * 2, "solver", 1, unique=unique, quiet=True)
        print(f"100,000 labelled positions of {game}: {time.perf_counter() - start:.1f} s")


def print_memory() -> None:
    envs = parlour.make_vec("connect4", GAMES, "random", threads=1)
    dice = np.random.default_rng(1)
    envs.reset(seed=1)
    for steps in 1_000_000, 99_000_000:
        for _ in range(steps // GAMES):
            envs.step(dice.integers(7, size=GAMES))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"Peak memory after {steps:,} more steps: {peak:.1f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    print_memory()
    print_labelling()
    os.sched_setaffinity(0, CORES[:1])
    print("| Work | A second | Which is |\n| --- | ---: | --- |")
    for figure in figures():
        print(figure.row(rounds), flush=True)


if __name__ == "__main__":
    main()
