"""The recipe that fits the tables of Othello's large boards to each cell's final owner."""

from dataclasses import replace

import numpy as np
import pytest

from challenge._core.network.weights import unpack
from challenge.training.othello.codes import decode
from challenge.training.othello.ownership import OthelloOwnershipRecipe
from tests.training.recipes.support import (
    fitted,
    load_kernel,
    losses,
    model_of,
    same_samples,
    shipped,
    tensors,
)

torch = pytest.importorskip("torch")

SHIPPED = shipped("othello", "frontier")
RECIPE = OthelloOwnershipRecipe(sizes=[14], positions=40, steps=60, batch=8)


@pytest.fixture(autouse=True)
def probe():
    return load_kernel("othello/large_games", "frontier_probe.pyx")


def test_the_owners_add_up_to_what_the_tables_count(probe):
    samples, model = RECIPE.play(SHIPPED, 1, 0), model_of(RECIPE)
    batch, band = tensors(RECIPE, samples), probe.BAND_OF[14]
    used = torch.zeros_like(model.votes[band])
    used[batch["votes"][:, 1], batch["votes"][:, 2]] = 1
    model.votes.data[band] = used * torch.randn_like(used)
    amounts, _ = probe.observe(samples["now"], np.zeros(len(samples["now"])))
    weights = model.votes[band].sum(1).detach().numpy()
    weights[probe.DISC] = 0.8
    assert model(batch).sum((1, 2)).tolist() == pytest.approx(amounts @ weights, abs=0.01)


def test_a_vote_falls_on_a_cell_of_its_role():
    batch = tensors(RECIPE, RECIPE.play(SHIPPED, 1, 0))
    cells, weights, roles, signs = batch["votes"].T
    own, other, empty = 1, -1, 0
    wanted = torch.tensor([own] * 3 + [other] * 2 + [own] + [empty] * 4)[roles]
    wanted[weights % 5 == 4] = other  # a second run's further discs
    assert torch.equal(batch["now"].flatten()[cells] * signs, wanted.float())
    assert len(roles.unique()) == 10


def test_a_short_fit_foretells_other_games_better():
    model, batch = (
        model_of(RECIPE),
        tensors(RECIPE, replace(RECIPE, positions=200).play(SHIPPED, 1, 1)),
    )
    held_out, optimiser = RECIPE.play(SHIPPED, 1, 2), RECIPE.optimiser(model)
    before = losses(RECIPE, model, held_out)["owners"]
    for _ in range(10):
        optimiser.zero_grad()
        model.loss(batch)["owners"].backward()
        optimiser.step()
    assert losses(RECIPE, model, held_out)["owners"] < 0.95 * before


def test_only_a_share_of_its_own_band_changes(probe):
    samples, start = RECIPE.play(SHIPPED, 1, 0), unpack(SHIPPED).payload
    half, whole = (unpack(fitted(replace(RECIPE, share=x), samples)).payload for x in (0.5, 1.0))
    old, blend, new = (decode(payload)[0] for payload in (start, half, whole))
    assert (old != blend).any((1, 2)).tolist() == [False, True, False, False, False]
    assert blend == pytest.approx((old + new) / 2, rel=0.1, abs=0.1)
    assert half[np.prod(probe.SHAPE) :] == start[np.prod(probe.SHAPE) :]


def test_a_new_model_plays_as_the_shipped_file():
    assert RECIPE.quantise(model_of(RECIPE)) == SHIPPED


def test_a_seed_fixes_the_games():
    assert same_samples(RECIPE.play(SHIPPED, 1, 1), RECIPE.play(SHIPPED, 1, 1))
    assert not same_samples(RECIPE.play(SHIPPED, 1, 1), RECIPE.play(SHIPPED, 1, 2))


@pytest.mark.parametrize("share", [0, 1.5])
def test_a_share_out_of_range_is_refused(share):
    with pytest.raises(ValueError, match="share must be"):
        OthelloOwnershipRecipe(share=share)
