"""The fit finds a known curve again, and the shipped values foretell the results of new games."""

import numpy as np
import pytest

from bench.analysis.calibrate import fit
from challenge import MEGABYTE
from challenge._games import GAMES
from tests.support import random_position


def test_the_fit_recovers_planted_weights():
    rng, weights = np.random.default_rng(0), (-2, 1, -0.3, 0.2)
    features = rng.uniform((1, 0, 3, 4), (1, 1, 6, 9), (4000, 4))
    leads = rng.normal(0, 5, len(features))
    values = np.tanh(leads * np.exp(features @ weights))
    results = np.sign(values - rng.uniform(-1, 1, len(values)))
    games = np.column_stack([results, leads, features])[:, None]
    assert fit(list(games))[1:] == pytest.approx(weights[1:], abs=0.2)


@pytest.mark.parametrize(("name", "games"), [("othello", 60), ("connect4", 300)])
def test_a_side_that_leads_by_a_half_scores_about_three_quarters(name, games):
    game, points = GAMES[name], []
    for seed in range(5000, 5000 + games):
        storage = bytearray(MEGABYTE)
        board, leaders = random_position(game.new_board(), 4, seed), []
        while not board.is_over():
            [line] = game.analyse(board, nodes=1000, storage=storage).lines
            if 0.3 < abs(line.value) < 0.7:
                leaders.append(board.turn if line.value > 0 else board.turn.opponent)
            board.push(line.move)
        points += [0.5 if board.winner() is None else board.winner() == each for each in leaders]
    assert np.mean(points) == pytest.approx(0.75, abs=0.12)
