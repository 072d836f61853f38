PASS = (-1, -1)
DIRECTIONS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


class Board:
    def __init__(self, size=8, discs=None, turn=0):
        half = size // 2
        start = {(half - 1, half): 0, (half, half - 1): 0, (half - 1, half - 1): 1, (half, half): 1}
        self.size, self.turn = size, turn
        self.discs = dict(start if discs is None else discs)

    def copy(self):
        return Board(self.size, self.discs, self.turn)

    def flips(self, move, side):
        if move in self.discs:
            return []
        turned = []
        for down, across in DIRECTIONS:
            run, cell = [], (move[0] + down, move[1] + across)
            while self.discs.get(cell) == 1 - side:
                run.append(cell)
                cell = (cell[0] + down, cell[1] + across)
            if self.discs.get(cell) == side:
                turned += run
        return turned

    def placements(self, side):
        cells = [(row, col) for row in range(self.size) for col in range(self.size)]
        return [cell for cell in cells if self.flips(cell, side)]

    def legal_moves(self):
        return self.placements(self.turn) or ([PASS] if self.placements(1 - self.turn) else [])

    def push(self, move):
        if move != PASS:
            for cell in [*self.flips(move, self.turn), move]:
                self.discs[cell] = self.turn
        self.turn = 1 - self.turn

    def cells(self, side):
        return sorted(cell for cell, owner in self.discs.items() if owner == side)

    def lead(self, side):
        return len(self.cells(side)) - len(self.cells(1 - side))

    def winner(self):
        if self.legal_moves() or not self.lead(0):
            return None
        return 0 if self.lead(0) > 0 else 1


def final_margin(board, empties_to_winner=False):
    """Plain minimax, for the side to move."""
    margins = []
    for move in board.legal_moves():
        child = board.copy()
        child.push(move)
        margins.append(-final_margin(child, empties_to_winner))
    if margins:
        return max(margins)
    lead = board.lead(board.turn)
    empties = board.size**2 - len(board.discs) if empties_to_winner else 0
    return lead + empties if lead > 0 else lead - empties if lead < 0 else 0
