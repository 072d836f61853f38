# The random and greedy entries. Neither fills its own eyes, and each passes when it has to.

from challenge._core.random cimport Random, random_below
from challenge.go._rules.chains cimport Chains, MoveEffect, chains_find, is_eye, move_effect
from challenge.go._rules.plane cimport NO_POINT, Plane, plane_count, plane_pop
from challenge.go._rules.position cimport Game, game_legal_points


cdef inline int baseline_move(const Game *game, bint is_greedy, Random *random) noexcept nogil:
    """Any move; or, if greedy, any that captures most, then saves most, and is no self-atari."""
    cdef Chains chains
    cdef Plane legal
    cdef MoveEffect effect
    cdef int choice = NO_POINT, best = 0, ties = 0, merit = 0, point, _
    chains_find(&chains, &game.position, &game.grid)
    game_legal_points(game, &legal)
    for _ in range(plane_count(&legal, &game.grid)):
        point = plane_pop(&legal, &game.grid)
        if is_eye(&chains, point, game.position.turn):
            continue
        if is_greedy:
            effect = move_effect(&chains, point, game.position.turn)
            merit = 1024 * effect.captured + (effect.liberties > 1) * (1 + effect.rescued)
        if merit > best:
            best, ties = merit, 0
        if merit == best:
            ties += 1
            if random_below(random, ties) == 0:
                choice = point
    return choice
