"""Whole games of the real search, which tell what a set of weights wins by."""

from importlib.resources import files
from typing import NamedTuple

import numpy as np

from challenge._core.binding.board import search
from challenge._core.network.weights import unpack
from challenge._core.types import MEGABYTE
from challenge.othello import Board
from challenge.training._compiled import kernel
from challenge.training.othello.styles import RANDOM_OPENING


class Player(NamedTuple):
    weights: bytes
    nodes: int


def shipped_payload() -> bytes:
    return unpack((files("challenge.othello") / "_eval" / "frontier.weights").read_bytes()).payload


def shipped_tables() -> bytes:
    return shipped_payload()[: kernel("othello/large_games").TABLES_BYTES]


def final_margin(own: Player, rival: Player, size: int, seed: int) -> float:
    """As a share of the board. The seed picks the opening and the colours."""
    rng, board, side = np.random.default_rng(seed), Board(size), seed % 2
    players = [(*player, bytearray(MEGABYTE)) for player in (own, rival)]
    for _ in range(RANDOM_OPENING):
        moves = board.legal_moves()
        board.push(moves[rng.integers(len(moves))])
    while not board.is_over():
        weights, nodes, storage = players[board.turn ^ side]
        board.push(search(board, nodes=nodes, seed=seed, storage=storage, weights=weights).move)
    discs = board.discs()
    return (discs[side] - discs[1 - side]) / size**2
