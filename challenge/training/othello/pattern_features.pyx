"""The patterns of stored positions on 8 x 8, each as the mover's discs and the opponent's."""

from libc.stdint cimport int64_t, uint16_t, uint64_t

from challenge.othello._eval.network cimport (
    CODE_BYTES, HIDDEN, LINEAR_UNITS, MAX_WEIGHT, OUTPUT_BITS, STAGES, stage_of,
)
from challenge.othello._eval.patterns cimport (
    PATTERN_ENTRIES, TERMS, Features, Patterns, features_entries, features_of, patterns_start,
)
from challenge.training.address cimport address

import numpy as np

CODES, LAYER, HEADS = (PATTERN_ENTRIES, CODE_BYTES), (TERMS, HIDDEN), (STAGES, HIDDEN)
LINEAR, OUTPUT_ONE, LARGEST_WEIGHT = LINEAR_UNITS, 1 << OUTPUT_BITS, MAX_WEIGHT


def observe(boards):
    """The entries that each position picks, and its stage."""
    boards = np.ascontiguousarray(boards, np.uint64).reshape(-1, 2)
    picked, stages = np.zeros((len(boards), TERMS), np.uint16), np.zeros(len(boards), np.int64)
    cdef const uint64_t *discs = <uint64_t *>address(boards)
    cdef uint16_t *entries = <uint16_t *>address(picked)
    cdef int64_t *stage = <int64_t *>address(stages)
    cdef Patterns patterns
    cdef Features features
    cdef uint64_t mine, theirs
    cdef Py_ssize_t at
    patterns_start(&patterns)
    for at in range(len(boards)):
        mine, theirs = discs[2 * at], discs[2 * at + 1] & ~discs[2 * at]
        features = features_of(&patterns, mine, theirs)
        features_entries(&features, &patterns, mine, theirs, entries + at * TERMS)
        stage[at] = stage_of(mine, theirs)
    return picked, stages
