"""The recipe for the reserve network of Othello's large boards."""

from dataclasses import replace

import numpy as np
import pytest

from challenge._core.network.weights import Architecture, pack, unpack
from challenge.training.othello import control
from challenge.training.othello.control import OthelloControlRecipe
from challenge.training.othello.margins import shipped_tables
from challenge.training.othello.styles import Style
from tests.othello.positions import TABLES
from tests.training.recipes.support import (
    fitted,
    load_kernel,
    losses,
    model_of,
    same_samples,
    shipped,
    tensors,
)

pytest.importorskip("torch")

SHIPPED = shipped("othello", "frontier")
PAYLOAD = unpack(SHIPPED).payload
RECIPE = OthelloControlRecipe(sizes=[10], positions=600, steps=40, batch=32, rate=0.01)


@pytest.fixture(autouse=True)
def probe():
    return load_kernel("othello/large_games", "frontier_probe.pyx")


@pytest.mark.parametrize("size", [10, 16, 28])
def test_the_model_of_the_shipped_file_is_the_engines_evaluation(probe, size):
    recipe = replace(RECIPE, sizes=[size], positions=1)
    samples = recipe.play(SHIPPED, 1, size)
    found = np.array([probe.evaluation(PAYLOAD, board)[2] for board in samples["now"]])
    reserves = model_of(recipe, SHIPPED)(tensors(recipe, samples)).detach().numpy()
    # The engine rounds a stage's weights down to 1/256.
    assert reserves[: len(found)] == pytest.approx(found, rel=0.05, abs=0.5)
    assert np.ptp(found) > size / 2


def test_the_shipped_file_quantises_back_to_itself():
    assert RECIPE.quantise(model_of(RECIPE, SHIPPED)) == SHIPPED


def test_the_first_layers_gradient_is_its_slope(probe):
    rng, boards = np.random.default_rng(0), replace(RECIPE, positions=1).play(SHIPPED, 1, 0)["now"]
    cells, count = probe.observe_cells(boards)[0], len(boards)
    rows, step = rng.normal(0.2, 0.6, (2, 916, 16))
    upstream = rng.uniform(size=(count, 4, 2, 16))
    less, more = (probe.pool(rows + share * step, cells, count) for share in (-1e-3, 1e-3))
    assert np.sum(probe.pool(rows, cells, count, upstream) * step) == pytest.approx(
        np.sum((more - less) * upstream) / 2e-3, rel=0.01
    )


def test_the_label_is_the_discounted_lead_in_moves_and_then_in_corners(probe, monkeypatch):
    ratios, boards = np.random.default_rng(0).normal(size=90), np.zeros((90, 10, 2), np.uint64)
    boards[:, 4, 0] = range(90)  # each position holds its ply
    boards[-1, 0], boards[-1, 9] = (1 | 1 << 9, 2), (1, 1 << 9)  # three corners to one

    def play_game(payload, size, styles, first, stride, seed):
        return boards[first::stride], 0, ratios, None

    monkeypatch.setattr(probe, "play_game", play_game)
    samples = replace(RECIPE, positions=1).play(SHIPPED, 1, 0)
    rewards = np.append(0.05 * ratios, 2 * 0.5)
    to_come = np.array([rewards[ply:] @ 0.95 ** np.arange(91 - ply) for ply in range(90)])
    found = samples["reward"] + samples["discount"] * to_come[samples["later"][:, 4, 0]]
    assert found == pytest.approx(to_come[samples["now"][:, 4, 0]], abs=1e-5)


def test_a_handicap_gives_a_squeeze(probe):
    _, _, ratios, _ = probe.play_game(PAYLOAD, 16, [Style(), Style(handicap=90)], 90, 5, 0)
    assert ratios[70:90].mean() > 1.5


def test_a_short_fit_lowers_the_loss_on_other_games(monkeypatch):
    # A model is no judge of itself, so the targets of these are the games' ends.
    monkeypatch.setattr(control, "_LAMBDA", 1 - 1e-9)
    after = model_of(RECIPE, fitted(RECIPE, RECIPE.play(SHIPPED, 1, 2)))
    held_out = replace(RECIPE, positions=300).play(SHIPPED, 1, 1)
    before, after = (losses(RECIPE, model, held_out) for model in (model_of(RECIPE), after))
    assert after["moves"] < 0.9 * before["moves"]


def test_a_start_from_tables_alone_keeps_them_and_gets_a_new_network():
    tables = unpack(TABLES.read_bytes()).payload
    start = pack("othello", Architecture.OTHELLO_FRONTIER, tables[::-1])
    new, started = (unpack(RECIPE.quantise(model_of(RECIPE, x))).payload for x in (None, start))
    assert started == tables[::-1] + new[len(tables) :]


def test_the_gate_goes_by_the_margin():
    score = replace(RECIPE, nodes=300).gate().score
    untrained = pack("othello", Architecture.OTHELLO_FRONTIER, bytes(len(shipped_tables())))
    good, bad = (sum(score(each, seed) for seed in range(6)) / 6 for each in (SHIPPED, untrained))
    assert bad < 0 < good


def test_a_seed_fixes_the_games():
    recipe = replace(RECIPE, positions=1)
    assert same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 1))
    assert not same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 2))


@pytest.mark.parametrize("setting", [{"early": -1}, {"corner": 101}, {"greed": 1.5}])
def test_a_plan_out_of_range_is_refused(setting):
    with pytest.raises(ValueError, match="must be from 0 to"):
        OthelloControlRecipe(**setting)
