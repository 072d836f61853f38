"""bench/sparring/hex_two_distance.c in Python, with its scratch tables as lists."""

STRIDE = 66
CELLS = STRIDE * STRIDE
FAR = 999
EMPTY, VERTICAL, HORIZONTAL, BORDER = range(4)
STEPS = 1, STRIDE, STRIDE - 1, -1, -STRIDE, 1 - STRIDE


class State:
    """Views of what lasts between calls in privStorage."""

    def __init__(self, storage: bytearray, size: int) -> None:
        view = memoryview(storage)
        self.size = size
        self.random = view[:4].cast("I")
        self.stone = view[4 : 4 + CELLS]
        self.group = view[4 + CELLS : 4 + 3 * CELLS].cast("h")
        self.next_in_group = view[4 + 3 * CELLS : 4 + 5 * CELLS].cast("h")

    def members(self, cell: int) -> list[int]:
        members = [cell]
        while (member := self.next_in_group[members[-1]]) != cell:
            members.append(member)
        return members

    def place(self, cell: int, player: int) -> None:
        group, next_in_group = self.group, self.next_in_group
        self.stone[cell] = player
        group[cell] = next_in_group[cell] = cell
        for other in (cell + step for step in STEPS):
            if self.stone[other] == player and group[other] != group[cell]:
                for member in self.members(cell):
                    group[member] = group[other]
                next_in_group[cell], next_in_group[other] = (
                    next_in_group[other],
                    next_in_group[cell],
                )

    def two_distance(self, player: int, far_side: bool) -> list[int]:
        stone, group = self.stone, self.group
        cells = (self.size + 2) * STRIDE
        distance, first_offer = [FAR] * cells, [0] * cells
        group_offers, last_group_offer = [0] * cells, [0] * cells
        queue = []

        def reach(cell: int, steps: int) -> None:
            if stone[cell] == EMPTY and distance[cell] == FAR:
                distance[cell] = steps
                queue.append(cell)

        def offer(cell: int, source: int) -> None:
            """A cell is reached by its second-best neighbour: the opponent takes the best."""
            if not first_offer[cell]:
                first_offer[cell] = source
            elif first_offer[cell] != source:
                reach(cell, distance[source] + 1)

        line = self.size if far_side else 1
        for i in range(1, self.size + 1):
            cell = line * STRIDE + i if player == VERTICAL else i * STRIDE + line
            reach(cell, 1)
            if stone[cell] == player and not group_offers[group[cell]]:
                group_offers[group[cell]] = 2
                for member in self.members(cell):
                    for step in STEPS:
                        reach(member + step, 1)
        for source in queue:
            for step in STEPS:
                cell = source + step
                if stone[cell] != player:
                    offer(cell, source)
                elif group_offers[group[cell]] < 2 and last_group_offer[group[cell]] != source:
                    group_offers[group[cell]] += 1
                    last_group_offer[group[cell]] = source
                    for member in self.members(cell):
                        for onward in STEPS:
                            offer(member + onward, source)
        return distance


def Hex(
    boardSize: int, oppRow: int, oppCol: int, privStorage: bytearray, newGame: bool, playFirst: bool
) -> tuple[bool, int, int]:
    state = State(privStorage, boardSize)
    me, opponent = (VERTICAL, HORIZONTAL) if playFirst else (HORIZONTAL, VERTICAL)
    if newGame:
        state.stone[:] = bytes([BORDER]) * CELLS
        for row in range(1, boardSize + 1):
            state.stone[row * STRIDE + 1 : row * STRIDE + 1 + boardSize] = bytes(boardSize)
    if oppRow >= 0:
        state.place((oppRow + 1) * STRIDE + oppCol + 1, opponent)
    random = state.random[0] + oppRow * STRIDE + oppCol
    distances = [state.two_distance(side, far) for side in (me, opponent) for far in (False, True)]
    values = []
    for cell in range(STRIDE, (boardSize + 1) * STRIDE):
        if state.stone[cell] == EMPTY:
            random = (random * 1664525 + 1013904223) % 2**32
            values.append((sum(distance[cell] for distance in distances), random >> 24, cell))
    move = min(values)[-1]
    state.random[0] = random
    state.place(move, me)
    return True, move // STRIDE - 1, move % STRIDE - 1
