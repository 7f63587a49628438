import numpy as np
import pyspiel
import pytest
from conftest import random_legal

import parlour

SMALL = "connectx:columns=5,rows=4"
SIZES = [(4, 4, 4), (5, 4, 3), (8, 7, 4), (9, 6, 5), (16, 7, 4), (12, 9, 6), (3, 20, 2), (7, 6, 9)]


@pytest.mark.parametrize(("columns", "rows", "inarow"), SIZES)
def test_the_rules_agree_with_openspiels_move_for_move(columns, rows, inarow):
    game = pyspiel.load_game("connect_four", {"columns": columns, "rows": rows, "x_in_row": inarow})
    ours = parlour.make(f"connectx:columns={columns},rows={rows},inarow={inarow}")
    dice = np.random.default_rng(1)
    for _ in range(40):
        theirs, (observation, info) = game.new_initial_state(), ours.reset()
        while not theirs.is_terminal():
            mover = theirs.current_player()
            cells = np.array([list(row) for row in str(theirs).split()])
            planes = np.dstack([cells == "xo"[mover], cells == "ox"[mover]])
            assert np.array_equal(observation, planes)
            assert list(np.flatnonzero(info["action_mask"])) == theirs.legal_actions()
            action = random_legal(dice, info["action_mask"])
            theirs.apply_action(int(action))
            observation, reward, is_over, _, info = ours.step(action)
            assert (reward, is_over) == (theirs.returns()[mover], theirs.is_terminal())


def test_moves_boards_and_observations_are_solved_alike():
    env = parlour.make(SMALL)
    env.reset()
    observation = [env.step(action)[0] for action in (1, 1, 2, 2)][-1]
    board = observation[..., 0] + 2 * observation[..., 1]
    forms = ["2233", board, board.ravel(), observation]
    scores = [parlour.solve(it, all_moves=True, game=SMALL).tolist() for it in forms]
    # The fourth column leaves two ways to win with the seventh disc of twenty.
    assert scores == [scores[0]] * 4
    assert (len(scores[0]), scores[0][3]) == (5, 7)
    assert parlour.solve("4453") == -2
    with pytest.raises(ValueError, match=r"ends in \(4, 5\)"):
        parlour.solve(np.zeros((6, 7)), game=SMALL)
    with pytest.raises(ValueError, match="needs perfect play"):
        parlour.solve("", game="racko")


def test_every_kind_of_python_player_is_shown_the_board_and_is_graded_alike():
    def function(turn):
        assert (turn.rules["columns"], len(turn.view["board"])) == (5, 4)
        return turn.legal[0]

    def agent(observation, configuration):
        assert (configuration.columns, configuration.rows, len(observation.board)) == (5, 4, 20)
        return observation.board.index(0)

    def policy(observations, masks):
        assert observations.shape[1:] == (4, 5, 2)
        return masks.argmax(axis=1)

    players = [function, parlour.Kaggle(agent), parlour.Policy(policy)]
    blunders = {parlour.grade(it, 60, game=SMALL, seed=1).blunders for it in players}
    assert len(blunders) == 1
    assert blunders.pop() > 0


def test_a_wide_board_is_drawn_with_its_columns_in_line():
    env = parlour.make("connectx:columns=11,rows=1", render_mode="ansi")
    env.reset()
    env.step(10)
    assert env.render() == " 0  1  2  3  4  5  6  7  8  9 10\n" + " . " * 10 + " W\n"
