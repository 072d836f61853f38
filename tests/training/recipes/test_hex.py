"""The recipes for Hex's two networks."""

from dataclasses import replace

import numpy as np
import pytest

from challenge._core.network.weights import Architecture, pack, unpack
from challenge.hex import Board
from challenge.training.hex.cascade import HexCascadeRecipe
from challenge.training.hex.recipe import HexCandidatesRecipe
from tests.support import random_position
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

BOTH = shipped("hex", "network")
SHIPPED = pack("hex", Architecture.HEX_CANDIDATES, unpack(BOTH).payload[:133_378])
CASCADE = HexCascadeRecipe(sizes=[8], games=6, simulations=60, blocks=1, steps=20, batch=16)
RECIPE = HexCandidatesRecipe(sizes=[8], games=6, simulations=40, steps=24, batch=16, rate=0.005)


@pytest.fixture(autouse=True)
def probe():
    return load_kernel("hex/features", "hex_probe.pyx")


def order_of(board):
    order = np.zeros((board.size, board.size), np.uint16)
    for number, move in enumerate(board.moves, 1):
        order[move] = number
    return order


@pytest.mark.parametrize(("size", "plies"), [(8, 0), (9, 1), (11, 14), (11, 31), (27, 100)])
def test_the_model_of_the_shipped_file_is_the_engines_evaluation(probe, size, plies):
    board = random_position(Board(size), plies, seed=size)
    value, priors = probe.evaluation(unpack(SHIPPED).payload, size, board.moves, 5)
    found, logit = probe.observe([order_of(board)], [True], 5)
    batch = {
        "inputs": torch.tensor(found["inputs"].astype(int)),
        "present": torch.tensor(found["present"].astype(bool)),
        "criticality": torch.tensor(found["criticality"].astype(np.float32)),
        "logit": torch.tensor(logit),
    }
    log_priors, logit = model_of(RECIPE, SHIPPED)(batch)
    own = dict(zip(found["action"][0].tolist(), log_priors[0].exp().tolist(), strict=True))
    assert own == pytest.approx(priors, abs=0.005)
    assert torch.tanh(logit / 2).item() == pytest.approx(value, abs=0.01)


def test_the_shipped_file_quantises_back_to_itself():
    assert RECIPE.quantise(model_of(RECIPE, SHIPPED)) == SHIPPED


def test_visits_turn_with_the_board():
    """In each sample the search's favourite is a move that the network likes, unless they part."""
    batch = tensors(RECIPE, RECIPE.play(SHIPPED, 1, 0))
    log_priors, _ = model_of(RECIPE, SHIPPED)(batch)
    searched = batch["visits"].any(1)
    favourites = log_priors.gather(1, batch["visits"].argmax(1, keepdim=True))[searched]
    assert searched.float().mean() > 0.8
    assert favourites.exp().quantile(0.25) > 0.1


def test_a_short_fit_lowers_both_losses_on_other_games():
    held_out = RECIPE.play(SHIPPED, 1, 1)
    after = model_of(RECIPE, fitted(RECIPE, replace(RECIPE, games=20).play(SHIPPED, 1, 2)))
    before, after = losses(RECIPE, model_of(RECIPE), held_out), losses(RECIPE, after, held_out)
    assert after["policy"] < 0.85 * before["policy"]
    assert after["value"] < before["value"]


def test_a_seed_fixes_the_games():
    recipe = replace(RECIPE, games=1)
    assert same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 1))
    assert not same_samples(recipe.play(SHIPPED, 1, 1), recipe.play(SHIPPED, 1, 2))


@pytest.mark.parametrize("sizes", [[], [7], [65], [(9, 11)]])
def test_sizes_that_the_arena_lacks_are_refused(sizes):
    with pytest.raises(ValueError, match="from 8 to 64"):
        HexCandidatesRecipe(sizes=sizes)


def noisy_cascade():
    model = model_of(CASCADE)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.05 * torch.randn_like(parameter)
    return model


@pytest.mark.parametrize(("size", "plies"), [(8, 0), (9, 1), (11, 14), (11, 31), (32, 101)])
def test_the_cascades_model_is_the_engines_evaluation(probe, size, plies):
    board, model = random_position(Board(size), plies, seed=size), noisy_cascade()
    value, priors = probe.evaluation(model.payload(), size, board.moves, 5, refine=True)
    stored = {"order": order_of(board)[None].astype(int), "has_history": [True], "seed": [5]}
    log_priors, logit, _ = model(model.observe({k: torch.tensor(v) for k, v in stored.items()}))
    own = log_priors.exp().view(size, size)
    own = (own.T if board.turn else own).flatten()
    assert {action: own[action].item() for action in priors} == pytest.approx(priors, abs=0.01)
    assert own.argmax().item() in priors
    assert torch.tanh(logit / 2).item() == pytest.approx(value, abs=0.015)


def test_a_new_cascade_starts_from_the_candidates_and_sees_the_visits_as_the_mover_does():
    model = model_of(CASCADE)
    batch = model.observe(tensors(CASCADE, CASCADE.play(SHIPPED, 1, 0)))
    log_priors, logit, _ = model(batch)
    favourites = log_priors.gather(1, batch["visits"].argmax(1, keepdim=True))
    assert favourites[batch["visits"].any(1)].exp().quantile(0.25) > 0.1
    assert torch.allclose(logit, batch["logit"] * np.log(2))


def test_a_short_fit_of_the_cascade_lowers_its_losses():
    recipe = replace(CASCADE, steps=40, rate=0.004)
    samples = recipe.play(SHIPPED, 1, 2)
    after = model_of(recipe, fitted(recipe, samples))
    before, after = losses(recipe, model_of(recipe), samples), losses(recipe, after, samples)
    assert after["policy"] < before["policy"]
    assert after["value"] < before["value"]


def test_each_recipe_takes_the_candidates_from_the_others_file():
    other = pack("hex", Architecture.HEX_CANDIDATES, unpack(SHIPPED).payload[::-1])
    model = model_of(CASCADE)
    assert not CASCADE.restore(model, other)
    assert RECIPE.quantise(model_of(RECIPE, CASCADE.quantise(model))) == other


def test_muon_goes_on_from_a_checkpoint(tmp_path):
    from challenge.training._fit import Learner
    from challenge.training._replay import Window

    recipe, path = replace(CASCADE, steps=3), tmp_path / "checkpoint.npz"
    window = Window([recipe.play(SHIPPED, 1, 0)], [0])
    first, second = Learner(recipe, 0), Learner(recipe, 0)
    first.fit(1, window, path, lambda *_: None)
    second.load(path)
    for learner in first, second:
        learner.fit(2, window, path, lambda *_: None)
    assert first.quantise() == second.quantise() != Learner(recipe, 0).quantise()
