# Where things lie in the workspace. docs/connect4.md draws it.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.canary cimport Canary, canary_place
from challenge._core.storage cimport (
    GAME_CONNECT4, Workspace, workspace_adopt, workspace_open, workspace_tag,
)
from challenge.connect4._lookahead cimport GUESSES, Guess
from challenge.connect4._rules cimport Position
from challenge.connect4._table cimport Table, table_start


cdef enum:
    LAYOUT = 1   # raise it when anything in the workspace changes its form or its meaning


cdef struct Memory:
    Guess guesses[GUESSES]
    Canary after_guesses
    uint64_t table[1]       # the solver's two tiers, which go on to the end of the storage


cdef inline uint64_t memory_tag(const Position *position) noexcept nogil:
    return workspace_tag(
        GAME_CONNECT4, LAYOUT, position.connect, position.cols << 8 | position.rows
    )


cdef inline void memory_adopt(void *storage, size_t size, const Position *position) noexcept nogil:
    workspace_adopt(storage, size, memory_tag(position))


cdef inline Memory *memory_open(
    void *storage, size_t size, const Position *position, Table *table
) noexcept nogil:
    cdef Workspace workspace = workspace_open(storage, size, memory_tag(position))
    cdef Memory *memory = <Memory *>workspace.start
    cdef uint8_t *tiers = <uint8_t *>&memory.table[0]
    canary_place(&memory.after_guesses)
    table_start(table, tiers, workspace.size - (tiers - workspace.start))
    return memory
