"""Counts over the tree of any reference board."""


def children(board):
    for move in board.legal_moves():
        child = board.copy()
        child.push(move)
        yield child


def perft(board, depth):
    return sum(perft(child, depth - 1) for child in children(board)) if depth else 1


def playout_odds(board):
    """The exact chances of a first win, a second win and a draw when both play at random."""
    odds = [playout_odds(child) for child in children(board)]
    if not odds:
        return [float(board.winner() == side) for side in (0, 1, None)]
    return [sum(column) / len(odds) for column in zip(*odds, strict=True)]


def random_game(board, rng):
    """Works on the compiled boards too."""
    while moves := board.legal_moves():
        board.push(rng.choice(moves))
    return board
