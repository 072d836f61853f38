"""Other people's answers: three players that share no code with our searches.

Each takes a deck and a source of chance, and gives a tableau as the plain reference writes it.
"""

import random

from tests.reference.accordion import moves_from, random_game

BEAM_WIDTH = 20
PATIENCE = 30  # moves without a smaller tableau, after which the beam gives up
DEPTH_FIRST_NODES = 3000


def beam_search(deck, rng):
    """Deals every card, then keeps the tableaus of fewest piles after each move."""
    best = tuple(deck.split())
    beam, idle = [best], 0
    while beam and len(best) > 1 and idle < PATIENCE:
        later = dict.fromkeys(child for tableau in beam for child in moves_from(tableau))
        beam = sorted(later, key=lambda tableau: len(tableau) + rng.random())[:BEAM_WIDTH]
        idle += 1
        if beam and len(beam[0]) < len(best):
            best, idle = beam[0], 0
    return best


def depth_first(deck, rng):
    """Deals when it must. Of the moves it tries the rightmost first, and the longer of two."""
    best = cards = tuple(deck.split())
    waiting, seen = [((), cards)], set()
    while waiting and len(best) > 1 and len(seen) < DEPTH_FIRST_NODES:
        tableau, undealt = state = waiting.pop()
        if state in seen:
            continue
        seen.add(state)
        if undealt:
            waiting.append(((*tableau, undealt[0]), undealt[1:]))
        elif len(tableau) < len(best):
            best = tableau
        waiting += [(child, undealt) for child in moves_from(tableau)]
    return best


PLAYERS = {"random play": random_game, "beam search": beam_search, "depth-first": depth_first}


def answer(player, seed):
    """A shuffled deck, and the player's tableau."""
    rng = random.Random(f"{player} {seed}")
    deck = " ".join(rng.sample([rank + suit for rank in "a23456789tjqk" for suit in "cdhs"], 52))
    return deck, PLAYERS[player](deck, rng)
