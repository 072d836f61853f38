# Depth-first proof-number search, df-pn (Nagai, "Df-pn Algorithm for Searching AND/OR Trees and
# Its Applications", 2002), within a region.
#
# A node's proof number estimates the work to show that its mover wins, and its disproof number
# that it loses. The network gives the first estimates. The search is focused (Arneson, Hayward and
# Henderson, "Solving Hex: Beyond Humans", 2010): it looks at only a few moves of a node at a time.
#
# A proof comes with a carrier: the winner would win even if the loser owned every other empty
# cell. So the loser's only moves worth trying, its must-play region, are those inside the carriers
# of all the opponent's threats and of all the refutations found so far. analysis.pxd keeps every
# proof, to use it again in other positions.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from challenge._core.bits cimport bits_last
from challenge._core.cell cimport MAX_SIZE
from challenge._core.fixed_point cimport LOG_ONE, fixed_exp2_minus, fixed_log2
from challenge._core.random cimport scramble
from challenge._core.search.budget cimport Budget, budget_spend
from challenge.hex._eval.features cimport MoveContext, context_after
from challenge.hex._eval.grid cimport EMPTY, point_of
from challenge.hex._eval.network cimport (
    Evaluation, Evaluator, evaluate, evaluation_nodes, take_likeliest,
)
from challenge.hex._rules.position cimport NOBODY
from challenge.hex._solver.analysis cimport (
    Analysis, find_connections, find_threats, learn_proof, match_proofs,
)
from challenge.hex._solver.cells cimport (
    Cells, cells_any, cells_count, cells_have, cells_meet, cells_within, no_cells, one_cell,
)
from challenge.hex._solver.connections cimport Carriers
from challenge.hex._solver.inferior cimport RegionState, fill_in
from challenge.hex._solver.region cimport Region, region_rows
from challenge.hex._solver.templates cimport Template, Templates, templates_oldest
from challenge.hex._solver.threats cimport NO_INDEX, Threats, threats_carrier


cdef enum:
    INFINITE = 1 << 30
    MAX_FOCUS = 6             # the children of a node that are searched at one time
    BUCKET_NODES = 4
    MAX_TEMPLATES = 1 << 14   # in each ring, which is read through at every node


cdef struct Child:
    uint64_t key               # of the position after the move; 0 until it has been opened
    uint32_t proof, disproof   # for the side that makes the move


# An entry of the transposition table. Moves are indexes into the region.
cdef struct ProofNode:
    uint64_t key
    RegionState state          # with dead and captured cells filled in
    Cells must_play            # less the moves that have been refuted
    Cells carrier              # with the winner's stones, the proof set; or so far, of a loss
    uint32_t proof, disproof   # 0 once the mover is shown to win, and to lose
    uint32_t work              # nodes spent below
    uint16_t seen[2]           # by side, how many proofs had been learned when it last looked
    uint8_t count              # of children
    uint8_t move               # the winning move or the last to be refuted, or NO_INDEX
    uint8_t child_moves[MAX_FOCUS]
    Child children[MAX_FOCUS]
    uint64_t checksum          # so that damage cannot pass for a proof


cdef struct Dfpn:
    Region region
    Analysis analysis
    Evaluator *evaluator
    ProofNode *table        # the transposition table
    uint32_t buckets
    uint64_t salt           # a hash of the subgame, which is part of every key
    Budget *budget
    const ProofNode *root   # whose best move is reported as progress


