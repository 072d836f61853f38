# Light playouts: each side plays any legal point but its own eyes, all equally likely, and passes
# when it has none. They know simple ko only, so a limit on their length ends longer cycles.

from libc.stdint cimport uint64_t

from challenge._core.budget cimport Budget, budget_spend
from challenge._core.random cimport Random, random_below
from challenge.go._field cimport (
    Field, field_copy, field_is_eye, field_is_legal, field_margin, field_play, field_shelve,
    field_start,
)
from challenge.go._plane cimport NO_SPOT, Grid
from challenge.go._rules cimport BLACK, EMPTY, WHITE, Game, game_is_over, game_lead


cdef inline int longest_playout(const Grid *grid) noexcept nogil:
    return 3 * grid.size * grid.size + 20


cdef inline int light_move(Field *field, Random *random) noexcept nogil:
    cdef int left = field.empty_count, index, spot
    while left:
        index = random_below(random, left)
        spot = field.empties[index]
        if not field_is_eye(field, spot) and field_is_legal(field, spot):
            return spot
        left -= 1
        field_shelve(field, index, left)
    return NO_SPOT


cdef inline int winner_by(int lead) noexcept nogil:
    return BLACK if lead > 0 else WHITE if lead < 0 else EMPTY


cdef inline void game_playouts(
    const Game *game, uint64_t count, uint64_t *tally, Random *random, Budget *budget
) noexcept nogil:
    """Add to the tally of Black's wins, White's wins and draws."""
    cdef Field start, field
    cdef Random noise = random[0]
    cdef int _
    if game_is_over(game):
        tally[winner_by(game_lead(game))] += count
        return
    field_start(&start, game)
    while count and not budget_spend(budget, 16):
        field_copy(&field, &start)
        for _ in range(longest_playout(&game.grid)):
            field_play(&field, light_move(&field, &noise))
            if field.passes == 2:
                break
        tally[winner_by(2 * field_margin(&field) - game.half_komi)] += 1
        count -= 1
