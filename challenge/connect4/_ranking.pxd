# A list of columns, kept best first.

from libc.stdint cimport uint8_t

from challenge._core.cell cimport MAX_SIZE


cdef struct Ranking:
    int count
    uint8_t columns[MAX_SIZE]
    int keys[MAX_SIZE]


cdef inline void ranking_insert(Ranking *ranking, int col, int key) noexcept nogil:
    cdef int place = ranking.count
    while place and ranking.keys[place - 1] < key:
        ranking.keys[place] = ranking.keys[place - 1]
        ranking.columns[place] = ranking.columns[place - 1]
        place -= 1
    ranking.keys[place], ranking.columns[place] = key, <uint8_t>col
    ranking.count += 1


cdef inline void ranking_promote(Ranking *ranking, int place) noexcept nogil:
    """Move a column to the front. The keys mean nothing after this."""
    cdef uint8_t col = ranking.columns[place]
    while place:
        ranking.columns[place] = ranking.columns[place - 1]
        place -= 1
    ranking.columns[0] = col
