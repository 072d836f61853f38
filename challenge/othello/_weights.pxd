# The learned weights. setup.py turns patterns.weights and tips.weights into these read-only arrays.

from libc.stdint cimport uint8_t


cdef extern from "othello_patterns_weights.h" nogil:
    const uint8_t PATTERN_WEIGHTS "othello_patterns_weights" []

cdef extern from "othello_tips_weights.h" nogil:
    const uint8_t TIP_CODES "othello_tips_weights" []
