# The shipped weights: read-only arrays that setup.py makes of the two .weights files.
# A search never names them. It gets its weights through SearchRequest.

from libc.stdint cimport uint8_t

from challenge.othello._eval.evaluator cimport LargeWeights
from challenge.othello._eval.network cimport PatternNetwork


cdef extern from "othello_patterns_weights.h" nogil:
    const uint8_t *PATTERN_WEIGHTS "othello_patterns_weights"

cdef extern from "othello_frontier_weights.h" nogil:
    const uint8_t *FRONTIER_WEIGHTS "othello_frontier_weights"


cdef inline const void *default_weights(int size) noexcept nogil:
    return PATTERN_WEIGHTS if size == 8 else FRONTIER_WEIGHTS


cdef inline size_t weights_size(int size) noexcept nogil:
    return sizeof(PatternNetwork) if size == 8 else sizeof(LargeWeights)
