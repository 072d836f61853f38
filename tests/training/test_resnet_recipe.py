"""The residual network's recipe: its samples, its loss, and starting from a file."""

import pickle
import subprocess
import sys

import numpy as np
import pytest

from challenge._core.binding.board import search
from challenge._core.network.weights import Architecture, pack
from challenge._core.types import PASS
from challenge.training import ResnetRecipe, train
from tests.support import ROOT

SIZES = {"othello": 8, "hex": 8, "go": 5, "connect4": (5, 4)}


def recipe_for(name, **settings):
    small = {"channels": 16, "blocks": 1, "positions": 20, "nodes": 6, "teacher_nodes": 6}
    return ResnetRecipe(game=name, sizes=[SIZES[name]], **small | settings)


def random_model(torch, recipe, seed=0):
    torch.manual_seed(seed)
    model = recipe.model()
    for parameter in model.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    return model


def test_the_samples_are_those_of_a_game(game):
    recipe = recipe_for(game.name, positions=1, teacher=1, opening_plies=1, sampled_plies=0)
    for seed in range(4):
        samples = recipe.play(b"", 1, seed)
        board = game.new_board(SIZES[game.name])
        if not np.array_equal(board.observation(), samples["planes"][0]):
            board = next(each for each in children(board) if shows(each, samples["planes"][0]))
        movers = []
        for ply, policy in enumerate(samples["policy"]):
            assert np.array_equal(policy >= 0, board.mask())
            assert policy.clip(0).sum(dtype=float) == pytest.approx(1, abs=0.01)
            movers.append(board.turn)
            later = samples["planes"][ply + 1 : ply + 2]
            ends = [each for each in children(board) if shows(each, *later)]
            if len(later):
                board = ends[0]
        if game.territory and len(movers) == 2 * SIZES["go"] ** 2:  # the game was cut off
            ends = [*map(passed_out, children(board))]
        results = [[{None: 0, side: 1}.get(end.winner(), -1) for side in movers] for end in ends]
        assert samples["value"].tolist() in results


def children(board):
    for move in board.legal_moves():
        child = board.copy()
        child.push(move)
        yield child


def passed_out(board):
    while not board.is_over():
        board.push(PASS)
    return board


def shows(board, planes=None):
    """Without planes: whether the game is over."""
    if planes is None:
        return board.is_over()
    return not board.is_over() and np.array_equal(board.observation(), planes)


def test_self_play_is_seeded_and_explores(game, torch):
    recipe = recipe_for(game.name)
    weights = recipe.quantise(random_model(torch, recipe))
    first, again, other = (recipe.play(weights, 1, seed) for seed in (1, 1, 2))
    assert pickle.dumps(first) == pickle.dumps(again) != pickle.dumps(other)
    assert ((first["policy"] > 0).sum(1) > 1).any()


def test_the_loss_is_least_for_the_move_that_the_engine_likes(game, torch):
    """So both take the same logit for an action. A sharp policy outweighs the engine's jitter."""
    recipe, rng = recipe_for(game.name), np.random.default_rng(0)
    model = random_model(torch, recipe)
    model.policy.weight.data *= 10
    weights, board = recipe.quantise(model), game.new_board(SIZES[game.name])
    for _ in range(5):
        losses = {}
        for move in board.legal_moves():
            policy = board.mask() - 1.0
            policy[board.to_action(move)] = 1
            rows = {"planes": board.observation(), "policy": policy, "value": 0}
            batch = {name: torch.tensor(np.array([row])) for name, row in rows.items()}
            losses[move] = recipe.loss(model, batch)["policy"].item()
        assert np.exp(-np.array(list(losses.values()))).sum() == pytest.approx(1, abs=1e-4)
        assert losses[search(board, nodes=1, weights=weights).move] < min(losses.values()) + 0.15
        board.push(board.legal_moves()[rng.integers(len(losses) - 1)])


def test_a_symmetry_turns_the_planes_and_the_policy_alike(game):
    recipe, board = recipe_for(game.name), game.new_board(SIZES[game.name])
    for index in 1, 2, 0:
        board.push(board.legal_moves()[index])
    own = board.observation()[0]
    policy = own.sum(0) if game.name == "connect4" else np.append(own, 0)
    rows = {"planes": board.observation(), "policy": policy, "value": 1}
    batch = {name: np.array([row] * 99) for name, row in rows.items()}
    batch = recipe.prepare(batch, np.random.default_rng(0))
    assert len({planes.tobytes() for planes in batch["planes"]}) == len(game.symmetries)
    own = batch["planes"][:, 0]
    expected = own.sum(1) if game.name == "connect4" else own.reshape(99, -1)
    assert np.array_equal(batch["policy"][:, : expected.shape[1]], expected)


def test_a_model_comes_back_from_its_file(game, torch):
    recipe = recipe_for(game.name, channels=32, blocks=2)
    original, model = random_model(torch, recipe), random_model(torch, recipe, seed=1)
    assert recipe.restore(model, recipe.quantise(original))
    planes = torch.randint(2, (9, original.planes, 6, 6)).float()
    for found, expected in zip(model(planes), original(planes), strict=True):
        assert (found - expected).norm() < 0.1 * expected.norm()  # It may be rounded anew.
    assert not recipe.restore(recipe_for(game.name).model(), recipe.quantise(original))
    assert not recipe.restore(model, pack(game.name, Architecture.HEX_CANDIDATES, b""))


@pytest.mark.usefixtures("undrawn")
def test_it_learns_from_another_architecture_on_several_sizes(tmp_path):
    start, said = ROOT / "challenge" / "hex" / "_eval" / "network.weights", []
    small = {"tasks": 6, "positions": 1, "nodes": 4, "steps": 6, "batch": 4, "gate_pairs": 2}
    recipe = ResnetRecipe(game="hex", sizes=[8, 9], channels=16, baseline_pairs=0, **small)
    folder = tmp_path / "a b,c=d"
    last = train(recipe, folder, generations=1, start=start, notify=said.append)[-1]
    assert (last.gate_pairs, last.promoted, set(last.loss)) == (2, False, {"policy", "value"})
    assert (folder / "best.weights").read_bytes() == start.read_bytes()
    assert "a new one learns from its games" in said[0]


def test_a_worker_needs_no_pytorch():
    script = (
        "import pickle, sys; pickle.load(sys.stdin.buffer).play(b'', 1, 0); "
        "assert not {'torch', 'matplotlib'} & set(sys.modules)"
    )
    recipe = pickle.dumps(recipe_for("connect4", teacher=1))
    subprocess.run([sys.executable, "-c", script], input=recipe, cwd=ROOT, check=True)
