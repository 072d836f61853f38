import pytest

from challenge.records import _files, _sgf_syntax


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(;SZ[2]" + ";B[]" * 10_009 + ")", "at most 10,000 moves"),
        ("(;SZ[2]AB" + "[aa:bb]" * 10_009 + ")", "at most 10,000 moves"),
        ("(;GM[Othello]TY[8]" + "B[PA]" * 40_000 + ";)", "at most 10,000 moves"),
        ("f5" * 20_000, "at most 10,000 moves"),
        ("4" * 20_000, "at most 10,000 moves"),
        ("1024x1024x4 1\n" * 300, "over 250,000,000 cells"),
    ],
    ids=["SGF", "rectangles", "GGF", "transcript", "columns", "boards"],
)
def test_too_much_is_refused(read, text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("module", "limit", "count"),
    [(_files, "MAX_GAMES", 3), (_files, "MAX_SET_UP_CELLS", 12), (_sgf_syntax, "MAX_MARKS", 9)],
)
def test_the_limits_of_a_file_are_exact(read, monkeypatch, module, limit, count):
    monkeypatch.setattr(module, limit, count)
    assert len(read("(;AB[aa:bb])" * 3)) == 3
    monkeypatch.setattr(module, limit, count - 1)
    with pytest.raises(ValueError, match=f"over {count - 1} .*split it first"):
        read("(;AB[aa:bb])" * 3)
