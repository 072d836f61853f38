"""The swap rule against the solved openings: `pytest bench/hex/test_swap.py -m match -s`.

The openings were solved by Hayward, Björnsson, Johanson, Kan, Po and van Rijswijck (7x7), and by
Henderson, Arneson and Hayward (8x8). The winners below are those that the latter's solver, Benzene,
records in regression/dfpn-solve-7x7.tst and dfpn-solve-8x8.tst. About 130 CPU seconds in all.
"""

import pytest

from challenge import hex

pytestmark = pytest.mark.match

# The upper half of each board: V wins after a first move on a +. A half turn gives the rest.
SOLVED = {
    7: "------+ --+-+++ -+++++- ++++",
    8: "-------+ ------++ -++++++- -+++++++",
}


def winners(size):
    half = [mark == "+" for mark in SOLVED[size].replace(" ", "")]
    marks = half + half[: size * size - len(half)][::-1]
    return {divmod(index, size): wins for index, wins in enumerate(marks)}


@pytest.mark.parametrize("size", SOLVED)
def test_just_the_winning_openings_are_swapped(size):
    wins, wrong = winners(size), []
    for cell in list(wins)[: (size * size + 1) // 2]:
        board = hex.Board(size, swap=True)
        board.push(cell)
        if (hex.best_move(board) == hex.SWAP) != wins[cell]:
            wrong += sorted({cell, (size - 1 - cell[0], size - 1 - cell[1])})
    share = 1 - len(wrong) / size**2
    print(f"\n{size}x{size}: {share:.1%} agree; wrong: {' '.join(map(hex.format_move, wrong))}")
    assert share >= 0.9


@pytest.mark.parametrize("size", SOLVED)
def test_the_opening_lies_between_the_wins_and_the_losses(size):
    """With best play every opening loses, so a fair one has a neighbour of the other kind."""
    wins = winners(size)
    steps = (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)
    cells = [hex.best_move(hex.Board(size, swap=True), seed=seed) for seed in range(10)]
    fair = sum(
        any(wins.get((row + down, col + right)) == (not wins[row, col]) for down, right in steps)
        for row, col in cells
    )
    print(f"\n{size}x{size}: {fair} of 10 on the border: {' '.join(map(hex.format_move, cells))}")
    assert fair >= 9
