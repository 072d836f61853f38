DIRECTIONS = [(0, 1), (1, 0), (1, 1), (1, -1)]


class Board:
    def __init__(self, size=(7, 6, 4), stones=(), turn=0):
        self.size, self.stones, self.turn = size, dict(stones), turn
        self.cols, self.rows, self.connect = size

    def copy(self):
        return Board(self.size, self.stones, self.turn)

    def cells(self, side):
        return sorted(cell for cell, owner in self.stones.items() if owner == side)

    def winner(self):
        for (row, col), side in self.stones.items():
            for down, across in DIRECTIONS:
                line = ((row + step * down, col + step * across) for step in range(self.connect))
                if all(self.stones.get(cell) == side for cell in line):
                    return side
        return None

    def legal_moves(self):
        if self.winner() is not None:
            return []
        return [col for col in range(self.cols) if (0, col) not in self.stones]

    def push(self, move):
        row = max(row for row in range(self.rows) if (row, move) not in self.stones)
        self.stones[row, move] = self.turn
        self.turn = 1 - self.turn


def score(board, known=None):
    """Minimax over every move, on a compiled board, whose rules other tests hold to the above."""
    known = {} if known is None else known
    key = tuple(board.cells(0)), tuple(board.cells(1))
    if key not in known:
        if board.winner() is not None:
            known[key] = -((board.cols * board.rows - sum(map(len, key))) // 2 + 1)
        else:
            known[key] = max(move_scores(board, known).values(), default=0)
    return known[key]


def move_scores(board, known=None):
    known, scores = {} if known is None else known, {}
    for move in board.legal_moves():
        board.push(move)
        scores[move] = -score(board, known)
        board.pop()
    return scores
