"""The recipe for Othello's frontier weights and their mobility bonus."""

from dataclasses import replace

import numpy as np
import pytest

from challenge._core.network.weights import unpack
from challenge.training.othello import bonus, frontier
from challenge.training.othello.codes import decode
from challenge.training.othello.frontier import OthelloFrontierRecipe
from challenge.training.othello.margins import Player, final_margin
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
RECIPE = OthelloFrontierRecipe(sizes=[10], positions=3000, trials=0, steps=100, batch=32, rate=0.01)


@pytest.fixture(autouse=True)
def probe():
    return load_kernel("othello/large_games", "frontier_probe.pyx")


@pytest.mark.parametrize("size", [10, 14, 20, 30, 46])
def test_the_model_of_the_shipped_file_is_the_engines_evaluation(probe, size):
    recipe = replace(RECIPE, sizes=[size], positions=1, edges=1)
    samples = {name: rows[::5] for name, rows in recipe.play(SHIPPED, 1, size).items()}
    model, batch = model_of(recipe, SHIPPED), tensors(recipe, samples)
    batch["amounts"][:, -1] = 0  # the engine has no use for the tempo
    boards = samples["boards"].reshape(-1, size, 2)
    alone, with_bonus = (
        PAYLOAD[:length].ljust(len(PAYLOAD), b"\0")
        for length in (np.prod(probe.SHAPE), probe.TABLES_BYTES)
    )
    values = [probe.evaluation(alone, board)[0] for board in boards]
    # The engine rounds each weight to 1/256 of a disc.
    assert (
        abs(model(batch).detach().numpy() - values) <= batch["amounts"].abs().sum(1).numpy() / 256
    ).all()
    assert np.ptp(values) > size / 2
    # In the opening the bonus counts in full.
    own = batch["phases"][0] @ model.bonus[probe.BAND_OF[size]]
    start, half = np.zeros((size, 2), np.uint64), size // 2
    start[half - 1 : half + 1] = np.array([[2, 1], [1, 2]]) << (half - 1)
    added = probe.evaluation(with_bonus, start)[1] - probe.evaluation(alone, start)[1]
    assert own.tolist() == pytest.approx(added, abs=1 / 256)


def test_the_shipped_file_quantises_back_to_itself():
    assert RECIPE.quantise(model_of(RECIPE, SHIPPED)) == SHIPPED


def test_a_short_fit_lowers_the_loss_on_other_games(monkeypatch):
    after = model_of(RECIPE, fitted(RECIPE, RECIPE.play(SHIPPED, 1, 2)))
    # A model is no judge of itself, so the targets of these are the games' ends.
    monkeypatch.setattr(frontier, "_LAMBDA", 1 - 1e-9)
    held_out = replace(RECIPE, positions=1500).play(SHIPPED, 1, 1)
    before = losses(RECIPE, model_of(RECIPE), held_out)
    after = losses(RECIPE, after, held_out)
    assert after["value"] < 0.95 * before["value"]
    assert after["bonus"] < 0.1 * before["bonus"]


def test_a_fit_changes_only_the_bands_of_its_sizes():
    recipe = replace(RECIPE, sizes=[14], positions=1, steps=3, trials=1, nodes=30, decay=0.1)
    after = unpack(fitted(recipe, recipe.play(SHIPPED, 1, 0), SHIPPED)).payload
    for old, new in zip(decode(PAYLOAD), decode(after), strict=True):
        assert (old != new).any(axis=(1, 2)).tolist() == [False, True, False, False, False]
    assert after[-15_000:] == PAYLOAD[-15_000:]  # the reserve network


def test_the_bonus_moves_towards_larger_margins(monkeypatch):
    def lead(own, rival, *_):
        """Here a premium on moves wins."""
        mine, theirs = (decode(unpack(x.weights).payload)[1][0, :, 1].sum() for x in (own, rival))
        return (mine - theirs) / 20

    monkeypatch.setattr(bonus, "final_margin", lead)
    step = bonus.evolve(PAYLOAD, 10, 40, 1, np.random.default_rng(0)) - decode(PAYLOAD)[1][0]
    assert step[:, 1].sum() > 2 * abs(step[:, [0, 2]].sum(0)).max()


@pytest.mark.parametrize("seed", [0, 1])
def test_the_margin_is_that_of_the_first_weights_in_either_colour(seed):
    untrained = RECIPE.quantise(model_of(RECIPE))
    assert final_margin(Player(SHIPPED, 100), Player(untrained, 100), 12, seed) > 0.1


def test_a_seed_fixes_the_games():
    recipe = replace(RECIPE, positions=1, trials=2, nodes=20)
    assert same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 1))
    assert not same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 2))


@pytest.mark.parametrize("sizes", [[], [8], [11], [66]])
def test_sizes_of_other_weights_are_refused(sizes):
    with pytest.raises(ValueError, match="even, from 10 to 64"):
        OthelloFrontierRecipe(sizes=sizes)
