"""Go's inputs against the plain rules, its model against the engine, and its recipe."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from challenge import PASS, go
from challenge._core.binding.board import search
from challenge._core.network.weights import Architecture, pack, unpack
from challenge.training import GoOwnershipRecipe
from challenge.training.go.self_play import marks_of
from tests.go.positions import drawn, played, stone_move
from tests.reference import go as reference
from tests.training.recipes.support import fitted, load_kernel, losses, model_of, shipped

SHIPPED = shipped("go", "network")
SMALL = GoOwnershipRecipe(sizes=[5], channels=16, blocks=1, simulations=8, batch=32, steps=40)
NAKADE = "2222", "1113", "12223", "11114", "112224"
# Places in struct Planes.
STONE, FEW_LIBERTIES, LIBERTIES, LADDERED, STARTS_LADDER = 0, 2, 8, 12, 14
CAPTURED, EYE, CANDIDATE, LACKS_EYES, AT_STAKE = 19, 21, 30, 31, 37


@pytest.fixture(scope="module", autouse=True)
def features():
    return load_kernel("go/features")


def random_board(size, seed):
    board, rng = go.Board(size), random.Random(seed)
    for _ in range(rng.randrange(2 * size * size)):
        if (move := stone_move(board, rng)) != PASS:
            board.push(move)
    return board


def liberties_of(plain, stone):
    chain = plain.region(plain.stones, stone)[0]
    return len({near for each in chain for near in plain.neighbours(each)} - set(plain.stones))


def is_nakade(chain):
    """By the sorted counts of each stone's neighbours: the shapes that the books list."""
    joins = sorted(sum(math.dist(one, other) == 1 for other in chain) for one in chain)
    return len(chain) <= 3 or "".join(map(str, joins)) in NAKADE


@pytest.mark.parametrize("seed", range(30))
def test_the_planes_follow_the_plain_rules(features, seed):
    board = random_board([2, 3, 5, 9, 19][seed % 5], seed)
    stones = {point: int(side) for side in (go.BLACK, go.WHITE) for point in board.cells(side)}
    plain = reference.Board(board.size, stones, int(board.turn))
    [planes] = features.observe(marks_of(board)[None])
    for stone, side in stones.items():
        index, liberties = side ^ board.turn, liberties_of(plain, stone)
        assert np.flatnonzero(planes[stone][: FEW_LIBERTIES + 6]).tolist() == (
            [STONE + index] + [FEW_LIBERTIES + 3 * index + liberties - 1] * (liberties <= 3)
        )
        assert planes[stone][LIBERTIES + index] == 10 * min(liberties, 12)
        assert not planes[stone][CANDIDATE]
    for point in plain.empty_cells():
        after, is_eye = plain.after(point), plain.is_eye(point)
        rescues = is_eye and any(liberties_of(plain, near) == 1 for near in plain.neighbours(point))
        assert bool(planes[point][EYE]) == is_eye
        assert bool(planes[point][CAPTURED]) == (after is not None and len(after) <= len(stones))
        is_wanted = after is not None and point != board.ko
        if is_wanted:
            moved = reference.Board(board.size, after, int(board.turn))
            if liberties_of(moved, point) > 1:
                is_wanted = rescues or not is_eye
            elif len(after) > len(stones):
                is_wanted = is_nakade(moved.region(after, point)[0])
        assert bool(planes[point][CANDIDATE]) == is_wanted


@pytest.mark.parametrize(("breakers", "works"), [([], True), ([(15, 14), (15, 13)], False)])
def test_a_ladder_is_read_across_the_board(features, breakers, works):
    black, white = [(3, 2), (2, 2), *breakers], [(1, 2), (2, 1), (2, 3), (3, 1), (4, 1)]
    board = go.Board.from_cells(19, black, white, go.WHITE)
    [planes] = features.observe(marks_of(board)[None])
    assert bool(planes[3, 3, STARTS_LADDER]) == bool(planes[2, 2, LADDERED + 1]) == works
    [planes] = features.observe(marks_of(played(board, "D16"))[None])
    assert bool(planes[3, 2, LADDERED]) == works


def test_a_chain_that_can_capture_a_hunter_is_not_laddered(features):
    def is_laddered(diagram):
        return features.observe(marks_of(drawn(diagram))[None])[0, 0, 1, LADDERED]

    assert is_laddered("OX... OOO.. ..... ..... .....")
    assert not is_laddered("OX... .OO.. ..... ..... .....")


