import functools

import numpy as np
import pandas as pd
import pytest
from conftest import random_legal

import parlour

LINES = [
    [(row + step * down) * 7 + column + step * across for step in range(4)]
    for down, across in [(0, 1), (1, 0), (1, 1), (1, -1)]
    for row in range(6 - 3 * down)
    for column in range(7)
    if 0 <= column + 3 * across < 7
]


@functools.cache
def minimax(board):
    """The score of each column, by the plainest search."""
    discs, scores = 42 - board.count(0), [-99] * 7
    for column in (it for it in range(7) if board[it] == 0):
        cell = max(it for it in range(column, 42, 7) if board[it] == 0)
        after = (*board[:cell], discs % 2 + 1, *board[cell + 1 :])
        if any(all(after[it] == after[cell] for it in line) for line in LINES if cell in line):
            scores[column] = (43 - discs) // 2
        else:
            scores[column] = 0 if discs == 41 else -max(minimax(after))
    return scores


def endgames(count):
    env, dice = parlour.make("connect4"), np.random.default_rng(1)
    while count:
        (observation, info), moves, is_over = env.reset(), "", False
        length = 33 + count % 2
        while not is_over and len(moves) < length:
            action = random_legal(dice, info["action_mask"])
            observation, _, is_over, _, info = env.step(action)
            moves += str(action + 1)
        if not is_over:
            count -= 1
            yield moves, observation, observation @ [info["seat"], 3 - info["seat"]]


def test_every_form_of_a_position_gets_the_scores_of_minimax():
    moves, observations, boards = zip(*endgames(30), strict=True)
    expected = np.array([minimax(tuple(board.ravel().tolist())) for board in boards])
    flat = np.reshape(boards, (30, 42))
    for positions in [
        moves,
        np.array(moves),
        pd.Series(moves, index=range(30, 0, -1)),
        np.array(observations, np.float32),
        np.asfortranarray(boards),
        flat.tolist(),
        pd.DataFrame(flat),
    ]:
        assert np.array_equal(parlour.solve(positions, all_moves=True), expected)
        assert np.array_equal(parlour.solve(positions), expected.max(axis=1))
    for position in moves[0], observations[0], boards[0].tolist(), flat[0]:
        assert np.array_equal(parlour.solve(position, all_moves=True), expected[0])
        assert parlour.solve(position).shape == ()
    assert parlour.solve(np.reshape(boards, (5, 6, 6, 7))).shape == (5, 6)


def test_the_ends_of_the_game():
    assert parlour.solve("") == 1
    assert parlour.solve("1212121") == -18
    assert parlour.solve("1212121", all_moves=True).tolist() == [-99] * 7
    assert parlour.solve([], all_moves=True).shape == (0, 7)


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        (["44", "48"], r"positions\[1\]: .*8"),
        ("1111111", "full"),
        (["44", 44], r"positions\[1\] must be a string"),
        ([4453], "strings of moves"),
        (None, "array of numbers"),
        (np.zeros((7, 6)), r"not \(7, 6\)"),
        (np.full((6, 7), -1), "1 or 2 for a seat's disc, not -1"),
        (np.full((6, 7), 257), "not 257"),
        (np.eye(6, 7), "column"),
        (np.ones((6, 7, 2)), "both planes"),
        (np.eye(1, 84, 70).reshape(6, 7, 2), "plane 0 must be the mover's"),
    ],
)
def test_a_wrong_position_is_named(positions, message):
    with pytest.raises(ValueError, match=message):
        parlour.solve(positions)


def test_a_dash_is_the_empty_board_as_in_the_csv_files():
    assert parlour.solve(["-", ""]).tolist() == [1, 1]
