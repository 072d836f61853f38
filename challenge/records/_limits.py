"""How much a file and a game may hold. A few letters can stand for a large board or set-up."""

MAX_GAMES = 500_000
MAX_BOARD_CELLS = 250_000_000
MAX_SET_UP_CELLS = 10_000_000
MAX_STEPS = 10_000
"""The most moves and set-ups in one game, beyond two for each cell. Go's moves do not count."""


def check_counts(games: int, board_cells: int = 0, set_up_cells: int = 0) -> None:
    if games > MAX_GAMES:
        excess = f"{MAX_GAMES:,} games"
    elif board_cells > MAX_BOARD_CELLS:
        excess = f"{MAX_BOARD_CELLS:,} cells on all its boards"
    elif set_up_cells > MAX_SET_UP_CELLS:
        excess = f"{MAX_SET_UP_CELLS:,} cells in all its set-ups"
    else:
        return
    raise ValueError(f"it has over {excess}; split it first")


def check_length(steps: int, shape: tuple[int, int] = (64, 64)) -> None:
    """A reader that does not yet know the shape checks against the largest square board's."""
    if steps > MAX_STEPS + 2 * shape[0] * shape[1]:
        raise ValueError(
            f"a game has at most {MAX_STEPS:,} moves and set-ups, and two more for each cell"
        )