@pytest.mark.parametrize(
    ("diagram", "half_eyes", "stones"),
    [
        (".X.XO.. XXXXO.. OOOOO..", 4, 0),
        (".XXXO.. XXXXO.. OOOOO..", 2, 7),
        (".X.XO.. XXXOO.. OOOOO..", 2, 5),  # the second eye is false
        ("...XO.. XXXXO.. OOOOO..", 3, 5),
        (".O.XO.. XXXXO.. OOOOO..", 3, 5),  # a stone inside is as good as captured
    ],
)
def test_a_groups_eyes_are_counted(features, diagram, half_eyes, stones):
    [planes] = features.observe(marks_of(drawn(diagram + " ......." * 4))[None])
    assert planes[1, 0, LACKS_EYES] == 31 * (4 - half_eyes)
    assert planes[1, 0, AT_STAKE] == 4 * stones


@pytest.mark.parametrize(("gap", "stones"), [(".", 4), ("O", 2)])
def test_a_bamboo_joint_makes_one_group(features, gap, stones):
    diagram = f"..OOO.. O.X.X.O O.X{gap}X.O ..OOO.." + " ......." * 3
    [planes] = features.observe(marks_of(drawn(diagram))[None])
    assert planes[1, 2, AT_STAKE] == 4 * stones


@pytest.mark.parametrize("size", [3, 9, 19])
def test_the_model_is_the_engines_network(size):
    torch = pytest.importorskip("torch")
    model, board = model_of(GoOwnershipRecipe(), SHIPPED), go.Board(size)
    for seed in range(size * size // 3):
        board.push(go.best_move(board, nodes=1, seed=seed))
    with torch.no_grad():
        found = model(torch.from_numpy(marks_of(board)[None]))
    weights = pack("go", Architecture.GO_OWNERSHIP, model.payload())
    report, priors = search(board, nodes=1, explain=True, weights=weights), found.log_priors.exp()
    for each in report.root_moves:
        action = -1 if each.move == PASS else each.move[0] * size + each.move[1]
        assert each.prior == pytest.approx(priors[0, action].item(), abs=0.02)
    owners = (found.owner_logits[0] / 2).tanh() * (1 - 2 * board.turn)
    assert report.owners == pytest.approx(owners.tolist(), abs=0.03)

    choice = search(board, nodes=2, explain=True, weights=weights).choice
    komi = board.komi * (1 - 2 * board.turn)
    board.push(choice.move)
    with torch.no_grad():
        found = model(torch.from_numpy(marks_of(board)[None]))
    lead = -found.margin.item() - komi
    assert choice.margin == pytest.approx(lead, abs=0.3)
    assert choice.value == pytest.approx(2 / (1 + 2 ** (-lead / found.spread.item())) - 1, abs=0.03)


def test_a_symmetry_turns_the_board_and_its_targets_alike():
    samples = SMALL.play(SHIPPED, 1, 0)
    marked = samples | {"owners": samples["board"] & 3}
    turned = SMALL.prepare(marked, np.random.default_rng(0))
    stones = turned["board"].reshape(turned["owners"].shape) & 3
    assert np.array_equal(stones, turned["owners"])
    assert not turned["policy"][:, :-1][stones > 0].any()
    assert turned["policy"].sum(1) == pytest.approx(1, abs=0.01)
    assert not np.array_equal(turned["board"] & 3, samples["board"] & 3)


def test_the_targets_are_the_movers():
    samples = SMALL.play(SHIPPED, 1, 1)
    owned = samples["owners"].sum((1, 2)) / 127
    assert np.corrcoef([owned, samples["score"], samples["final"]]).min() > 0.8
    own_stones = samples["owners"][samples["board"] & 3 == 1]
    assert own_stones.mean() > 0


@pytest.mark.parametrize("bfloat16", [False, True])
def test_a_short_fit_lowers_the_losses(bfloat16):
    recipe = replace(SMALL, rate=0.004, bfloat16=bfloat16)
    samples = recipe.play(SHIPPED, 1, 2)
    after = model_of(recipe, fitted(recipe, samples))
    before, after = losses(recipe, model_of(recipe), samples), losses(recipe, after, samples)
    assert all(after[term] < before[term] for term in ("policy", "owners", "margin"))


def test_a_network_of_another_shape_only_plays():
    assert not SMALL.restore(model_of(SMALL), SHIPPED)


@pytest.mark.parametrize("cut", [1, 132, 1000])
def test_a_payload_that_is_cut_short_is_refused(cut):
    weights = pack("go", Architecture.GO_OWNERSHIP, unpack(SHIPPED).payload[:-cut])
    with pytest.raises(ValueError, match="that the kernel can run"):
        go.best_move(go.Board(5), weights=weights)


@pytest.mark.parametrize("setting", [{"sizes": [20]}, {"channels": 80}, {"channels": 24}])
def test_settings_out_of_range(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        GoOwnershipRecipe(**setting)
