PASS = (-1, -1)


class Board:
    """Positional superko needs no ko rule beside it, unless a board starts in mid-game."""

    def __init__(self, size=19, stones=(), turn=0, komi=7.5):
        self.size, self.stones, self.turn, self.komi = size, dict(stones), turn, komi
        self.seen, self.passes = {frozenset(self.stones.items())}, 0

    def copy(self):
        board = Board(self.size, self.stones, self.turn, self.komi)
        board.seen, board.passes = set(self.seen), self.passes
        return board

    def cells(self, side):
        return sorted(cell for cell, owner in self.stones.items() if owner == side)

    def empty_cells(self):
        cells = [(row, col) for row in range(self.size) for col in range(self.size)]
        return [cell for cell in cells if cell not in self.stones]

    def neighbours(self, cell):
        row, col = cell
        around = [(row - 1, col), (row, col - 1), (row, col + 1), (row + 1, col)]
        return [near for near in around if min(near) >= 0 and max(near) < self.size]

    def region(self, stones, start):
        """The points joined to `start` in its colour, and the colours round them (None: empty)."""
        members, border, waiting = {start}, set(), [start]
        while waiting:
            for near in self.neighbours(waiting.pop()):
                if stones.get(near) != stones.get(start):
                    border.add(stones.get(near))
                elif near not in members:
                    members.add(near)
                    waiting.append(near)
        return members, border

    def after(self, cell):
        """The stones after a move, or None for a suicide."""
        stones = {**self.stones, cell: self.turn}
        for near in self.neighbours(cell):
            if stones.get(near) == 1 - self.turn:
                chain, border = self.region(stones, near)
                if None not in border:
                    stones = {point: side for point, side in stones.items() if point not in chain}
        return stones if None in self.region(stones, cell)[1] else None

    def is_legal(self, cell):
        stones = self.after(cell)
        return stones is not None and frozenset(stones.items()) not in self.seen

    def is_eye(self, cell):
        """The mover is all round it; the other side has at most one diagonal, none on the edge."""
        row, col = cell
        corners = [(row + down, col + across) for down in (-1, 1) for across in (-1, 1)]
        foes = sum(self.stones.get(corner) == 1 - self.turn for corner in corners)
        around = [self.stones.get(near) for near in self.neighbours(cell)]
        return set(around) == {self.turn} and foes + (len(around) < 4) < 2

    def legal_moves(self):
        return [] if self.passes == 2 else [*filter(self.is_legal, self.empty_cells()), PASS]

    def push(self, move):
        self.passes = self.passes + 1 if move == PASS else 0
        if move != PASS:
            self.stones = self.after(move)
            self.seen.add(frozenset(self.stones.items()))
        self.turn = 1 - self.turn

    def areas(self):
        areas, empty = [len(self.cells(side)) for side in (0, 1)], set(self.empty_cells())
        while empty:
            members, border = self.region(self.stones, empty.pop())
            empty -= members
            if len(border) == 1:
                areas[border.pop()] += len(members)
        return tuple(areas)

    def winner(self):
        black, white = self.areas()
        lead = black - white - self.komi
        return None if self.passes < 2 or not lead else int(lead < 0)
