import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import challenge
from challenge import Side, hex, othello
from challenge._games import GAMES
from tests.records.support import DATA, WITH_PASS, cells, othello_game
from tests.support import BOARD_SIZES, random_position, size_of

KEEPS_MOVES = [("hex", ".sgf"), ("othello", ".sgf"), ("othello", ".ggf"), ("othello", ".txt")]


def story(board):
    return board.root(), board.moves


def assert_round_trip(boards, path):
    challenge.save(boards, path)
    assert list(map(story, challenge.load(path))) == list(map(story, boards))


@pytest.mark.parametrize(
    ("name", "suffix"), [*KEEPS_MOVES, ("go", ".sgf"), ("connect4", ".sgf"), ("connect4", ".txt")]
)
def test_every_size_reads_back(tmp_path, name, suffix):
    game = GAMES[name]
    boards = [random_position(game.new_board(size), 150, 1) for size in BOARD_SIZES[name]]
    boards += [game.board(), random_position(game.new_board(size_of(game, 64)), 9999, 1)]
    assert_round_trip(boards, tmp_path / f"games{suffix}")


@pytest.mark.parametrize(("name", "suffix"), [*KEEPS_MOVES, ("go", ".sgf")])
@settings(max_examples=40)
@given(rng=st.randoms(use_true_random=True))
def test_any_start_reads_back(tmp_path, name, suffix, rng):
    size = size_of(GAMES[name], rng.choice([4, 4, 6, 8, 28, 54]))
    grid = [(row, col) for row in range(size) for col in range(size)]
    taken = rng.sample(grid, rng.randrange(16))
    split = rng.randint(0, len(taken))
    board = GAMES[name].board.from_cells(size, taken[:split], taken[split:], rng.randrange(2))
    random_position(board, rng.randrange(8), rng.random())
    assert_round_trip([board], tmp_path / f"game{suffix}")


@pytest.mark.parametrize("suffix", [".sgf", ".ggf", ".txt"])
def test_a_game_may_stop_on_either_side_of_a_pass(tmp_path, suffix):
    names = WITH_PASS.split()
    boards = [othello_game(" ".join(names[:length])) for length in (8, 9, 10)]
    assert_round_trip(boards, tmp_path / f"games{suffix}")


def test_obf_keeps_the_position(tmp_path):
    boards = [random_position(othello.Board(size), 30, size) for size in (4, 8, 64)]
    challenge.save(boards, tmp_path / "positions.OBF")
    assert challenge.load(tmp_path / "positions.OBF") == boards


@pytest.mark.parametrize("name", ["game.html", "game.svg", "game.pgn"])
def test_an_unknown_suffix_is_refused(tmp_path, name):
    with pytest.raises(ValueError, match=f"{name}: a record's suffix is one of"):
        challenge.save(othello_game("f5"), tmp_path / name)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("name", "size"), [("othello", 10), ("connect4", (9, 7, 5))])
def test_an_empty_board_lends_its_size_to_no_other(tmp_path, name, size):
    game = GAMES[name]
    played = random_position(game.new_board(), 5, 1)
    boards = [game.new_board(size), played, game.new_board(), played, game.new_board(size)]
    assert_round_trip(boards, tmp_path / "games.txt")


def test_content_outranks_the_suffix(tmp_path):
    path = tmp_path / "game.sgf"
    challenge.save(othello_game("f5 d6"), path, format="transcript")
    assert path.read_text() == "f5d6\n"
    assert challenge.load(path)[0].moves == cells("f5 d6")


@pytest.mark.parametrize("suffix", [".sgf", ".ggf", ".txt"])
def test_files_of_the_first_release_open(suffix):
    plain, larger, set_up = challenge.load(DATA / f"othello{suffix}")
    assert story(plain) == (othello.Board(), cells(WITH_PASS))
    assert story(larger) == (othello.Board(54), cells("ac28"))
    assert story(set_up) == (othello.Board.from_obf("OX-- ---- ---- ---- O"), cells("c1"))


def test_a_hex_file_of_the_first_release_opens():
    (board,) = challenge.load(DATA / "hex.sgf")
    assert story(board) == (hex.Board.from_cells(30, [], cells("a3"), Side.FIRST), cells("ad30 i9"))


def test_go_and_connect_four_files_of_their_first_release_open():
    (board,) = challenge.load(DATA / "go.sgf")
    assert (board.root(), len(board.moves)) == (challenge.go.Board.with_handicap(9, 2, 2.5), 11)
    assert (board[3, 4], board.moves[-2]) == (Side.SECOND, challenge.PASS)
    boards = challenge.load(DATA / "connect4.sgf") + challenge.load(DATA / "connect4.txt")
    assert [(each.size, each.moves) for each in boards] == [
        ((9, 7, 5), [4, 4, 8, 0]),
        ((7, 6, 4), [3, 3, 4, 2]),
        ((9, 7, 5), [4, 4, 8, 0]),
        ((12, 6, 4), [9, 3, 11]),
    ]
    for each in (board, *boards):
        each.push(each.legal_moves()[0])


def test_a_failure_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "game.ggf"
    path.write_text("old")
    with pytest.raises(ValueError, match="cannot hold Hex"):
        challenge.save([othello.Board(), hex.Board()], path)
    with pytest.raises(ValueError, match="no game"):
        challenge.save([], path)
    with pytest.raises(ValueError, match="one of sgf"):
        challenge.save(othello.Board(), path, format="pgn")
    with pytest.raises(TypeError, match="expected a board"):
        challenge.save("game.sgf", path)

    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(OSError, match=r"No space.*game\.ggf"):
        challenge.save(othello.Board(), path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_links_and_permissions_survive(tmp_path):
    real, link = tmp_path / "real.txt", tmp_path / "link.txt"
    real.touch(0o600)
    link.symlink_to(real)
    challenge.save(othello_game("f5"), link)
    assert (link.is_symlink(), real.read_text()) == (True, "f5\n")
    assert real.stat().st_mode & 0o777 == 0o600


@given(st.data())
def test_a_damaged_file_loads_or_raises_value_error(read, data):
    text = data.draw(st.sampled_from(sorted(DATA.iterdir()))).read_text()
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text("()[];:\\ABW0189ax-\n", max_size=4))
    try:
        boards = read(text[:start] + patch + text[start + data.draw(st.integers(0, 9)) :])
    except ValueError as error:
        boards = str(error).splitlines()
        assert len(boards) == 1
    assert boards
