"""The Python package, beside Pgx, OpenSpiel, PettingZoo and mctx.

Each environment replays random legal actions that were recorded beforehand, so that only its steps
are timed.
"""

import os
import resource
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from tables import CORES, Measure, Row, duration, publish, publish_speeds

import parlour

GAMES = 1024
SEARCHES, SIMULATIONS = 256, 200


def timed(count: int, work: Callable[[], object], cores: int = 1) -> Measure:
    def speed() -> float:
        os.sched_setaffinity(0, CORES[:cores])
        start = time.perf_counter()
        work()
        return count / (time.perf_counter() - start)

    return speed


def replayed(
    reset: Callable[[], Any], step: Callable[[Any], Any], steps: int, cores: int = 1
) -> Measure:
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


def vector(game: str, steps: int, opponent: "str | None" = None, threads: int = 1) -> Measure:
    envs = parlour.make_vec(game, GAMES, opponent, threads=threads)
    return replayed(
        lambda: envs.reset(seed=1)[1]["action_mask"],
        lambda actions: envs.step(actions)[4]["action_mask"],
        steps,
        threads,
    )


def single(steps: int) -> Measure:
    env = parlour.make("connect4")

    def step(action: int) -> Any:
        _, _, terminated, _, info = env.step(action)
        return (env.reset()[1] if terminated else info)["action_mask"]

    return replayed(lambda: env.reset(seed=1)[1]["action_mask"], step, steps)


def pgx_vector(steps: int) -> Measure:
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


def openspiel_single(steps: int) -> Measure:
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


def pettingzoo_single(steps: int) -> Measure:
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


def games(player: parlour.Player, count: int) -> Measure:
    return timed(count, lambda: parlour.simulate("connect4", [player, "random"], count, 1, 1))


def search() -> Measure:
    """Counts the evaluator's rows, and so no simulation that ends in a proof or a repeat."""
    logits, values, rows = np.zeros((SEARCHES, 7), np.float32), np.zeros(SEARCHES, np.float32), []

    def free(observations: Any) -> tuple[Any, Any]:
        rows.append(len(observations))
        return logits[: rows[-1]], values[: rows[-1]]

    def play() -> None:
        parlour.selfplay("connect4:opening=4", free, 1024, SIMULATIONS, 1, batch=SEARCHES)

    play()
    return timed(sum(rows), play)


def mctx_search() -> Measure:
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


def steps() -> list[Row]:
    many = f"{GAMES:,} games of"
    pgx = Row(f"Pgx, {many} Connect 4", pgx_vector(1000))
    openspiel = Row("OpenSpiel, one game", openspiel_single(100_000))
    pettingzoo = Row("PettingZoo, one game", pettingzoo_single(5000))
    alone = Row(f"{many} Connect 4 against `hard`", vector("connect4", 3, "hard"))
    paired = vector("connect4", 3, "hard", threads=2)
    return [
        pgx,
        Row(f"{many} Connect 4", vector("connect4", 5000), {"Pgx": pgx}),
        openspiel,
        pettingzoo,
        Row(
            "One game of Connect 4",
            single(300_000),
            {"OpenSpiel": openspiel, "PettingZoo": pettingzoo},
        ),
        Row(f"{many} Rack-O", vector("racko", 2000)),
        alone,
        Row(f"{alone.work}, on two threads", paired, {"one thread": alone}),
    ]


def players() -> list[Row]:
    program = Row("A program, by the bot protocol", games("strategies/connect4/starter.toml", 3000))
    against, rng = {"the program": program}, np.random.default_rng(1)
    policy = parlour.Policy(lambda _, masks: rng.random(masks.shape))
    return [
        program,
        Row("A random function", games(lambda turn: turn.rng.choice(turn.legal), 10_000), against),
        Row(
            "A function that plays its first legal move",
            games(lambda turn: turn.legal[0], 30_000),
            against,
        ),
        Row("A random `Policy`", games(policy, 200_000), against),
    ]


def selfplay() -> list[Row]:
    mctx = Row("`mctx` on Pgx", mctx_search())
    return [mctx, Row("`parlour.selfplay`", search(), {"`mctx`": mctx})]


def memory_and_labelling() -> list[list[str]]:
    lines, done = [["Work", "Takes"]], 0
    envs = parlour.make_vec("connect4", GAMES, "random", threads=1)
    rng = np.random.default_rng(1)
    envs.reset(seed=1)
    for total in 1_000_000, 100_000_000:
        for _ in range((total - done) // GAMES):
            envs.step(rng.integers(7, size=GAMES))
        peak, done = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, total
        lines.append([f"{total:,} steps, with the interpreter's own memory", f"{peak:.1f} MB"])

    start, medium = time.perf_counter(), ["medium", "medium"]
    parlour.dataset("connect4:opening=4", 100_000, medium, "solver", 1, unique=True, quiet=True)
    work = "Scoring every move of 100,000 different positions with `dataset`, on every core"
    return [*lines, [work, duration(time.perf_counter() - start)]]


if __name__ == "__main__":
    # This comes before JAX is loaded, whose memory would count.
    publish("python-memory", memory_and_labelling())
    os.sched_setaffinity(0, CORES[:1])
    publish_speeds("python-steps", "Steps", steps())
    publish_speeds("python-players", "Games", players())
    publish_speeds("python-selfplay", "Simulations", selfplay())
