"""The page of `challenge review` and `challenge show`, in real browsers."""

import re
from pathlib import Path

import pytest

from challenge import Side
from challenge.records._sgf.tree import escaped
from tests.arena.report.test_page import LONG, NASTY, cells_of, drawn, one_browser, paths, shown
from tests.browsers import DESKTOP, PHONE, until
from tests.review.support import DEAD_STONE, OPEN_ROW, SET_UP_LATER, random_game, sgf_of


@pytest.fixture
def open_page(page, run):
    def open_page(text, *words, address="", **options):
        run(text, *words, "-o", "out.html", **options)
        page.goto(Path("out.html").resolve().as_uri() + address)
        until(lambda: page.is_shown("#viewer"))
        return page

    return open_page


def marked(page, selector, name):
    return [cell for path in paths(page, selector) for cell in cells_of(path, name)]


def test_the_graph_the_mistakes_and_the_candidates(open_page):
    page = open_page(OPEN_ROW, "--nodes", 2000)
    assert shown(page) == 10
    box = page.box("#graph svg")
    page.point(box["x"] + 0.61 * box["width"], box["y"] + 20, click=True)
    assert shown(page) == 6
    # Red has won from move 4 on, so its share reaches the top.
    assert "L4 -1L5 -1L6 -1" in paths(page, ".share")[0]

    faults = sorted(map(int, page.each(".faults button", "node.value")))
    assert len(faults) == len(paths(page, ".fault"))
    page.click(".faults [value='3']")
    assert shown(page) == 3
    assert "Yellow 4: loss (-18), a blunder. Better was" in page.text("#verdict")
    columns = [int(name) - 1 for name in page.texts("#candidates button")]
    cells = [*dict.fromkeys(marked(page, ".mark.disc", "connect4"))]
    assert cells == [(5 - (col in (2, 3)) - (col == 2), col) for col in columns]

    page.click("#candidates button")
    assert page.texts(".marks text")[:2] == ["1", "2"]
    page.click("#candidates button")
    page.press("c")
    assert page.texts(".marks text") == []
    page.press("Home")
    for count in [each for each in faults if each]:
        page.press("n")
        assert shown(page) == count
    until(lambda: page.evaluate("location.hash") == f"#game=1&move={faults[-1]}")


@one_browser
def test_the_board_and_the_best_move_are_those_of_the_json(open_page, rows, game):
    board = random_game(game.name, 6)
    best, move = rows(sgf_of(board))[5]["best"], board.moves[5]
    page = open_page(sgf_of(board), address="#move=5")
    board.pop()
    assert drawn(page, game.name) == [board.cells(side) for side in Side]
    (played,) = [text for text in page.texts("#candidates td:first-child") if "played" in text]
    assert played == f"{game.notation.format_move(move, board.size)} played"
    first = marked(page, ".mark.disc", game.name)[0]
    assert best in ([*first], first[1])
    assert page.is_shown("#show-owners") == bool(game.territory)


@one_browser
def test_who_owns_each_point(open_page):
    page = open_page(DEAD_STONE, "--nodes", 500)
    black = marked(page, ".mark.square[style*='colour-0']", "go")
    assert {(row, 0) for row in range(5)} <= set(black)  # White's dead stone among them
    assert not any(col >= 2 for _, col in black)
    page.click("#show-owners")
    assert paths(page, ".mark.square") == []


@one_browser
def test_show_writes_the_page_without_analysis(open_page):
    page = open_page(SET_UP_LATER, command="show", address="#move=2")
    assert not page.is_shown("#analysis")
    assert drawn(page, "go") == [[(0, 0)], [(1, 1)]]
    page.press("ArrowRight")
    assert drawn(page, "go") == [[(2, 2)], [(1, 1), (4, 4)]]
    assert (page.text(".position"), page.text("#comment")) == ("Move 3 of 5: Black C3", "Moved.")
    page.press("ArrowRight")
    assert page.text(".position") == "Move 4 of 5: Black D2"
    assert drawn(page, "go") == [[(2, 2), (3, 3)], [(1, 1), (4, 4)]]


@one_browser
def test_games_of_several_kinds(open_page):
    page = open_page("(;GM[2];B[f5])(;GM[11]SZ[3];B[b2];W[a3])", address="#game=7")
    assert page.text("#notice") == "This page has no game 7."
    page.choose("#games", "2")
    until(lambda: page.is_shown(".hexagons"))
    assert drawn(page, "hex") == [[(1, 1)], [(2, 0)]]
    assert not page.is_shown("#notice, .squares")


@one_browser
def test_a_records_text_stays_text(open_page):
    text = escaped(NASTY)
    page = open_page(f"(;GM[2]PB[{text}]EV[{text}];B[f5]C[{text}])")
    assert page.text("#comment") == NASTY
    assert all(NASTY[:40] in page.text(each) for each in ("h1", "h2", "#facts"))
    assert page.each("img", "1") == []


@pytest.mark.parametrize("text", [OPEN_ROW, "(;GM[1]SZ[19]PB[Ann];B[aa];W[dd])"], ids=["c4", "go"])
@one_browser
def test_it_fits_a_phone(open_page, page, text):
    page.resize(*PHONE)
    try:
        open_page(re.sub("Ann", LONG, text), "--nodes", 30, address="#move=1")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE[0]
        assert all(min(box["width"], box["height"]) >= 44 for box in page.boxes("button"))
        board, graph = page.box(".board"), page.box("#graph")
        assert board["width"] > 0.8 * PHONE[0]
        assert graph["bottom"] - board["top"] < PHONE[1]
    finally:
        page.resize(*DESKTOP)
