# cython: boundscheck=False, wraparound=False, cdivision=True
"""bench/sparring/hex_two_distance.c in Cython, line for line."""

from libc.limits cimport INT_MAX
from libc.string cimport memset

from challenge.prototypes cimport Boolean


cdef enum:
    STRIDE = 66
    CELLS = STRIDE * STRIDE
    FAR = 999

cdef enum:
    EMPTY, VERTICAL, HORIZONTAL, BORDER

# Cython fills its own tables when the module loads, so the C compiler could not fold this one.
cdef extern from *:
    "static const int STEP[6] = {1, 66, 65, -1, -66, -65};"
    const int STEP[6]


cdef struct State:
    int size, queued
    unsigned random
    char stone[CELLS]
    short group[CELLS]
    short next_in_group[CELLS]
    short distance[4][CELLS]
    short queue[CELLS]
    short first_offer[CELLS]
    short group_offers[CELLS]
    short last_group_offer[CELLS]


cdef void reach(State *s, short *distance, int cell, int steps) noexcept nogil:
    if s.stone[cell] != EMPTY or distance[cell] < FAR:
        return
    distance[cell] = steps
    s.queue[s.queued] = cell
    s.queued += 1


cdef void offer(State *s, short *distance, int cell, int source) noexcept nogil:
    """A cell is reached by its second-best neighbour: the opponent takes the best."""
    if not s.first_offer[cell]:
        s.first_offer[cell] = source
    elif s.first_offer[cell] != source:
        reach(s, distance, cell, distance[source] + 1)


cdef void two_distance(State *s, int player, int far_side, short *distance) noexcept nogil:
    cdef int line = s.size if far_side else 1
    cdef int i, j, k, cell, member, source, group, head = 0
    for i in range((s.size + 2) * STRIDE):
        distance[i] = FAR
        s.first_offer[i] = s.group_offers[i] = s.last_group_offer[i] = 0
    s.queued = 0
    for i in range(1, s.size + 1):
        cell = member = line * STRIDE + i if player == VERTICAL else i * STRIDE + line
        reach(s, distance, cell, 1)
        if s.stone[cell] != player or s.group_offers[s.group[cell]]:
            continue
        s.group_offers[s.group[cell]] = 2
        while True:
            for k in range(6):
                reach(s, distance, member + STEP[k], 1)
            member = s.next_in_group[member]
            if member == cell:
                break
    while head < s.queued:
        source = s.queue[head]
        head += 1
        for k in range(6):
            cell = member = source + STEP[k]
            group = s.group[cell]
            if s.stone[cell] != player:
                offer(s, distance, cell, source)
            elif s.group_offers[group] < 2 and s.last_group_offer[group] != source:
                s.group_offers[group] += 1
                s.last_group_offer[group] = source
                while True:
                    for j in range(6):
                        offer(s, distance, member + STEP[j], source)
                    member = s.next_in_group[member]
                    if member == cell:
                        break


cdef void place(State *s, int cell, int player) noexcept nogil:
    cdef int k, other, member
    s.stone[cell] = player
    s.group[cell] = s.next_in_group[cell] = cell
    for k in range(6):
        other, member = cell + STEP[k], cell
        if s.stone[other] != player or s.group[other] == s.group[cell]:
            continue
        while True:
            s.group[member] = s.group[other]
            member = s.next_in_group[member]
            if member == cell:
                break
        member = s.next_in_group[cell]
        s.next_in_group[cell] = s.next_in_group[other]
        s.next_in_group[other] = member


cdef Boolean Hex(long boardSize, long oppRow, long oppCol, long *moveRow, long *moveCol,
                 void *privStorage, Boolean newGame, Boolean playFirst) noexcept nogil:
    cdef State *s = <State *>privStorage
    cdef int me = VERTICAL if playFirst else HORIZONTAL
    cdef int opponent = VERTICAL + HORIZONTAL - me
    cdef int best = INT_MAX, move = 0, row, side, cell, total, value
    if newGame:
        s.size = boardSize
        memset(s.stone, BORDER, CELLS)
        for row in range(1, boardSize + 1):
            memset(&s.stone[row * STRIDE + 1], EMPTY, boardSize)
    if oppRow >= 0:
        place(s, (oppRow + 1) * STRIDE + oppCol + 1, opponent)
    s.random += oppRow * STRIDE + oppCol
    for side in range(4):
        two_distance(s, me if side < 2 else opponent, side & 1, s.distance[side])
    for cell in range(STRIDE, (boardSize + 1) * STRIDE):
        if s.stone[cell] != EMPTY:
            continue
        total = 0
        for side in range(4):
            total += s.distance[side][cell]
        s.random = s.random * 1664525U + 1013904223U
        value = total * 256 + (s.random >> 24)
        if value < best:
            best, move = value, cell
    place(s, move, me)
    moveRow[0] = move // STRIDE - 1
    moveCol[0] = move % STRIDE - 1
    return True
