"""Fits `analyse`'s values to self-play: `python -m bench.analysis.calibrate [GAME...] [--write]`.

Two games in three are fitted, and the third is held out for the table. `--write` puts the constants
into the games' source, and the table and its plot into docs/analysis.md.
"""

import argparse
import math
import random
import re
from dataclasses import dataclass

import numpy as np

from challenge import MEGABYTE
from challenge._core.analysis.calibration import MOST_UNPROVED, Calibration, lead_of
from challenge._core.binding.board import search
from challenge._games import GAMES
from tests.support import ROOT, random_position

PAGE = ROOT / "docs" / "analysis.md"
VALUES = 0.1, 0.3, 0.5, 0.7, 0.9
RIDGE = 0.5
"""Draws each weight but the first towards 0, as strongly as about this many games would."""


@dataclass(frozen=True)
class Plan:
    column: str
    game: str
    constant: str
    sizes: tuple
    nodes: tuple[int, int]
    games: int
    random_plies: int

    def calibration(self, weights=(0, 0, 0, 0)):
        areas = [math.prod(GAMES[self.game].new_board(size).shape) for size in self.sizes]
        # Othello's margins grow with the board by a power law, which holds beyond these sizes.
        cells = (16, 4096) if self.constant == "LARGE_BOARD" else (min(areas), max(areas))
        return Calibration(weights, cells, self.nodes)


PLANS = (
    Plan("Othello 8×8", "othello", "BITBOARD", (8,), (300, 100_000), 240, 6),
    Plan("larger Othello", "othello", "LARGE_BOARD", (10, 12, 16, 20), (100, 3000), 150, 6),
    Plan("Hex", "hex", "CALIBRATION", (7, 9, 11, 13), (100, 2000), 180, 2),
    Plan("Go", "go", "CALIBRATION", (7, 9, 9, 9, 9, 13, 13), (16, 400), 210, 2),
    Plan("Connect Four", "connect4", "CALIBRATION", (*[(7, 6)] * 5, (8, 7), (9, 7, 5), (12, 9)),
         (300, 30_000), 900, 4),
)  # fmt: skip


def play(plan, number):
    """For each position that was not proved: the mover's result, its lead, and the features."""
    rng, storage = random.Random(number), bytearray(MEGABYTE)
    nodes = round(math.exp(rng.uniform(*map(math.log, plan.nodes))))
    board = GAMES[plan.game].new_board(rng.choice(plan.sizes))
    random_position(board, plan.random_plies, number)
    rows, verdicts, result, features = [], [], None, plan.calibration().features
    while result is None:
        found, sign = search(board, nodes=nodes, storage=storage, explain=True), 1 - 2 * board.turn
        if found.value is not None and not found.exact:
            lead = lead_of(found.value, found.scale)
            rows.append((sign, lead, *features(board, found.nodes)))
            is_sure = found.scale == "outcome" and abs(found.value) > 0.88
            verdicts.append(sign * np.sign(lead) * is_sure)
        board.push(found.move)
        if found.exact:
            result = sign * np.sign(found.value)
        elif board.is_over():
            result = 0 if board.winner() is None else 1 - 2 * board.winner()
        elif abs(sum(verdicts[-6:])) == 6:  # both sides have been sure for three moves
            result = verdicts[-1]
    return np.array(rows).reshape(-1, 6) * (result, 1, 1, 1, 1, 1)


def fit(games):
    """Fisher scoring. A game's positions share one result, so each game counts once."""
    rows = np.concatenate(games)
    shares = np.concatenate([np.full(len(each), 1 / len(each)) for each in games])
    results, leads, means = rows[:, 0], rows[:, 1], rows[:, 2:].mean(0) * (0, 1, 1, 1)
    features, ridge = rows[:, 2:] - means, RIDGE * np.diag([0, 0.05, 1, 1])
    weights = np.array([-math.log(2 * np.median(abs(leads))), 0, 0, 0])
    for _ in range(200):
        scaled = leads * np.exp(features @ weights)
        values = MOST_UNPROVED * np.tanh(scaled)
        slopes = (MOST_UNPROVED - values**2 / MOST_UNPROVED) * scaled
        pull = shares * slopes / (1 - values**2)
        gradient = features.T @ (pull * (results - values)) - ridge @ weights
        information = features.T * (pull * slopes) @ features + ridge
        weights += 0.3 * np.linalg.solve(information, gradient)
    weights[0] -= weights @ means
    return tuple(round(float(each), 3) + 0 for each in weights)


def scores_by_value(games, weights):
    """For each of VALUES, the score of the side that leads by that, and its 95% interval."""
    cells = []
    for centre in VALUES:
        points, counts = np.zeros((2, len(games)))
        for index, rows in enumerate(games):
            values = np.tanh(rows[:, 1] * np.exp(rows[:, 2:] @ weights))
            near = abs(abs(values) - centre) <= 0.1
            points[index] = ((1 + rows[:, 0] * np.sign(values)) / 2)[near].sum()
            counts[index] = near.sum()
        score = points.sum() / counts.sum()
        error = np.linalg.norm(points - score * counts) / counts.sum()
        cells.append(f"{100 * score:.0f} ± {196 * error:.0f}")
    return cells


def write(plan, calibration, cells):
    source = ROOT / "challenge" / plan.game / "_api" / "analysis.py"
    line = f"{plan.constant} = {calibration}".replace("weights=", "")
    source.write_text(re.sub(rf"^{plan.constant} = .*", line, source.read_text(), flags=re.M))
    lines = PAGE.read_text("utf-8").split("\n")
    head = next(index for index, each in enumerate(lines) if each.startswith("| Value |"))
    column = lines[head].split("|").index(f" {plan.column} ")
    for index, cell in enumerate(cells, head + 2):
        parts = lines[index].split("|")
        parts[column] = f" {cell} "
        lines[index] = "|".join(parts)
    PAGE.write_text("\n".join(lines), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"of {', '.join(GAMES)}")
    parser.add_argument("--scale", type=float, default=1, help="play so many times the games")
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    for plan in PLANS:
        if plan.game in (arguments.games or GAMES):
            games = [play(plan, number) for number in range(round(plan.games * arguments.scale))]
            games = [each for each in games if len(each)]
            weights = fit([each for index, each in enumerate(games) if index % 3])
            calibration = plan.calibration(weights)
            cells = scores_by_value(games[::3], weights)
            print(f"{plan.column}, {len(games)} games: {calibration}")
            print("  held out:", dict(zip(VALUES, cells, strict=True)))
            if arguments.write:
                write(plan, calibration, cells)
    if arguments.write:
        from bench.plots import draw_page

        draw_page(PAGE)


if __name__ == "__main__":
    main()
