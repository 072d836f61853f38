"""Broad properties of tips. Learning them lets rare kinds of tip borrow from common ones."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Trait(NamedTuple):
    amounts: NDArray[np.int16]
    """How much of the trait each tip weight stands for."""
    step: float
    """A change in its worth, in discs, that is large enough to measure on 32x32."""


def traits(tip_shape: tuple[int, ...]) -> dict[str, Trait]:
    """The indexes are those of _tips.pxd."""
    line, ahead, behind, slot = np.indices(tip_shape)
    tip = slot < 3
    first = np.where(tip, slot, slot == 3)
    second = (slot == 4) | tip & (behind >= 5)
    edge, inner, long_diagonal = line == 0, line > 0, line == 3
    loose, anchored, can_turn = behind == 0, behind == 1, behind >= 2
    turns_for_good = np.isin(behind, (3, 6))
    turns_back = np.isin(behind, (4, 7))
    at_wall, near_wall, in_hole = ahead == 0, ahead == 1, ahead > 3
    table = {
        "frontier": (inner * tip, 0.15),
        "gives a move": (inner * can_turn * tip, 0.2),
        "can be turned back": (inner * turns_back * tip, 0.15),
        "anchored": (inner * anchored * tip, 0.5),
        "can be lost for good": (inner * turns_for_good * tip, 0.5),
        "run that can be turned back": (inner * turns_back * first, 0.08),
        "run before a loose one": (inner * np.isin(behind, (2, 5)) * first, 0.08),
        "run that can be lost for good": (inner * turns_for_good * first, 0.1),
        "loose run": (inner * loose * first, 0.08),
        "anchored run": (inner * anchored * first, 0.1),
        "long run": (inner * (slot == 3), 0.06),
        "second run that can be won": (inner * turns_back * second, 0.06),
        "other second run": (inner * ~turns_back * second, 0.06),
        "run at a wall": (inner * at_wall * can_turn * first, 0.15),
        "run near a wall": (inner * near_wall * first, 0.15),
        "run at a hole": (inner * in_hole * can_turn * first, 0.1),
        "at a hole of one": (inner * np.isin(ahead, (4, 5)) * tip, 0.2),
        "at a wall": (inner * at_wall * tip, 0.4),
        "gives an edge move": (inner * at_wall * can_turn * tip, 0.5),
        "near a wall": (inner * near_wall * tip, 0.4),
        "edge": (edge * tip, 2),
        "gives a move on the edge": (edge * can_turn * tip, 3),
        "corner": (edge * anchored * tip, 6),
        "stable edge run": (edge * anchored * first, 0.7),
        "other edge run": (edge * ~anchored * first, 0.7),
        "next to an empty corner": (edge * at_wall * ~anchored * tip, 4),
        "edge run behind a corner's": (edge * turns_for_good * tip, 5),
        "second edge run": (edge * second, 0.7),
        "open to a wedge": (edge * (ahead == 4) * tip, 2),
        "X-square": (long_diagonal * at_wall * tip, 5),
        "gives a corner": (np.isin(line, (0, 3)) * at_wall * can_turn * tip, 6),
        "corner's diagonal": (long_diagonal * anchored * tip, 5),
    }
    return {
        name: Trait(np.append(amounts, [0, 0, 0, 0]).astype(np.int16), step)
        for name, (amounts, step) in table.items()
    }
