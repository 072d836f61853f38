"""The PyTorch model learns, and the kernel computes what it does."""

import doctest

import numpy as np
import pytest

from tests.network.probes import BUILDS, probe_of
from tests.reference.resnet import VALUE_ONE

torch = pytest.importorskip("torch")

from challenge.training import resnet  # noqa: E402
from challenge.training.resnet import Resnet, quantise  # noqa: E402


@pytest.fixture(autouse=True)
def _seeded_on_one_thread():
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield
    torch.set_num_threads(threads)


def disagreement(model, planes):
    """The largest differences between the kernel and the model: of a logit, and of a value."""
    probe, payload = probe_of(BUILDS[-1]), quantise(model)
    logits, values = zip(*(probe.evaluate(payload, each) for each in planes.numpy()), strict=True)
    with torch.no_grad():
        expected_logits, expected_values = (each.numpy() for each in model(planes))
    return (
        np.abs(np.array(logits) / 256 - expected_logits).max(),
        np.abs(np.array(values) / VALUE_ONE - expected_values).max(),
    )


def shaken(model, spread):
    """A new model's blocks do nothing, so they would hide a fault."""
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += spread * torch.randn_like(parameter)
    return model


@pytest.mark.parametrize("hexagonal", [False, True])
@pytest.mark.parametrize(
    ("shape", "board"),
    [((2, 32, 3), (6, 7)), ((5, 7, 2), (9, 4)), ((4, 24, 0), (1, 1)), ((3, 16, 1), (64, 33))],
)
def test_the_kernel_agrees_with_the_model(shape, board, hexagonal):
    model = shaken(Resnet(*shape, hexagonal), 0.05)
    logit_error, value_error = disagreement(model, torch.randint(2, (4, shape[0], *board)))
    assert logit_error < 0.01
    assert value_error < 0.003


@pytest.mark.parametrize("spread", [1, 100, 1e30])
def test_weights_of_any_size_give_a_sound_payload(spread):
    assert probe_of(BUILDS[-1]).is_sound(quantise(shaken(Resnet(3, 32, 1), spread)))


def test_weights_of_one_sign_do_not_saturate_a_lane():
    model = Resnet(3, 16, 1)
    with torch.no_grad():
        model.stem.bias[:8], model.stem.bias[8:] = 9, -9
        model.first[0].weight[:, :8], model.first[0].weight[:, 8:] = 0.008, -0.008
        model.second[0].weight[:, :4] = -0.008
        model.second[0].weight[:, 4:] = 0.002
        model.first[0].bias[4:] = -9
    assert max(disagreement(model, torch.randint(2, (2, 3, 5, 5)))) < 0.01


def rows_of_stones(count):
    """Two stones in a row; the move is the cell beyond them, and the value is whose they are."""
    planes, each = torch.zeros(count, 2, 5, 6), torch.arange(count)
    side, row, col = (torch.randint(limit, (count,)) for limit in (2, 5, 4))
    planes[each, side, row, col] = planes[each, side, row, col + 1] = 1
    return planes, row * 6 + col + 2, 1.0 - 2 * side


def test_it_learns_with_plain_adam_and_loses_nothing_to_the_kernel():
    model = Resnet(2, 16, 2)
    optimiser = torch.optim.Adam(model.parameters())
    for _ in range(150):
        planes, moves, results = rows_of_stones(16)
        logits, values = model(planes)
        optimiser.zero_grad()
        loss = torch.nn.functional.cross_entropy(logits, moves) + (values - results).square().mean()
        loss.backward()
        optimiser.step()
    planes, moves, results = rows_of_stones(50)
    logits, values = model(planes)
    assert logits.argmax(1).equal(moves)
    assert (values * results).min() > 0.8
    logit_error, value_error = disagreement(model, planes)
    assert logit_error < 0.02
    assert value_error < 0.003


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_a_diverged_model_is_refused(number):
    model = Resnet(2, 16, 1)
    model.second[0].bias.data[3] = number
    with pytest.raises(ValueError, match="diverged"):
        quantise(model)


@pytest.mark.parametrize(
    ("shape", "message"),
    [((0, 16, 1), "planes"), ((2, 129, 1), "channels"), ((2, 16, -1), "blocks")],
)
def test_a_shape_that_the_kernel_cannot_run_is_refused(shape, message):
    with pytest.raises(ValueError, match=f"{message} must be from"):
        Resnet(*shape)


def test_the_docstrings_examples():
    assert doctest.testmod(resnet).failed == 0
