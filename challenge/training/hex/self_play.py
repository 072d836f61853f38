"""Hex's self-play, for expert iteration (Anthony, Tian and Barber, 2017) of both of its networks.

The priors are fitted to the search's visits. The values are fitted to a TD(lambda) return (Sutton,
1988) of the search's later values, which are exact once the solver has a proof.
"""

import random
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from challenge._core.binding.board import search
from challenge._core.types import MEGABYTE
from challenge.hex import Board
from challenge.training._payload import PayloadRecipe
from challenge.training.recipe import Samples

_OPENINGS = (0, 1, 1, 2, 3, 3, 5, 7)  # random moves
_VARIED = 4  # the moves after those, which are drawn by their visits
_BLUNDERS = 0.02
_DECIDED = 0.96  # three such values in a row end a game,
_PLAYED_OUT = 0.2  # except in this share of games
_SET_UP = 0.04  # the share of positions shown without their last moves, as when a user sets one up


@dataclass(frozen=True, kw_only=True)
class HexRecipe(PayloadRecipe):
    _game = "hex"
    _largest: ClassVar[int]
    _lambda: ClassVar[float]

    sizes: tuple[int, ...]
    games: int = 8
    simulations: int = 400

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(1, "games")
        self.require(4, "simulations")
        if not self.sizes or any(size not in range(8, self._largest + 1) for size in self.sizes):
            raise ValueError(f"sizes must be from 8 to {self._largest}, not {self.sizes}")

    def play(self, weights: bytes, generation: int, seed: int) -> Samples:
        rng = random.Random(seed)
        [size] = rng.choices(self.sizes, [size**-2 for size in self.sizes])
        nodes = nodes_for(self.simulations, size)
        games = [_play_game(weights, size, nodes, self._lambda, rng) for _ in range(self.games)]
        return {name: np.concatenate([game[name] for game in games]) for name in games[0]}


def nodes_for(simulations: int, size: int) -> int:
    return simulations * -(-size * size // 128)


def varied(batch: Samples, rng: np.random.Generator) -> Samples:
    """Half of the boards are turned round, and a few lose their history."""
    count = len(batch["value"])
    turned = rng.random((count, 1, 1)) < 0.5
    boards = {
        name: np.where(turned, batch[name][:, ::-1, ::-1], batch[name])
        for name in ("order", "visits")
    }
    return batch | boards | {"has_history": rng.random(count) >= _SET_UP}


def _play_game(weights: bytes, size: int, nodes: int, decay: float, rng: random.Random) -> Samples:
    """A position is stored as its stones, numbered in the order of play."""
    board, order = Board(size), np.zeros((size, size), np.uint16)
    storages = bytearray(MEGABYTE), bytearray(MEGABYTE)
    opening, plays_out = rng.choice(_OPENINGS), rng.random() < _PLAYED_OUT
    for ply in range(opening):
        board.push(move := rng.choice(board.legal_moves()))
        order[move] = ply + 1
    orders, visits, on_course, values = [], [], [], list[float]()
    while not board.is_over():
        report = search(
            board,
            nodes=nodes,
            seed=rng.getrandbits(63),
            storage=storages[board.turn],
            weights=weights,
            explore=True,
        )
        if report.value is None:  # the playouts leave no doubt
            break
        counts = {each.move: each.visits for each in report.root_moves if each.visits}
        move = report.move
        if rng.random() < _BLUNDERS:
            move = rng.choice(board.legal_moves())
        elif counts and len(values) < _VARIED:
            [move] = rng.choices(list(counts), list(counts.values()))
        orders.append(order.copy())
        visits.append(np.zeros((size, size), np.uint16))
        for cell, count in counts.items():
            visits[-1][cell] = count
        values.append(report.value)
        on_course.append(move == report.move and not report.exact)
        board.push(move)
        order[move] = opening + len(values)
        if not plays_out and len(values) >= 3 and min(map(abs, values[-3:])) > _DECIDED:
            break
    searched = np.array(values, np.float32)
    for ply in reversed(range(len(values) - 1)):
        if on_course[ply]:
            values[ply] += decay * (-values[ply + 1] - values[ply])
    return {
        "order": np.array(orders, np.uint16).reshape(-1, size, size),
        "visits": np.array(visits, np.uint16).reshape(-1, size, size),
        "value": np.array(values, np.float32),
        "search_value": searched,
    }
