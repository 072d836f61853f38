# Where things lie in privStorage. docs/storage.md draws it.
#
# The Header and the moves are the stored format, which every later release must read.
# The rest is cache, thrown away whenever it does not carry the expected tag.
#
# The buffer can start at any address, so the Frame is only ever copied in and out, and the
# workspace behind it slides to the next multiple of 8.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy, memmove, memset

from challenge._core.canary cimport CANARY_BYTES, Canary, canaries_lift, canary_place
from challenge._core.random cimport scramble


cdef enum:
    MEGABYTE = 1048576
    STORAGE_MAGIC = 0x37394350   # "PC97"
    STORAGE_FORMAT = 1
    MAX_MOVES = 8192             # 64 x 64 Othello with a pass after every move
    SNAPSHOT_BYTES = 1200
    WORKSPACE_ALIGNMENT = 8


cdef enum GameId:
    GAME_OTHELLO = 1
    GAME_HEX = 2
    GAME_GO = 3
    GAME_CONNECT4 = 4


cdef struct Settings:
    uint32_t magic
    uint32_t format
    uint64_t nodes          # for each move; 0 if not set
    uint64_t microseconds   # for the whole game; 0 if not set
    uint64_t seed
    uint64_t checksum       # of the fields above


cdef struct Record:
    uint8_t game            # a GameId, or 0 before the first game
    uint8_t side            # 0 if the entry moves first
    uint8_t rows, cols
    uint16_t variant        # Connect Four's number in a row; else 0
    uint16_t move_count
    uint64_t spent          # microseconds, counted only when Settings has a limit on them
    uint64_t checksum       # of the fields above and the moves


cdef struct Header:
    Settings settings
    Record record


cdef struct Snapshot:
    uint64_t checksum       # of the bytes, their layout and the Record that they follow from
    uint8_t position[SNAPSHOT_BYTES]


cdef struct WorkspaceLabel:
    uint64_t tag            # whose tables these are, and for what
    uint64_t shift          # bytes between the Frame and the workspace


cdef struct Frame:
    Header header
    uint16_t moves[MAX_MOVES]
    Canary after_moves
    Snapshot snapshot
    Canary after_snapshot
    WorkspaceLabel label
    Canary after_label


cdef enum:
    MOVES_OFFSET = 64
    SNAPSHOT_OFFSET = MOVES_OFFSET + 2 * MAX_MOVES + CANARY_BYTES
    LABEL_OFFSET = SNAPSHOT_OFFSET + 8 + SNAPSHOT_BYTES + CANARY_BYTES
    FRAME_BYTES = LABEL_OFFSET + 16 + CANARY_BYTES


cdef struct Workspace:
    uint8_t *start          # aligned to WORKSPACE_ALIGNMENT
    size_t size


