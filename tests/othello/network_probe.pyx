"""The network for 8 x 8, on one position."""

from libc.stdint cimport uint16_t, uint64_t

from challenge._core.bits cimport HAS_AVX2
from challenge.othello._eval.network cimport PatternNetwork, has_vnni, network_evaluate
from challenge.othello._eval.patterns cimport (
    TERMS, Features, Patterns, features_entries, features_of, patterns_start,
)

AVX2, VNNI = HAS_AVX2, has_vnni()


def evaluate(bytes payload, uint64_t mine, uint64_t theirs):
    """The value, and the entries that it comes from."""
    cdef const PatternNetwork *network = <const PatternNetwork *><const char *>payload
    cdef uint16_t entries[TERMS]
    cdef Patterns patterns
    patterns_start(&patterns)
    cdef Features features = features_of(&patterns, mine, theirs)
    features_entries(&features, &patterns, mine, theirs, entries)
    value = network_evaluate(network, &patterns, &features, mine, theirs)
    return value, [entries[term] for term in range(TERMS)]
