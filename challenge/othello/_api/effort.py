"""The effort that pays best under the 1997 score, in which 30 seconds cost one disc."""


def contest_effort(size: int) -> int:
    """The nodes for each move that should score best in a contest, as `configure` takes them.

    docs/othello-large.md has the reasons. A game may take longer than the arena allows by default.

    Args:
        size: the board's side.

    Raises:
        ValueError: `size` is odd or out of range.

    >>> contest_effort(32)
    1000000
    """
    if size not in range(8, 65, 2):
        raise ValueError(f"an entry's board size must be even, from 8 to 64, not {size}")
    return 16_000_000 if size == 8 else 125_000 if size <= 16 else 1_000_000
