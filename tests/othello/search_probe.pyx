"""Parts of the search on 8 x 8."""

from libc.stdint cimport uint64_t

from challenge._core.search.budget cimport Budget, Effort, budget_start, clock_microseconds
from challenge._core.search.result cimport SearchRequest, search_request
from challenge.othello._eval.network cimport network_evaluate
from challenge.othello._eval.patterns cimport features_of
from challenge.othello._search.near_leaves cimport search_near_leaves
from challenge.othello._search.node cimport Node, Search, search_start
from challenge.othello._search.pruning cimport futility_margin
from challenge.othello._search.time_management cimport Pace, allow_overtime, pace_is_spent
from challenge.othello._search.transposition_table cimport TranspositionTable, TTSlot


cdef class Searcher:
    """It keeps its cache and its history from call to call."""

    cdef Search search
    cdef Budget budget
    cdef TTSlot slots[4096]
    cdef bytes weights

    def __init__(self, bytes weights):
        self.weights = weights
        budget_start(&self.budget, NULL)
        search_start(&self.search, TranspositionTable(&self.slots[0], 1024, 0), &self.budget,
                     <const char *>weights, False)

    cdef Node node(self, uint64_t mine, uint64_t theirs):
        return Node(features_of(&self.search.patterns, mine, theirs), mine, theirs)

    def evaluate(self, mine, theirs):
        """With no cache, and no incremental features."""
        cdef Node node = self.node(mine, theirs)
        return network_evaluate(
            self.search.network, &self.search.patterns, &node.features, mine, theirs
        )

    def near_leaves(self, mine, theirs, depth, alpha, beta):
        """The value, and the nodes that it took."""
        cdef Node node = self.node(mine, theirs)
        self.budget.progress.nodes = 0
        value = search_near_leaves(&self.search, &node, depth, alpha, beta)
        return value, self.budget.progress.nodes


def futility_margins(empties):
    return futility_margin(empties, False), futility_margin(empties, True)


def overtime(planned, left):
    """The target and the limit."""
    cdef SearchRequest request = search_request(Effort(0, planned), NULL, NULL, NULL, NULL, 0)
    allow_overtime(&request, left)
    return request.target_microseconds, request.effort.microseconds


def is_spent(target, elapsed, rival_percent, unrest):
    cdef Pace pace = Pace(0, 100_000, 1000 * rival_percent, unrest)
    cdef Budget budget
    budget_start(&budget, NULL)
    budget.started = 0
    pace.target = target * clock_microseconds() // elapsed   # as if `elapsed` had passed
    return bool(pace_is_spent(&pace, &budget))
