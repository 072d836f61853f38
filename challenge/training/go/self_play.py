"""Go's self-play: short searches, and games that are played out until every dead stone is gone.

The policy's target is the prior, improved by each move's margin (Danihelka et al., "Policy
Improvement by Planning with Gumbel", 2022). The owners' and the margin's are TD(lambda) returns
(Sutton, 1988) of the later searches, which are far less noisy than the end of one game.
"""

import math
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from challenge._core.binding.board import Report, search
from challenge._core.types import MEGABYTE, PASS, Side
from challenge.go import Board
from challenge.training.recipe import Samples

LAST_MOVE, MOVE_BEFORE, _KO = 4, 8, 16  # marks beside the stones', which are 1 and 2

_LAMBDA = 0.95
_PRIOR_POWER = 0.9  # below 1, so that the policy stays open to what it has not tried
_GREED = 10  # logits for a point, over the square root of the points in doubt
_MOST_GREED = 3
_CHOICE_BONUS = 0.4  # points, for the search's own move: it knows how to end a game
_VARIED = 0.04  # the share of later moves that are drawn from the target
_BLUNDERS = 0.004
_HANDICAPS = 0.1
_SETTLED = 0.05  # with this share of the points in doubt, a game goes on quickly,
_QUICK = 4  # by this factor, and one in so many positions is kept


class _Searched(NamedTuple):
    """The owners and the margin are Black's."""

    board: NDArray[np.uint8]
    policy: NDArray[np.float16]
    owners: NDArray[np.float32]
    margin: float
    sign: int
    is_kept: bool
    is_on_course: bool


def play_game(weights: bytes, size: int, nodes: int, rng: random.Random) -> Samples:
    board, storage, searched = _opening(size, rng), bytearray(MEGABYTE), list[_Searched]()
    doubt = float(size * size)
    while not board.is_over() and len(searched) < 3 * size * size:
        is_quick = doubt < _SETTLED * size * size
        report = search(
            board,
            nodes=max(nodes // _QUICK, 4) if is_quick else nodes,
            seed=rng.getrandbits(63),
            storage=storage,
            weights=weights,
            explore=True,
            explain=True,
        )
        move, choice, sign = report.move, report.choice, 1 - 2 * board.turn
        if choice and choice.margin is not None and len(report.root_moves) > 1:
            owners = np.array(report.owners, np.float32)
            doubt = float((1 - owners**2).sum())
            policy = _improved_policy(report, size, doubt)
            if rng.random() < _BLUNDERS and not is_quick:
                move = rng.choice(report.root_moves).move
            elif len(searched) < size or rng.random() < _VARIED:
                [action] = rng.choices(range(len(policy)), policy.tolist())
                move = PASS if action == size * size else divmod(action, size)
            is_kept = not is_quick or rng.randrange(_QUICK) == 0
            margin = sign * choice.margin + board.komi
            row = marks_of(board), policy.astype(np.float16), owners, margin, sign, is_kept
            searched.append(_Searched(*row, is_on_course=move == report.move))
        board.push(move)
    return _samples(searched, size, board.score() + board.komi)


def marks_of(board: Board) -> NDArray[np.uint8]:
    planes = np.frombuffer(board._planes(), np.uint8).reshape(-1, *board.shape)
    marks: NDArray[np.uint8] = planes[0] + 2 * planes[1] + _KO * planes[3]
    for move, mark in zip(board.moves[::-1], (LAST_MOVE, MOVE_BEFORE), strict=False):
        if move != PASS:
            marks[move] |= mark
    return marks


def _opening(size: int, rng: random.Random) -> Board:
    """A few random stones, which are sometimes all Black's."""
    board = Board(size, rng.choice((5.5, 6.5, 7.5)))
    if size > 6 and rng.random() < _HANDICAPS:
        inner = [(row, col) for row in range(2, size - 2) for col in range(2, size - 2)]
        stones = rng.sample(inner, rng.randint(2, size // 2))
        return Board.from_cells(size, stones, [], Side.SECOND, komi=0.5)
    for _ in range(rng.choice((0, 0, 0, 1, 2, 3, size // 2))):
        board.push(rng.choice(board.legal_moves()[:-1]))
    return board


def _improved_policy(report: Report, size: int, doubt: float) -> NDArray[np.float64]:
    moves = report.root_moves
    priors = np.array([each.prior for each in moves], float)
    visits = np.array([each.visits for each in moves])
    margins = np.array(
        [(each.margin or 0) + _CHOICE_BONUS * (each.move == report.move) for each in moves]
    )
    tried = visits > 0
    gains = (margins - np.average(margins[tried], weights=priors[tried])) * visits / (visits + 1)
    gains *= min(_GREED / math.sqrt(1 + doubt), _MOST_GREED)
    # The moves that the search passed over are taken to be as bad as those that it tried.
    gains[~tried] = min(np.median(gains[tried]), 0)
    logits = _PRIOR_POWER * np.log(priors) + gains
    policy = np.zeros(size * size + 1)
    actions = [-1 if each.move == PASS else each.move[0] * size + each.move[1] for each in moves]
    policy[actions] = np.exp(logits - logits.max())
    policy /= policy.sum()
    return policy


def _samples(searched: list[_Searched], size: int, final: float) -> Samples:
    """Everything is for the side to move."""
    for ply in reversed(range(len(searched) - 1)):
        now, later = searched[ply : ply + 2]
        share = _LAMBDA if now.is_on_course else 0
        searched[ply] = now._replace(
            owners=now.owners + share * (later.owners - now.owners),
            margin=now.margin + share * (later.margin - now.margin),
        )
    kept = [each for each in searched if each.is_kept]
    owners = np.round([127 * each.sign * each.owners for each in kept]).astype(np.int8)
    return {
        "board": np.array([each.board for each in kept], np.uint8).reshape(-1, size, size),
        "policy": np.array([each.policy for each in kept], np.float16).reshape(-1, size**2 + 1),
        "owners": owners.reshape(-1, size, size),
        "score": np.array([each.sign * each.margin for each in kept], np.float32),
        "final": np.array([each.sign * final for each in kept], np.float32),
    }
