"""Calls the prototypes as another Cython package would."""

from challenge.prototypes cimport (
    ERROR_BOARD_SIZE, ERROR_DAMAGED_STORAGE, ERROR_NEWER_FORMAT, ERROR_OTHER_GAME,
    ERROR_SHORT_STORAGE, ILLEGAL_MOVE, Boolean, ConnectFour, Go, Hex, Othello, RouterRules, Rule,
)

CODES = [ILLEGAL_MOVE, ERROR_BOARD_SIZE, ERROR_SHORT_STORAGE, ERROR_OTHER_GAME,
         ERROR_DAMAGED_STORAGE, ERROR_NEWER_FORMAT]


cdef void *address(bytearray storage):
    if storage is None:
        return NULL
    return <char *>storage


def othello(long size, long row, long col, storage, long storage_size, bint new, bint first):
    cdef void *start = address(storage)
    cdef Boolean legal
    with nogil:
        legal = Othello(size, row, col, &row, &col, start, storage_size, new, first)
    return <bint>legal, row, col


def hex(long size, long row, long col, storage, bint new, bint first):
    cdef void *start = address(storage)
    cdef Boolean legal
    with nogil:
        legal = Hex(size, row, col, &row, &col, start, new, first)
    return <bint>legal, row, col


def go(long size, long row, long col, storage, long storage_size, bint new, bint first):
    cdef void *start = address(storage)
    cdef Boolean legal
    with nogil:
        legal = Go(size, row, col, &row, &col, start, storage_size, new, first)
    return <bint>legal, row, col


def connect4(
    long cols, long rows, long connect, long col, storage, long storage_size, bint new, bint first
):
    cdef void *start = address(storage)
    cdef Boolean legal
    with nogil:
        legal = ConnectFour(cols, rows, connect, col, &col, start, storage_size, new, first)
    return <bint>legal, col


def router(allowed, long bits, long max_rules, storage):
    cdef long values[8]
    cdef Rule rules[8]
    cdef void *start = address(storage)
    cdef long count = len(allowed), size = len(storage or ())
    assert count <= 8 and max_rules <= 8
    for index in range(count):
        values[index] = allowed[index]
    with nogil:
        count = RouterRules(values, count, bits, rules, max_rules, start, size)
    if count < 0:
        return count
    return [(rules[index].mask, rules[index].value, rules[index].allow) for index in range(count)]
