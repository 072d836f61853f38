# Accordion's checker ("Assignment 3 Code Review", CS 509, Monmouth University, 2003), with a solver
# and the review's count of games. The assignment has no prototype; ours follow the 1997 entries'.
#
# Read it from the top: the storage, the three functions, the steps of the checker. Each function
# runs until it knows or its budget's time is up, and leaves its probes in the budget's nodes.

from libc.stdint cimport uint8_t, uint64_t

from challenge._core.search.budget cimport Budget, Effort, budget_check, budget_limit
from challenge._core.storage.frame cimport FRAME_BYTES, Frame
from challenge._core.storage.workspace cimport (
    WORKSPACE_ALIGNMENT, Workspace, storage_tail, workspace_borrow,
)
from challenge.accordion._eval.network cimport Network
from challenge.accordion._rules.tableau cimport (
    Deck, Line, Piles, Tableau, piles_find, tableau_equal, tableau_follow,
)
from challenge.accordion._search.backward cimport (
    ILLEGAL, LEGAL, UNDECIDED, BackwardSearch, Legality, search_backward,
)
from challenge.accordion._search.count cimport BigCount, count_deck
from challenge.accordion._search.forward cimport STYLES, ForwardSearch, search_forward
from challenge.accordion._search.frontier cimport FrontierMemory
from challenge.accordion._search.review cimport Review, search_as_reviewed
from challenge.accordion._solver.solver cimport Solver, branch_and_bound


cdef extern from "accordion_network_weights.h" nogil:
    const uint8_t *WEIGHTS "accordion_network_weights"   # setup.py makes it of network.weights


cdef enum:
    TABLE_BYTES = 1030896      # all that is left
    PROBES_PER_CHECK = 2048    # between two looks at the clock
    FIRST_PROBES = 4096        # for each search in the checker's first round


# One search runs at a time, and starts afresh. A larger storage lengthens either layout.
cdef union SearchMemory:
    FrontierMemory best_first
    uint8_t depth_first[TABLE_BYTES]     # a transposition table


# The whole megabyte.
cdef struct PrivStorage:
    Frame frame                          # not used; a game saved in it survives
    SearchMemory search
    uint8_t slack[WORKSPACE_ALIGNMENT]   # see workspace.pxd


# Below these, a method is a sum of Remedy flags: one of the code review's searches.
cdef enum Method:
    METHOD_BEST = 8
    METHOD_BACKWARD = 9       # the backward search and the horizons alone
    METHOD_KNOWN_LEGAL = 10   # the caller has moves that reach the tableau


# A legal tableau is winning if it has only `bound` piles, and is not if it has more than `fewest`.
cdef struct Verdict:
    Legality legality
    Line proof      # moves to a legal tableau; its length is -1 if no search reached it
    int fewest      # piles of the smallest tableau known
    Line smaller    # moves to that, if it is smaller than the one checked
    int bound       # no play leaves fewer piles


cdef struct Checker:
    const Deck *deck
    const Tableau *tableau
    Workspace room
    Budget *budget
    Verdict *verdict
    uint64_t time   # microseconds for the whole call
    int horizon     # the first that has not been reached
    bint solved     # the solver has finished


cdef inline void CheckTableau(
    const Deck *deck, const Tableau *tableau, int method, Verdict *verdict,
    void *privStorage, long storageSize, Budget *budget,
) noexcept nogil:
    """Whether a tableau of the deck's cards is legal, and whether it is winning."""
    cdef Checker checker
    cdef uint64_t probes = FIRST_PROBES
    checker.deck, checker.tableau, checker.budget, checker.verdict = deck, tableau, budget, verdict
    checker.time, checker.horizon, checker.solved = budget.limit.microseconds, 2, False
    checker.room = open_storage(privStorage, storageSize, budget)
    verdict.legality, verdict.proof.length = UNDECIDED, -1
    verdict.fewest, verdict.smaller.length, verdict.bound = deck.size, 0, 1
    if method == METHOD_KNOWN_LEGAL:
        record_legal(&checker)
    elif method < METHOD_BEST:
        check_as_reviewed(&checker, method)
        return

    # Each search is quick on most tableaus and lost on a few, so they take turns.
    while verdict.legality == UNDECIDED and has_time(&checker):
        check_round(&checker, method, probes)
        probes *= 4

    # A legal tableau is winning unless the solver finds a smaller one.
    allow(budget, 0, checker.time)
    if verdict.legality == LEGAL and verdict.fewest > verdict.bound and not checker.solved:
        check_by_solving(&checker)


cdef inline int SolveDeck(
    const Deck *deck, Line *best, void *privStorage, long storageSize, Budget *budget
) noexcept nogil:
    """Moves to a winning tableau. Returns a lower bound on the piles, which proves it if met."""
    cdef Solver solver
    branch_and_bound(&solver, deck, open_storage(privStorage, storageSize, budget), budget)
    best[0] = solver.best
    return solver.bound


