"""Makes positions that separate strong play from weak: `python -m bench.hex.make_puzzles COUNT`.

The engine plays itself at a low effort, and the solver goes back through each game for moves that
threw away a win. It then solves every other move there. It prints lines of JSON.
"""

import itertools
import json
import random
import sys

from challenge import MEGABYTE, hex

SIZES = (8, 9, 10, 11)
WEAK_NODES = 10
SECONDS = 0.05  # for one solve, and four times that for each move of a puzzle


def weak_game(size, rng):
    board = hex.Board(size)
    for move in rng.sample(board.legal_moves(), 4):
        board.push(move)
    while not board.is_over():
        board.push(hex.best_move(board, nodes=WEAK_NODES, seed=rng.getrandbits(32)))
    return board


def blunders(board, storage):
    """The positions before them, last first, as far back as the solver sees."""
    score = -1
    while board.moves:
        board.pop()
        reply_score, score = score, hex.solve(board, storage=storage, seconds=SECONDS).score
        if score == reply_score == 1:
            yield board.copy()


def winning_moves(board, storage):
    winners = []
    for move in board.legal_moves():
        board.push(move)
        if hex.solve(board, storage=storage, seconds=4 * SECONDS).score < 0:
            winners.append(move)
        board.pop()
    return winners


def puzzles(rng):
    """At most one from a game: the earliest that can be solved in full."""
    storage = bytearray(2 * MEGABYTE)
    for size in itertools.cycle(SIZES):
        found = []
        try:
            for board in blunders(weak_game(size, rng), storage):
                found = [board]
        except TimeoutError:
            pass
        for board in found:
            v, h, turn = board.cells(0), board.cells(1), "VH"[board.turn]
            try:
                winners = winning_moves(board, storage)
            except TimeoutError:
                continue
            yield {"size": size, "v": v, "h": h, "to_move": turn, "winning": winners}


if __name__ == "__main__":
    for puzzle in itertools.islice(puzzles(random.Random()), int(sys.argv[1])):
        print(json.dumps(puzzle), flush=True)
