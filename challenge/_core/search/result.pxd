# What every game's search is given, and what it gives back.

from libc.stdint cimport int16_t, int32_t, uint16_t, uint32_t, uint64_t

from challenge._core.random cimport Random
from challenge._core.search.budget cimport Budget, Effort


cdef enum:
    VALUE_ONE = 16384       # a value of 1: a sure win, or a score of one disc
    MAX_LINE = 64
    MAX_ROOT_MOVES = 384    # every move of Go; of a wider root, the best
    MAX_REPLIES = 12        # of the line behind each root move
    MAX_OWNERS = 361        # every point of Go


# The content of a weights file that has been checked against the board and the storage.
cdef struct LoadedWeights:
    const void *payload
    uint64_t key            # from the file's checksum; never 0
    bint is_resnet          # else it has the architecture of the compiled-in weights


cdef struct SearchRequest:
    Effort effort           # for this move
    uint64_t target_microseconds   # if not 0, the usual time, from which the search may depart
    Budget *budget          # counts the nodes
    Random *random
    const void *weights     # a payload
    void *storage
    size_t storage_size
    uint64_t weights_key    # goes into the workspace's tag, as it caches values; 0 if compiled in
    bint is_resnet
    bint explore            # for self-play: add noise to the root's priors, if the search has any
    bint explain            # for analysis: also gather what the choice of a move does not need


cdef enum Scale:
    SCALE_NONE              # the move was forced or hurried, so nothing was evaluated
    SCALE_OUTCOME           # the expected result, from -VALUE_ONE to VALUE_ONE
    SCALE_SCORE             # the game's own score, as its solver counts it, times VALUE_ONE
    SCALE_HEURISTIC         # an evaluation's own units, in which only the order has a meaning


cdef enum Bound:
    BOUND_NONE              # the move was not searched
    BOUND_UPPER             # alpha-beta showed only that it is worth no more
    BOUND_EQUAL


cdef struct RootMove:
    int32_t move
    int32_t value           # on the result's scale
    uint32_t visits         # in a Monte Carlo search; else 0
    Bound bound


# What a Monte Carlo search knows of a root move beside its value.
cdef struct RootDetail:
    int32_t margin          # what it is expected to win by, in points times VALUE_ONE
    bint has_margin
    uint16_t prior          # in proportion to the other moves'; 0 if not given
    uint16_t reply_count
    uint16_t replies[MAX_REPLIES]   # the expected play after it


# Moves are cells, and values are for the side to move at the root.
cdef struct SearchResult:
    int move                # -1 from a solver that was given a finished game, or ran out of time
    int value
    Scale scale
    bint exact              # the value is proved
    int line_length
    int root_count
    uint16_t line[MAX_LINE]               # the principal variation, which starts with the move
    RootMove root_moves[MAX_ROOT_MOVES]
    RootDetail details[MAX_ROOT_MOVES]    # of the root move with the same index
    int owner_count
    int16_t owners[MAX_OWNERS]            # in reading order; VALUE_ONE is surely the first side's


cdef inline SearchRequest search_request(
    Effort effort, Budget *budget, Random *random, const void *weights, void *storage, size_t size
) noexcept nogil:
    cdef SearchRequest request
    request.effort, request.budget, request.random = effort, budget, random
    request.weights, request.storage, request.storage_size = weights, storage, size
    request.weights_key, request.is_resnet, request.explore = 0, False, False
    request.explain, request.target_microseconds = False, 0
    return request


cdef inline void request_set_weights(
    SearchRequest *request, const LoadedWeights *weights, bint has_node_limit
) noexcept nogil:
    """A game's default effort counts its own search's nodes, so a RESNET's search has its own."""
    request.weights, request.weights_key = weights.payload, weights.key
    request.is_resnet = weights.is_resnet
    if weights.is_resnet and not has_node_limit:
        request.effort.nodes = 0


cdef inline void result_start(SearchResult *result, int move) noexcept nogil:
    """A move, of which nothing more is known yet."""
    result.move, result.value, result.scale, result.exact = move, 0, SCALE_NONE, False
    result.line[0], result.line_length, result.root_count = <uint16_t>move, move >= 0, 0
    result.owner_count = 0


cdef inline void result_set_value(
    SearchResult *result, int value, Scale scale, bint exact
) noexcept nogil:
    result.value, result.scale, result.exact = value, scale, exact


cdef inline bint result_extend_line(SearchResult *result, int move) noexcept nogil:
    """False if the line is full."""
    if result.line_length == MAX_LINE:
        return False
    result.line[result.line_length] = <uint16_t>move
    result.line_length += 1
    return True


cdef inline void result_add_root_move(SearchResult *result, RootMove move) noexcept nogil:
    cdef RootDetail *detail = &result.details[result.root_count]
    if result.root_count < MAX_ROOT_MOVES:
        detail.has_margin, detail.prior, detail.reply_count = False, 0, 0
        result.root_moves[result.root_count] = move
        result.root_count += 1