cdef inline bint CountGames(
    const Deck *deck, BigCount *games, void *privStorage, long storageSize, Budget *budget
) noexcept nogil:
    """False if the count does not fit. It is incomplete if the budget has stopped."""
    return count_deck(games, deck, open_storage(privStorage, storageSize, budget), budget)


cdef inline Workspace open_storage(
    void *privStorage, size_t storageSize, Budget *budget
) noexcept nogil:
    """Nothing is cleared, and nothing is kept for the next call."""
    cdef PrivStorage *storage = <PrivStorage *>(
        workspace_borrow(privStorage, storageSize).start - FRAME_BYTES
    )
    allow(budget, 0, budget.limit.microseconds)
    return storage_tail(storage, storageSize, &storage.search)


cdef inline void allow(Budget *budget, uint64_t probes, uint64_t microseconds) noexcept nogil:
    """This many more probes, until this time from the start of the call. 0 is no limit."""
    budget_limit(budget, Effort(budget.progress.nodes + probes if probes else 0, microseconds),
                 PROBES_PER_CHECK)


cdef inline bint has_time(Checker *checker) noexcept nogil:
    allow(checker.budget, 0, checker.time)
    return not budget_check(checker.budget)


cdef inline bint takes_turn(Checker *checker, uint64_t probes) noexcept nogil:
    """Whether another search is called for. If so, it has this many probes."""
    if checker.verdict.legality != UNDECIDED or not has_time(checker):
        return False
    allow(checker.budget, probes, checker.time)
    return True


cdef inline void check_round(Checker *checker, int method, uint64_t probes) noexcept nogil:
    cdef int style
    # 1. Backwards, which is how most illegal tableaus show.
    if takes_turn(checker, probes):
        check_backward(checker, checker.deck.size)

    # 2. A fault among the first slots shows soonest when the others are left out.
    if takes_turn(checker, probes // 4):
        while checker.horizon < checker.deck.size and check_backward(checker, checker.horizon):
            checker.horizon += 2
    if method == METHOD_BACKWARD:
        return

    # 3. Forwards, in each style.
    for style in range(STYLES):
        if takes_turn(checker, probes):
            check_forward(checker, style)

    # 4. The checker must accept its own output, which has no moves. The solver finds it again.
    if not checker.solved and takes_turn(checker, probes):
        check_by_solving(checker)


cdef inline bint check_backward(Checker *checker, int horizon) noexcept nogil:
    """True if the tableau is legal as far as the horizon."""
    cdef BackwardSearch search
    cdef bint reached = LEGAL == search_backward(
        &search, checker.deck, checker.tableau, <const Network *>WEIGHTS, checker.room,
        checker.budget, horizon, True,
    )
    if reached and horizon == checker.deck.size:
        checker.verdict.proof = search.line
        record_legal(checker)
    elif not reached and not checker.budget.stopped:
        checker.verdict.legality = ILLEGAL
    return reached


cdef inline void check_forward(Checker *checker, int style) noexcept nogil:
    cdef ForwardSearch search
    cdef Legality found = search_forward(
        &search, checker.deck, checker.tableau, style, checker.room, checker.budget
    )
    if found == LEGAL:
        checker.verdict.proof = search.line
        record_legal(checker)
    elif found == ILLEGAL:
        checker.verdict.legality = ILLEGAL


cdef inline void check_by_solving(Checker *checker) noexcept nogil:
    cdef Solver solver
    branch_and_bound(&solver, checker.deck, checker.room, checker.budget)
    checker.verdict.bound = max(checker.verdict.bound, solver.bound)
    checker.solved = solver.fewest <= solver.bound
    record_line(checker, &solver.best)


cdef inline void check_as_reviewed(Checker *checker, int remedies) noexcept nogil:
    cdef Review review
    search_as_reviewed(&review, checker.deck, checker.tableau, remedies, checker.room,
                       checker.budget)
    if review.found:
        record_line(checker, &review.proof)
        record_line(checker, &review.best)
        if not checker.budget.stopped:
            checker.verdict.bound = checker.verdict.fewest
    elif not checker.budget.stopped:
        checker.verdict.legality = ILLEGAL


cdef inline void record_legal(Checker *checker) noexcept nogil:
    cdef Piles piles
    piles_find(&piles, checker.tableau)
    checker.verdict.legality = LEGAL
    checker.verdict.fewest = min(checker.verdict.fewest, piles.count)


cdef inline void record_line(Checker *checker, const Line *line) noexcept nogil:
    """A line proves the tableau legal if it ends there, and not winning if it ends smaller."""
    cdef Tableau reached
    cdef Piles piles
    if not tableau_follow(&reached, checker.deck, line):
        return
    piles_find(&piles, &reached)
    if tableau_equal(&reached, checker.tableau):
        checker.verdict.proof = line[0]
        record_legal(checker)
    elif piles.count < checker.verdict.fewest:
        checker.verdict.fewest, checker.verdict.smaller = piles.count, line[0]
