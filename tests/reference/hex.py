NEIGHBOURS = [(0, -1), (0, 1), (-1, 0), (1, 0), (1, -1), (-1, 1)]


class Board:
    def __init__(self, size=11, stones=(), turn=0):
        self.size, self.stones, self.turn = size, dict(stones), turn

    def copy(self):
        return Board(self.size, self.stones, self.turn)

    def cells(self, side):
        return sorted(cell for cell, owner in self.stones.items() if owner == side)

    def empty_cells(self):
        cells = [(row, col) for row in range(self.size) for col in range(self.size)]
        return [cell for cell in cells if cell not in self.stones]

    def has_won(self, side):
        """The first side joins row 0 to the last row, and the second does so for columns."""
        stones = set(self.cells(side))
        reached = [cell for cell in stones if cell[side] == 0]
        stones -= set(reached)
        for row, col in reached:
            for down, across in NEIGHBOURS:
                if (near := (row + down, col + across)) in stones:
                    stones.remove(near)
                    reached.append(near)
        return any(cell[side] == self.size - 1 for cell in reached)

    def winner(self):
        return next((side for side in (0, 1) if self.has_won(side)), None)

    def legal_moves(self):
        return self.empty_cells() if self.winner() is None else []

    def push(self, move):
        self.stones[move] = self.turn
        self.turn = 1 - self.turn