cdef inline void dfpn_start(
    Dfpn *dfpn, Evaluator *evaluator, Carriers *carriers, ProofNode *table, size_t nodes,
    Budget *budget,
) noexcept nogil:
    """The four rings of templates take up to a quarter of the table, at its end."""
    cdef Analysis *analysis = &dfpn.analysis
    cdef size_t size = nodes * sizeof(ProofNode)
    cdef uint32_t room = 1 << bits_last(min(size // 16 // sizeof(Template), <size_t>MAX_TEMPLATES))
    cdef Template *rings = <Template *>(table + nodes) - 4 * room
    cdef int side
    size -= 4 * room * sizeof(Template)
    dfpn.buckets = <uint32_t>min(size // sizeof(ProofNode) // BUCKET_NODES, <size_t>1 << 30)
    dfpn.evaluator, dfpn.table, dfpn.budget = evaluator, table, budget
    analysis.region, analysis.budget, analysis.hsearch.carriers = &dfpn.region, budget, carriers
    for side in range(2):
        analysis.proofs[side] = Templates(rings + side * room, room, 0)
        analysis.links[side] = Templates(rings + (2 + side) * room, room, 0)


cdef inline uint64_t hash_words(const void *data, size_t size, uint64_t salt) noexcept nogil:
    """Unlike a checksum, it tells apart positions that differ by a few stones in a pattern."""
    cdef uint64_t word = 0
    cdef size_t offset
    for offset in range(0, size, 8):
        memcpy(&word, <const char *>data + offset, 8)
        salt = scramble(salt + word) + 1
    return salt


cdef inline uint64_t node_checksum(const ProofNode *node) noexcept nogil:
    return hash_words(node, sizeof(ProofNode) - 8, 0)


cdef inline ProofNode *tt_bucket(const Dfpn *dfpn, uint64_t key) noexcept nogil:
    return dfpn.table + ((key >> 32) * dfpn.buckets >> 32) * BUCKET_NODES


cdef inline bint tt_probe(const Dfpn *dfpn, uint64_t key, ProofNode *node) noexcept nogil:
    cdef const ProofNode *bucket = tt_bucket(dfpn, key)
    cdef int index
    for index in range(BUCKET_NODES):
        if bucket[index].key == key:
            node[0] = bucket[index]   # the copy is checked, as the table could change meanwhile
            if node.key == key and node.checksum == node_checksum(node):
                return True
    return False


cdef inline uint32_t tt_priority(const Dfpn *dfpn, const ProofNode *node) noexcept nogil:
    """A key's low bits are those of its subgame's salt. Other subgames' nodes go first."""
    return node.work if (node.key ^ dfpn.salt) & 0xFFFF == 0 else 0


cdef inline void tt_store(const Dfpn *dfpn, ProofNode *node) noexcept nogil:
    """Replaces the node in its bucket that took the least work."""
    cdef ProofNode *bucket = tt_bucket(dfpn, node.key)
    cdef int victim = 0, index
    for index in range(BUCKET_NODES):
        if bucket[index].key == node.key:
            victim = index
            break
        if tt_priority(dfpn, bucket + index) < tt_priority(dfpn, bucket + victim):
            victim = index
    node.checksum = node_checksum(node)
    bucket[victim] = node[0]


cdef inline void node_set_solved(ProofNode *node, bint is_won) noexcept nogil:
    node.proof = 0 if is_won else INFINITE
    node.disproof = INFINITE - node.proof


cdef inline void node_set_lost(Dfpn *dfpn, ProofNode *node, int side) noexcept nogil:
    node.carrier = learn_proof(&dfpn.analysis, 1 - side, node.carrier & node.state.free,
                               node.state.stones[1 - side])
    node_set_solved(node, False)


cdef inline bint node_take_win(ProofNode *node, const Threats *own, int side) noexcept nogil:
    """Any threat of the mover's own is a win."""
    if own.count:
        node.move, node.carrier = own.key, own.list[0].carrier | node.state.stones[side]
        node_set_solved(node, True)
    return own.count


cdef inline void dfpn_open(Dfpn *dfpn, ProofNode *node, RegionState state, int side) noexcept nogil:
    """Fetch a position from the table, or else find out all that needs no search."""
    cdef Analysis *analysis = &dfpn.analysis

    # 1. Fill in dead and captured cells, and probe the transposition table.
    cdef int winner = fill_in(&state, &dfpn.region, analysis.graphs)
    cdef uint64_t key = hash_words(&state, sizeof(RegionState), scramble(dfpn.salt + side))
    key = (key | 1 << 16) >> 16 << 16 | dfpn.salt & 0xFFFF   # never 0; see tt_priority
    budget_spend(dfpn.budget, 1)
    if tt_probe(dfpn, key, node):
        return
    memset(node, 0, sizeof(ProofNode))
    node.key, node.state, node.move = key, state, NO_INDEX
    if winner != NOBODY:
        node.carrier = state.stones[winner]
        node_set_solved(node, winner == side)
        return

    # 2. The mover's own threats. Below the root, the parent's H-search has looked for them.
    node.seen[0], node.seen[1] = analysis.proofs[0].count, analysis.proofs[1].count
    match_proofs(analysis, &state, side, templates_oldest(&analysis.proofs[side]), state.free)
    if node == dfpn.root:
        find_connections(analysis, &state, side, True)
    if node_take_win(node, &analysis.threats, side):
        return

    # 3. The opponent's threats give the must-play region.
    find_threats(analysis, &state, side)
    node.must_play = analysis.threats.must_play
    node.carrier = threats_carrier(&analysis.threats, state.free)
    node.proof = node.disproof = 1
    if not cells_any(node.must_play):
        node_set_lost(dfpn, node, side)


cdef inline void dfpn_narrow(Dfpn *dfpn, ProofNode *node, int side) noexcept nogil:
    """After a move is refuted, look again: what that taught may refute others, or all."""
    cdef const Threats *threats = &dfpn.analysis.threats
    cdef RegionState state = node.state
    cdef Cells carrier
    cdef int kept = 0, child
    fill_in(&state, &dfpn.region, dfpn.analysis.graphs)
    find_threats(&dfpn.analysis, &node.state, side)
    budget_spend(dfpn.budget, 1)
    node.seen[1 - side] = dfpn.analysis.proofs[1 - side].count
    carrier = threats_carrier(threats, node.state.free)
    if cells_within(threats.must_play, node.must_play):
        if (cells_any(node.must_play)
                or cells_count(carrier) < cells_count(node.carrier & node.state.free)):
            node.carrier = carrier
    elif not cells_within(node.must_play, threats.must_play):
        node.carrier |= carrier
    node.must_play &= threats.must_play
    for child in range(node.count):
        node.children[kept] = node.children[child]
        node.child_moves[kept] = node.child_moves[child]
        kept += cells_have(node.must_play, node.child_moves[child])
    node.count = kept
    if not cells_any(node.must_play):
        node_set_lost(dfpn, node, side)


cdef inline void match_new_proofs(Analysis *analysis, ProofNode *node, int side) noexcept nogil:
    cdef const Templates *proofs = &analysis.proofs[side]
    cdef uint32_t unseen = <uint16_t>(proofs.count - node.seen[side])
    match_proofs(analysis, &node.state, side,
                 proofs.count - min(unseen, proofs.count, proofs.room), node.must_play)
    node.seen[side] = proofs.count


cdef inline bint dfpn_catch_up(Dfpn *dfpn, ProofNode *node, int side) noexcept nogil:
    """Use the proofs that have been learned since the node was last visited. True if solved."""
    cdef const Threats *threats = &dfpn.analysis.threats
    cdef int index
    if not (node.proof and node.disproof):
        return True
    match_new_proofs(&dfpn.analysis, node, side)
    if node_take_win(node, threats, side):
        return True
    match_new_proofs(&dfpn.analysis, node, 1 - side)
    if cells_within(node.must_play, threats.must_play):
        return False
    for index in range(threats.count):
        if not cells_within(node.must_play, threats.list[index].defences):
            node.carrier |= threats.list[index].carrier
            node.must_play &= threats.list[index].defences
    dfpn_narrow(dfpn, node, side)
    return not node.disproof


cdef inline void set_grid(Dfpn *dfpn, const RegionState *state) noexcept nogil:
    """Show the evaluator a position. Dead cells may go to either side."""
    cdef int index
    for index in range(dfpn.region.count):
        dfpn.evaluator.grid.owner[point_of(dfpn.region.cells[index])] = (
            <int>EMPTY if cells_have(state.free, index) else cells_have(state.stones[1], index)
        )


cdef inline uint32_t work_estimate(int doublings) noexcept nogil:
    """256, doubled this many times out of LOG_ONE."""
    return 1 + fixed_exp2_minus(max(0, min(8 * LOG_ONE - doublings, 16 * LOG_ONE)))


cdef inline Child new_child(int logit, int prior, int empties) noexcept nogil:
    """A win is hard to prove if the position's logit or the move's prior is low. Either outcome
    is harder with more empty cells. The factors were fitted on random positions of 7x7 and 8x8."""
    cdef int surprise = 16 * LOG_ONE - fixed_log2(prior), size = 10 * (empties - 30)
    return Child(0, work_estimate(size + LOG_ONE // 4 + (26 * surprise - 29 * logit) // 32),
                 work_estimate(size + 7 * logit // 32))


cdef inline void dfpn_widen(Dfpn *dfpn, ProofNode *node, MoveContext context) noexcept nogil:
    """Fill the focus, two moves and a third of the must-play region, with the highest priors."""
    cdef uint64_t allowed[MAX_SIZE]
    cdef Evaluation evaluation
    cdef Cells focus = no_cells()
    cdef int moves = cells_count(node.must_play), index, prior, cell
    cdef int wanted = min(moves, 2 + 5 * moves // 16, <int>MAX_FOCUS)
    if node.count >= wanted:
        return
    for index in range(node.count):
        focus |= one_cell(node.child_moves[index])
    set_grid(dfpn, &node.state)
    region_rows(&dfpn.region, node.must_play, allowed)
    evaluate(dfpn.evaluator, &evaluation, context, node.key, 1, allowed)
    budget_spend(dfpn.budget, evaluation_nodes(dfpn.evaluator.grid.size))
    while node.count < wanted:
        cell, index = take_likeliest(&evaluation, &prior), 0
        while dfpn.region.cells[index] != cell:
            index += 1
        if not cells_have(focus, index):
            node.child_moves[node.count] = index
            node.children[node.count] = new_child(evaluation.logit, prior,
                                                  cells_count(node.state.free))
            node.count += 1


cdef inline void dfpn_update(
    Dfpn *dfpn, ProofNode *node, int child, const ProofNode *reply, int side
) noexcept nogil:
    """Back up a child's numbers. Its refutation cuts the must-play region to its proof set."""
    cdef int winner = side if reply.proof else 1 - side
    cdef Cells proof = reply.carrier, move = one_cell(node.child_moves[child])
    cdef Cells captured = reply.state.stones[winner] & node.state.free & ~move
    node.children[child] = Child(reply.key, reply.disproof, reply.proof)
    if reply.proof and reply.disproof:
        return
    node.move = node.child_moves[child]
    if cells_meet(proof, captured):   # the capture may rest on any of these
        proof |= captured | node.state.stones[winner]
        if winner == side:
            proof = learn_proof(&dfpn.analysis, side, proof & node.state.free & ~move,
                                node.state.stones[side] | move)
    if winner == side:
        node.carrier = proof
        node_set_solved(node, True)
    else:
        node.carrier |= proof
        node.must_play &= proof & ~move
        dfpn_narrow(dfpn, node, side)


cdef inline void dfpn_search(
    Dfpn *dfpn, ProofNode *node, MoveContext context, uint32_t proof_threshold,
    uint32_t disproof_threshold,
) noexcept nogil:
    """Nagai's MID: search until the node is solved, or one of its numbers reaches its threshold."""
    cdef uint64_t started = dfpn.budget.progress.nodes, total
    cdef uint32_t second, least
    cdef ProofNode reply
    cdef RegionState state
    cdef int best, child, move
    while not dfpn_catch_up(dfpn, node, context.side):
        # 1. The proof number is the least of the children's, and the disproof number their sum.
        # A move outside the focus adds a quarter as much as the easiest one inside it.
        dfpn_widen(dfpn, node, context)
        best, second, least, total = 0, INFINITE, INFINITE, 0
        for child in range(node.count):
            total += node.children[child].disproof
            least = min(least, node.children[child].disproof)
            if node.children[child].proof < node.children[best].proof:
                second, best = node.children[best].proof, child
            elif child != best:
                second = min(second, node.children[child].proof)
        total += <uint64_t>least * (cells_count(node.must_play) - node.count) // 4
        node.proof = node.children[best].proof
        node.disproof = <uint32_t>min(total, <uint64_t>INFINITE - 1)
        if (node.proof >= proof_threshold or node.disproof >= disproof_threshold
                or dfpn.budget.stopped):
            break

        # 2. Open the most-proving child.
        move = node.child_moves[best]
        if not (node.children[best].key and tt_probe(dfpn, node.children[best].key, &reply)):
            state = node.state
            state.free &= ~one_cell(move)
            state.stones[context.side] |= one_cell(move)
            dfpn_open(dfpn, &reply, state, 1 - context.side)
        budget_spend(dfpn.budget, 1)
        if node == dfpn.root:
            dfpn.budget.progress.move = dfpn.region.cells[move]

        # 3. Search it until it is half again as hard as the second best, which saves much coming
        # and going: the 1 + epsilon trick (Pawlewicz and Lew, "Improving Depth-First PN-Search",
        # 2006).
        dfpn_search(dfpn, &reply, context_after(context, dfpn.region.cells[move]),
                    disproof_threshold - node.disproof + node.children[best].disproof,
                    min(proof_threshold, second + second // 2 + 1))
        dfpn_update(dfpn, node, best, &reply, context.side)

    # 4. Store the node in the transposition table.
    node.work = <uint32_t>min(node.work + dfpn.budget.progress.nodes - started + 1,
                              <uint64_t>INFINITE)
    tt_store(dfpn, node)


cdef inline void dfpn_run(
    Dfpn *dfpn, ProofNode *root, MoveContext context, uint64_t salt, bint may_search
) noexcept nogil:
    """Search until the budget stops, or just open the root. Its carrier includes captured cells."""
    cdef RegionState whole
    cdef int side
    for side in range(2):
        whole.stones[side] = no_cells()
        dfpn.analysis.proofs[side].count = dfpn.analysis.links[side].count = 0
    whole.free, dfpn.salt, dfpn.root = dfpn.region.whole, salt, root
    dfpn_open(dfpn, root, whole, context.side)
    if may_search:
        dfpn_search(dfpn, root, context, INFINITE, INFINITE)
    root.carrier |= root.state.stones[context.side if root.disproof else 1 - context.side]
    set_grid(dfpn, &whole)
