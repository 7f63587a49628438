"""The three ways to make an environment."""

from typing import TYPE_CHECKING, Literal, TypeAlias

from parlour._players import Player
from parlour._single import Env
from parlour._vector import Envs

if TYPE_CHECKING:
    from parlour._aec import Aec

RenderMode: TypeAlias = Literal["ansi", "human", "rgb_array"]
OnError: TypeAlias = Literal["raise", "forfeit"]


def make(
    game: str,
    opponent: Player | None = None,
    *,
    seat: int | None = None,
    seats: int | None = None,
    render_mode: RenderMode | None = None,
    on_error: OnError = "raise",
) -> Env:
    """One game, as a `gymnasium.Env`.

    An action is an index from 0. A win's reward is 1, a loss's is -1, and any other is 0. An
    illegal action loses the game. The info has `action_mask` and `seat`, and after a step also
    every seat's `rewards`, `illegal` and `opponent_forfeit`.

    Args:
        game: A game's spec, such as `"connect4"` or `"racko:rules=official"`.
        opponent: The player in the other seats. Without one, the caller plays every seat, and a
            reward is for the seat that has just acted.
        seat: The learner's seat against an opponent, from 1. By default it changes each game.
        seats: The number of seats at the table, by default the fewest that the rules allow.
        render_mode: Has `render` give text with `"ansi"` or an image with `"rgb_array"`. With
            `"human"`, each position is printed.
        on_error: With `"forfeit"`, an exception in the opponent loses its game, and is not raised.

    Raises:
        ValueError: If an argument is wrong.
    """
    return Env(
        game=game,
        opponent=opponent,
        seat=seat,
        seats=seats,
        render_mode=render_mode,
        on_error=on_error,
    )


def make_vec(
    game: str,
    num_envs: int = 1024,
    opponent: Player | None = None,
    *,
    seat: int | None = None,
    seats: int | None = None,
    render_mode: RenderMode | None = None,
    on_error: OnError = "raise",
    threads: int | None = None,
) -> Envs:
    """Many games that are stepped together, as a `gymnasium.vector.VectorEnv`.

    A game that ends is dealt again in the same step, and `info["final_obs"]` has its last
    observation. The arguments not listed here are those of `make`.

    Args:
        num_envs: The number of games.
        threads: The threads on which a built-in opponent thinks, by default one for each core. They
            change no result.
    """
    return Envs(
        game=game,
        count=num_envs,
        opponent=opponent,
        seat=seat,
        seats=seats,
        render_mode=render_mode,
        on_error=on_error,
        threads=threads,
    )


def aec(
    game: str,
    opponent: Player | None = None,
    *,
    seat: int | None = None,
    seats: int | None = None,
    render_mode: RenderMode | None = None,
    on_error: OnError = "raise",
) -> "Aec":
    """One game, as a `pettingzoo.AECEnv`. It needs PettingZoo.

    The agents are `player_0`, `player_1` and so on, in the order of their seats. Against an
    opponent, they are the seats of the learner's side. The arguments are those of `make`.
    """
    from parlour._aec import Aec

    return Aec(
        game=game,
        opponent=opponent,
        seat=seat,
        seats=seats,
        render_mode=render_mode,
        on_error=on_error,
    )