cdef inline uint64_t checksum_of(const void *data, size_t pairs, uint64_t salt) noexcept nogil:
    """Fletcher's two running sums over `pairs` 16-bit numbers, taken two at a time."""
    cdef const uint8_t *source = <const uint8_t *>data
    cdef uint64_t total = 1, weighted = 0
    cdef uint32_t word = 0
    cdef size_t index
    for index in range(pairs // 2):
        memcpy(&word, source + 4 * index, 4)
        total += word
        weighted += total
    if pairs % 2:
        word = 0
        memcpy(&word, source + 2 * (pairs - 1), 2)
        total += word
        weighted += total
    return scramble(scramble(salt + total) + weighted)


cdef inline bint snapshot_load(
    const void *storage, uint64_t salt, void *position, size_t size
) noexcept nogil:
    """Copy out the cached position. False if it was not stored with this salt, or is damaged."""
    cdef const uint8_t *snapshot = <const uint8_t *>storage + SNAPSHOT_OFFSET
    cdef uint64_t checksum = 0
    memcpy(&checksum, snapshot, 8)
    memcpy(position, snapshot + 8, size)
    return checksum == checksum_of(position, size // 2, salt)


cdef inline void snapshot_store(
    void *storage, uint64_t salt, const void *position, size_t size
) noexcept nogil:
    cdef uint8_t *snapshot = <uint8_t *>storage + SNAPSHOT_OFFSET
    cdef uint64_t checksum = checksum_of(position, size // 2, salt)
    memcpy(snapshot, &checksum, 8)
    memcpy(snapshot + 8, position, size)


cdef inline uint64_t workspace_tag(GameId game, int layout, int purpose, int size) noexcept nogil:
    return <uint64_t>game << 48 | <uint64_t>layout << 32 | <uint64_t>purpose << 16 | size


cdef inline size_t workspace_size(size_t storage_size) noexcept nogil:
    return storage_size - FRAME_BYTES - WORKSPACE_ALIGNMENT - CANARY_BYTES


cdef inline void frame_guard(const void *storage) noexcept nogil:
    canary_place(<const uint8_t *>storage + SNAPSHOT_OFFSET - CANARY_BYTES)
    canary_place(<const uint8_t *>storage + LABEL_OFFSET - CANARY_BYTES)
    canary_place(<const uint8_t *>storage + FRAME_BYTES - CANARY_BYTES)


cdef inline WorkspaceLabel workspace_label(void *storage, size_t size, uint64_t tag) noexcept nogil:
    cdef size_t base = <size_t>storage + FRAME_BYTES
    return WorkspaceLabel(scramble(scramble(tag) + size), -base % <size_t>WORKSPACE_ALIGNMENT)


cdef inline void workspace_adopt(void *storage, size_t size, uint64_t tag) noexcept nogil:
    """Label storage that is new, so that workspace_open need not clear a large one again.

    For callers that are promised all zeros or an earlier call's leavings. Those show at the start.
    """
    cdef const uint8_t *start = <const uint8_t *>storage
    cdef WorkspaceLabel label = workspace_label(storage, size, tag)
    if not start[LABEL_OFFSET] and not start[0] and not memcmp(start, start + 1, 2 * FRAME_BYTES):
        memcpy(<uint8_t *>storage + LABEL_OFFSET, &label, sizeof(WorkspaceLabel))


cdef inline Workspace workspace_open(void *storage, size_t size, uint64_t tag) noexcept nogil:
    """The search's part of the storage: as it was left under this tag, or else all zero.

    Nothing guards its content, so a search must survive any bytes that it finds there.
    """
    cdef uint8_t *base = <uint8_t *>storage + FRAME_BYTES
    cdef WorkspaceLabel found
    cdef WorkspaceLabel label = workspace_label(storage, size, tag)
    cdef Workspace workspace = Workspace(base + label.shift, workspace_size(size))
    memcpy(&found, <uint8_t *>storage + LABEL_OFFSET, sizeof(WorkspaceLabel))
    canaries_lift(base, size - FRAME_BYTES)
    if found.tag != label.tag or found.shift >= WORKSPACE_ALIGNMENT:
        memset(workspace.start, 0, workspace.size)
    elif found.shift != label.shift:
        memmove(workspace.start, base + found.shift, workspace.size)
    memcpy(<uint8_t *>storage + LABEL_OFFSET, &label, sizeof(WorkspaceLabel))
    frame_guard(storage)
    canary_place(workspace.start + workspace.size)
    return workspace


cdef inline void workspace_forget(void *storage) noexcept nogil:
    memset(<uint8_t *>storage + LABEL_OFFSET, 0, sizeof(WorkspaceLabel))


cdef inline Workspace workspace_borrow(void *storage, size_t size) noexcept nogil:
    """The same room uncleared, for a search that reads only what it wrote in this call."""
    cdef size_t shift = workspace_label(storage, size, 0).shift
    workspace_forget(storage)
    return Workspace(<uint8_t *>storage + FRAME_BYTES + shift, workspace_size(size))
