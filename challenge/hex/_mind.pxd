# What the engine and the solver share: the layout of the workspace, and their tools on the stack.

from libc.stdint cimport uint32_t, uint64_t

from challenge._core.budget cimport Budget, budget_spend
from challenge._core.canary cimport Canary, canary_place
from challenge._core.random cimport Random, random_next, scramble
from challenge._core.storage cimport GAME_HEX, Workspace, workspace_open, workspace_tag
from challenge.hex._cells cimport REGION_CELLS
from challenge.hex._connections cimport BUNDLES, Carriers
from challenge.hex._features cimport Moment
from challenge.hex._network cimport Judge, Network, judge_cost, judge_start
from challenge.hex._promise cimport Promise
from challenge.hex._prover cimport BUCKET, Prover, Study, hash_words, prover_run
from challenge.hex._region cimport (
    Terms, region_start, terms_narrow, terms_open, terms_pair_bridges,
)
from challenge.hex._rules cimport Position, position_empties
from challenge.hex._survey cimport MAX_SITES, Site, survey_take


cdef extern from "hex_network_weights.h" nogil:
    const unsigned char hex_network_weights[]


cdef enum:
    WORKSPACE_LAYOUT = 1   # raise it when Memory, a Node or a Study changes
    FOR_PLAY = 0
    FOR_SOLVING = 1
    PLAY_STUDIES = 384


cdef union Scratch:
    Site sites[MAX_SITES + 1]   # one more, so that they can be aligned
    Carriers carriers[BUNDLES]


# The start of the workspace. The rest of it is the tree, or more studies for the solver.
cdef struct Memory:
    Promise promise
    Canary before_scratch
    Scratch scratch
    Canary before_studies
    Study studies[PLAY_STUDIES]
    Canary before_tree


cdef struct Mind:
    Memory *memory
    size_t spare_bytes   # after the Memory
    Budget *budget
    Random *random
    Judge judge
    Prover prover


cdef inline Moment moment_of(const Position *position) noexcept nogil:
    cdef Moment moment
    moment.side = position.turn
    moment.recent[0], moment.recent[1] = position.recent[0], position.recent[1]
    return moment


cdef inline void mind_start(
    Mind *mind, int size, void *storage, size_t storage_size, int purpose, Budget *budget,
    Random *random,
) noexcept nogil:
    cdef Workspace workspace = workspace_open(
        storage, storage_size, workspace_tag(GAME_HEX, WORKSPACE_LAYOUT, purpose, size)
    )
    cdef size_t studies = PLAY_STUDIES
    mind.memory, mind.spare_bytes = <Memory *>workspace.start, workspace.size - sizeof(Memory)
    mind.budget, mind.random = budget, random
    canary_place(&mind.memory.before_scratch)
    canary_place(&mind.memory.before_studies)
    if purpose == FOR_SOLVING:
        studies += mind.spare_bytes // sizeof(Study)
    else:
        canary_place(&mind.memory.before_tree)
    mind.prover.judge, mind.prover.web.carriers = &mind.judge, mind.memory.scratch.carriers
    mind.prover.table, mind.prover.budget = <Study *>&mind.memory.studies, budget
    mind.prover.buckets = <uint32_t>min(studies // BUCKET, <size_t>1 << 30)


cdef inline void mind_see(Mind *mind, const Position *position) noexcept nogil:
    judge_start(&mind.judge, <const Network *>hex_network_weights, position,
                &mind.memory.scratch, mind.random)


cdef inline void mind_set_terms(
    Mind *mind, Terms *terms, const Position *position, int prover
) noexcept nogil:
    """The best terms that fit in a region."""
    terms_open(terms, position)
    if position_empties(position) > REGION_CELLS:
        survey_take(&mind.judge.survey, &mind.judge.grid, random_next(mind.random), 2)
        budget_spend(mind.budget, 2 * judge_cost(position.size))
        terms_pair_bridges(terms, position, prover)
        terms_narrow(terms, position.size, mind.judge.survey.pivots)


cdef inline void mind_prove(
    Mind *mind, Study *study, const Position *position, const Terms *terms, int prover,
    bint searches,
) noexcept nogil:
    cdef uint64_t salt = hash_words(position.stones, 16 * position.size, scramble(prover))
    region_start(&mind.prover.region, position, terms, prover)
    prover_run(&mind.prover, study, moment_of(position), hash_words(terms, sizeof(Terms), salt),
               searches)
