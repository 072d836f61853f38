"""The evaluation of a large Othello board, worked out from scratch on strings."""

import math
import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

FRONTIER_RUN = re.compile(r"(?=(\|\.+|[XO]\.+)(X+)(O*)(.))")


class Ray(NamedTuple):
    cell: tuple[int, int]
    side: int
    line: int
    ahead: int
    behind: int
    first: int
    second: int

    @property
    def kind(self):
        return (self.line * 9 + self.ahead) * 8 + self.behind

    def pattern(self, viewer):
        kind = ([0, 1, 1, 2, 2, 2][self.line] * 9 + self.ahead) * 8 + self.behind
        return 4 + 4 * kind + 2 * (self.first > 1) + (self.side != viewer)


def lines(size):
    """Each line's kind and cells."""
    for index in range(size):
        kind = min(index, size - 1 - index, 2)
        yield kind, [(index, col) for col in range(size)]
        yield kind, [(row, index) for row in range(size)]
    for offset in range(3 - size, size - 2):
        kind = 3 + min(abs(offset), 2)
        rows = [row for row in range(size) if 0 <= row - offset < size]
        yield kind, [(row, row - offset) for row in rows]
        yield kind, [(row, size - 1 + offset - row) for row in rows]


def rays_along(board, line, cells, side):
    """Of the side's frontier runs that face the start of the line."""
    symbols = {side: "X", 1 - side: "O", None: "."}
    text = "".join(symbols[board.discs.get(cell)] for cell in cells)
    for found in FRONTIER_RUN.finditer(f"|{text}|"):
        gap, first, second, rest = found.groups()
        empty = len(gap) - 1
        if gap[0] == "|":
            ahead = min(empty, 4) - 1
        else:
            ahead = 8 if empty > 2 else 2 + 2 * empty + (gap[0] == "O")
        behind = ".|X".index(rest) + [0, 2, 5][min(len(second), 2)]
        yield Ray(cells[found.start(2) - 2], side, line, ahead, behind, len(first), len(second))


def rays(board):
    for line, cells in lines(board.size):
        for side in (0, 1):
            yield from rays_along(board, line, cells, side)
            yield from rays_along(board, line, cells[::-1], side)


def mobility(board, side):
    last = board.size - 1
    corners = [
        (row, col) for row in (0, last) for col in (0, last) if (row, col) not in board.discs
    ]
    x_squares = {(abs(row - 1), abs(col - 1)) for row, col in corners}
    return len(set(board.placements(side)) - x_squares)


def tables_margin(board, weights):
    """For Black, in 256ths of a disc."""
    per_move, per_comfort, per_disc, _ = weights[-4:]
    total = board.lead(0) * per_disc
    for side, sign in ((0, 1), (1, -1)):
        moves = mobility(board, side)
        comfort = 32 * board.size * moves // (2 * moves + board.size)
        total += sign * (moves * per_move + comfort * per_comfort)
    for ray in rays(board):
        own = weights[5 * ray.kind : 5 * ray.kind + 5]
        long_runs = own[3] * max(ray.first - 3, 0) + own[4] * max(ray.second - 2, 0)
        total += (1 - 2 * ray.side) * (own[min(ray.first, 3) - 1] + long_runs)
    return total


def reserves(board, payload, head):
    """Black's and White's, in 256ths of a move."""
    by_cell, totals = defaultdict(list), [0, 0]
    rows = np.frombuffer(payload[-916 * 16 :], np.int8).reshape(-1, 16)
    for ray in rays(board):
        by_cell[ray.cell].append(ray)
    legal = [set(board.placements(side)) for side in (0, 1)]
    for cell, seen in by_cell.items():
        near, far = sorted(min(x, board.size - 1 - x) for x in cell)
        place = 868 + 16 * min(near, 2) + 4 * min(far, 3)
        for side in (0, 1):
            inputs = [ray.pattern(side) for ray in seen] + [side] * (8 - len(seen))
            inputs.append(place + (cell in legal[side]) + 2 * (cell in legal[1 - side]))
            units = rows[inputs].sum(0).clip(0, 128)
            totals[side] += math.trunc(units @ head[0 if far < 2 else 1 + min(near, 2)] / 64)
    return totals


def score(board, payload, tables, head, prices):
    """For Black, who follows the plan, in 256ths of a disc."""
    last, empties = board.size - 1, board.size**2 - len(board.discs)
    black, white = ((512 + max(each, 0)) ** 2 for each in reserves(board, payload, head))
    total = tables_margin(board, tables) + prices["control"] * (black - white) / (black + white)
    for cell, side in board.discs.items():
        corner = tuple(0 if 2 * x < last else last for x in cell)
        steps = sorted(abs(x - y) for x, y in zip(cell, corner, strict=True))
        if cell == corner:
            total += (1 - 2 * side) * prices["corner"]
        elif corner not in board.discs and steps[1] == 1:
            total -= (1 - 2 * side) * prices["x_square" if steps[0] else "c_square"]
    own_discs = list(board.discs.values()).count(0)
    return total - 512 * empties // (own_discs + 1)
