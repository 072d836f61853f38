# A node of the tree, and PUCT (Rosin, "Multi-armed Bandits with Episode Context", 2011).
#
# An edge keeps its child's latest value, not a running mean, so transpositions share what they
# learn (Czech, Korus and Kersting, "Monte-Carlo Graph Search for AlphaZero", 2021).

from libc.stdint cimport int16_t, int64_t, uint8_t, uint16_t

from challenge._core.fixed_point cimport fixed_sqrt
from challenge._core.search.node_table cimport MAX_VISITS, NodeHead
from challenge._core.search.result cimport VALUE_ONE
from challenge.hex._eval.network cimport MAX_ESTIMATE, Evaluation, take_likeliest

cdef extern from *:
    """
    __attribute__((visibility("default"))) int TUNE[16];
    """
    int TUNE[16]

cdef enum:
    MAX_EDGES = 16


cdef struct Node:
    NodeHead head
    int16_t network_value        # values are for this node's mover, out of VALUE_ONE
    int16_t bias                 # what the candidate network misses here, once the node is refined
    uint8_t count                # of edges
    uint8_t is_refined           # by the residual network
    uint16_t cells[MAX_EDGES]
    uint16_t visits[MAX_EDGES]
    int16_t values[MAX_EDGES]
    uint8_t priors[MAX_EDGES]    # their square roots, out of 256


cdef inline int value_shifted(int value, int bias) noexcept nogil:
    """The value whose logit is the sum of theirs: tanh(a + b), from tanh a and tanh b."""
    cdef int divisor = max(VALUE_ONE + value * bias // VALUE_ONE, 1)
    return max(-MAX_ESTIMATE, min((value + bias) * VALUE_ONE // divisor, MAX_ESTIMATE))


cdef inline int edge_count(const Node *node) noexcept nogil:
    return min(node.count, <int>MAX_EDGES)


cdef inline void node_start(Node *node, Evaluation *evaluation) noexcept nogil:
    """Keep the moves of highest prior, in order."""
    cdef int count = min(evaluation.candidates.count, <int>MAX_EDGES), index, prior
    node.head.visits, node.network_value, node.count = 1, evaluation.value, count
    node.bias, node.is_refined = 0, False
    for index in range(count):
        node.cells[index] = take_likeliest(evaluation, &prior)
        node.priors[index] = max(4, min(fixed_sqrt(prior) >> 4, 255))
        node.visits[index] = node.values[index] = 0


cdef inline int node_value(const Node *node) noexcept nogil:
    """The mean of the network's value and of the edges', weighted by their visits."""
    cdef int64_t visits = 1, total = node.network_value
    cdef int index
    for index in range(edge_count(node)):
        total += node.visits[index] * node.values[index]
        visits += node.visits[index]
    return <int>(total // visits)


cdef inline void node_refine(Node *node, Evaluation *evaluation, int first_value) noexcept nogil:
    """Take the residual network's evaluation, and keep what was found of the moves that stay."""
    cdef Node old = node[0]
    cdef int searched = (node_value(node) + first_value) // 2, index, other
    node_start(node, evaluation)
    node.bias = value_shifted(evaluation.value, -searched) * TUNE[1] // 16
    node.is_refined = True
    for index in range(node.count):
        for other in range(edge_count(&old)):
            if old.cells[other] == node.cells[index]:
                node.visits[index] = old.visits[other]
                node.values[index] = value_shifted(old.values[other], node.bias)
                node.head.visits += old.visits[other]


cdef inline int node_select(const Node *node, int c_puct) noexcept nogil:
    """The highest Q + c_puct * P * sqrt(N) / (1 + n)."""
    cdef int64_t exploration = <int64_t>fixed_sqrt(node.head.visits + 1) * c_puct
    cdef int first_play_urgency = node_value(node) - c_puct // 10
    cdef int best = -(1 << 30), choice = 0, index, score
    for index in range(edge_count(node)):
        score = <int>(exploration * node.priors[index] * node.priors[index] >> 20)
        if node.visits[index]:
            score = node.values[index] + score // (1 + node.visits[index])
        else:
            score += first_play_urgency
        if score > best:
            best, choice = score, index
    return choice


cdef inline void node_update(Node *node, int edge, int value, int child_visits) noexcept nogil:
    """A child that the table has lost comes back knowing less than its edge, so it gets a share."""
    cdef int index
    node.visits[edge] += 1
    if 2 * child_visits < node.visits[edge]:
        value = node.values[edge] + (value - node.values[edge]) // node.visits[edge]
    node.values[edge] = value
    node.head.visits += 1
    if node.head.visits >= MAX_VISITS:
        node.head.visits -= node.head.visits // 4
        for index in range(MAX_EDGES):
            node.visits[index] -= node.visits[index] // 4
