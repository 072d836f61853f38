# Words that several threads use at once. These operations order nothing else, so a load or a store
# costs no more than a plain one; each only promises that its word is read or written whole.

from libc.stdint cimport uint64_t


cdef extern from * nogil:
    """
    #define challenge_load(word) __atomic_load_n(word, __ATOMIC_RELAXED)
    #define challenge_store(word, value) __atomic_store_n(word, value, __ATOMIC_RELAXED)
    #define challenge_add(word, more) __atomic_fetch_add(word, more, __ATOMIC_RELAXED)
    """
    uint64_t atomic_load "challenge_load" (const uint64_t *word)
    void atomic_store "challenge_store" (uint64_t *word, uint64_t value)
    uint64_t atomic_add "challenge_add" (uint64_t *word, uint64_t more)
    # Stores `value` if the word is `expected`. This one comes after all earlier stores.
    bint atomic_replace "__sync_bool_compare_and_swap" (
        uint64_t *word, uint64_t expected, uint64_t value
    )
