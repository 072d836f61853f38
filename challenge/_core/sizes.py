"""A board's size is one number or several. These treat both alike."""

from challenge._core.types import Size


def size_numbers(size: Size) -> tuple[int, ...]:
    """As a board's constructor and a prototype take them. The first is the number of columns."""
    return tuple(size) if isinstance(size, tuple | list) else (size,)


def size_text(size: Size) -> str:
    """As the command takes it: 8, or 7x6x4."""
    return "x".join(map(str, size_numbers(size)))


def size_label(size: Size) -> str:
    """As people say it: 8x8, or 7x6x4."""
    return size_text((size, size) if isinstance(size, int) else size)
