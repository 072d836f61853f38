"""The two searches for legality, each alone and with a limit."""

from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy, memset

from challenge._core.search.budget cimport Budget, Effort, budget_limit, budget_start
from challenge._core.storage.workspace cimport Workspace
from challenge.accordion._eval.network cimport Network
from challenge.accordion._rules.tableau cimport END, Deck, Tableau, deck_set
from challenge.accordion._search.backward cimport (
    LEGAL, UNDECIDED, BackwardSearch, Legality, search_backward,
)
from challenge.accordion._search.forward cimport ForwardSearch, search_forward


cdef extern from "accordion_network_weights.h":
    const uint8_t accordion_network_weights[]


def search(
    bytes faces, bint usual, bytes cards, int horizon, uint64_t probes, bint best_first, style,
    bytearray storage,
):
    """(legal or None, the line, probes). `cards` are a Tableau's bytes. A style means forwards."""
    cdef Deck deck
    cdef Tableau target
    cdef Budget budget
    cdef BackwardSearch backward
    cdef ForwardSearch forward
    cdef Legality found
    cdef Workspace room = Workspace(<uint8_t *><char *>storage, len(storage))
    deck_set(&deck, faces, len(faces), usual)
    memset(&target, END, sizeof(Tableau))
    memcpy(&target, <char *>cards, len(cards))
    budget_start(&budget, NULL)
    budget_limit(&budget, Effort(probes, 0), 2048)
    if style is None:
        found = search_backward(
            &backward, &deck, &target, <const Network *>accordion_network_weights, room, &budget,
            horizon, best_first,
        )
        line = (<char *>backward.line.moves)[:backward.line.length]
    else:
        found = search_forward(&forward, &deck, &target, style, room, &budget)
        line = (<char *>forward.line.moves)[:forward.line.length]
    return None if found == UNDECIDED else found == LEGAL, line, budget.progress.nodes
