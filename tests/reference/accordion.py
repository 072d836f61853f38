"""Accordion in plain Python. A tableau is a tuple of piles, each a string, top card first."""

import functools


def moves_from(tableau, usual=False):
    """The tableaus one move later."""
    for source, pile in enumerate(tableau):
        for target in (source - 1, source - (3 if usual else 2)):
            if target >= 0 and (pile[0] == tableau[target][0] or pile[1] == tableau[target][1]):
                for cut in sorted({len(pile)} if usual else {2, len(pile)}):
                    piles = list(tableau)
                    piles[target], piles[source] = pile[:cut] + piles[target], pile[cut:]
                    yield tuple(filter(None, piles))


def steps_from(tableau, undealt, usual):
    steps = [(later, undealt) for later in moves_from(tableau, usual)]
    return [*steps, ((*tableau, undealt[0]), undealt[1:])] if undealt else steps


def legal_tableaus(deck, usual=False):
    """Dealing and moving in every order."""
    waiting = [((), tuple(deck.split()))]
    seen = set(waiting)
    while waiting:
        new = set(steps_from(*waiting.pop(), usual)) - seen
        seen |= new
        waiting += new
    return {tableau for tableau, undealt in seen if not undealt}


def count_games(deck, usual=False):
    @functools.cache
    def count(tableau, undealt):
        return sum(count(*step) for step in steps_from(tableau, undealt, usual)) or 1

    return count((), tuple(deck.split()))


def random_game(deck, rng, usual=False):
    """The tableau at the end of a game in which every deal and move is as likely as another."""
    state = (), tuple(deck.split())
    while steps := steps_from(*state, usual):
        state = rng.choice(steps)
    return state[0]
