# How much the search on 8 x 8 may leave out: the margins of its cutoffs, and its reductions.
#
# They were tuned together by SPSA (Spall, "Multivariate Stochastic Approximation Using a
# Simultaneous Perturbation Gradient Approximation", 1992), in games against itself on a clock.
# Most are linear, in hundredths of a disc or of a ply. The evaluation errs more as the board fills,
# so the margins grow.

from challenge.othello._eval.network cimport DISC


cdef inline int probcut_depth(int empties, int depth) noexcept nogil:
    """Of the search that predicts one to `depth`: about half."""
    if depth == empties:
        return max(depth // 2 - 2, 0)
    return (58 * depth - 20) // 100


cdef inline int probcut_margin(int empties, int depth, int selectivity) noexcept nogil:
    """How far outside the window that search must end."""
    if depth == empties:
        return DISC * (370 + 360 * selectivity) // 100
    return DISC * (382 + (5 * depth - 7 * empties) // 2) // 100


cdef inline int static_margin(int depth, int margin) noexcept nogil:
    """With the evaluation this far outside, even that search is left out."""
    return margin * (325 + 23 * depth) // 100


cdef inline int futility_margin(int empties, bint is_above) noexcept nogil:
    """How far above or below the window the evaluation must be, to stand for two plies."""
    return DISC * (400 if is_above else 650) * (82 - empties) // 3700


cdef inline int reduced_depth(int depth, int index) noexcept nogil:
    """At which a late move must first look good."""
    return max(depth - (260 + 8 * depth + 7 * min(index, 8)) // 100, 1)
