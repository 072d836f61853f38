# The part of a compiled board that every game shares. A game's _module.pyx fills in the rest.

from libc.stdint cimport uint64_t

from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort
from challenge._core.search.result cimport SearchRequest, SearchResult


# What a game's engine needs for a position, beside the caller's arguments.
cdef struct Defaults:
    Effort effort
    uint64_t position_hash      # picks the random numbers


cdef struct DepthLimits:
    uint64_t game               # the most moves that the game can still last
    uint64_t perft              # the deepest that count_lines goes


cdef struct Weights:
    const void *start
    size_t size


cdef class BoardBinding:
    cdef list played            # the moves so far
    cdef tuple move_of          # the move of each cell and of PASS_CELL, made once

    cdef int cell_of(self, object move, int size) except -1
    cdef int cell_on_board(self, object cell, int size) except -1
    cdef int take_back(self, int size) except -1
    cdef list cells_in(self, const uint64_t *rows, int size)

    # A copy that no other thread can reach while the GIL is released. The rest run on it.
    cdef BoardBinding frozen(self)
    cdef DepthLimits depth_limits(self) noexcept
    cdef uint64_t count_lines(self, int depth, Budget *budget) noexcept nogil
    # Adds to the first side's wins, the second's and the draws. It releases the GIL itself.
    cdef int play_out(
        self, uint64_t games, uint64_t *tally, Random *random, Budget *budget
    ) except -1
    cdef Weights own_weights(self) noexcept
    cdef Defaults engine_defaults(self) except *
    cdef void run_engine(self, const SearchRequest *request, SearchResult *result) noexcept nogil
    cdef void run_solver(self, const SearchRequest *request, SearchResult *result) noexcept nogil


cdef class Report:
    cdef SearchResult result
    cdef tuple move_of
    cdef readonly uint64_t nodes

    cdef object root_move(self, int index)
