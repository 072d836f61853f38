"""The report in real browsers."""

import json
import math
import re
from functools import cache

import pytest

import challenge
from challenge import PASS, Side
from challenge._games import GAMES
from challenge.arena import TournamentResult, tournament
from challenge.arena._report.document import html_document
from challenge.arena._report.ending import ending
from challenge.arena._report.replay import board_data, game_data, play_through
from tests.arena.report.support import edited, played
from tests.browsers import DESKTOP, PHONE, Chromium, centre, until
from tests.support import name_of, size_of

NASTY = "</script><img src=x onerror=alert(1)> &amp; \"'$title <!--<script>\u2028é"
LONG = "Maximiliane_von_Hohenzollern_final_submission_v2_really_final"

# For what does not depend on the browser, as Firefox is slow.
one_browser = pytest.mark.parametrize("browser", [Chromium], indirect=True, ids=["chromium"])


def cells_of(path, name):
    """The cells that an SVG path visits."""
    slant, height = (0.5, math.sqrt(3) / 2) if name == "hex" else (0, 1)
    places = [(float(x), float(y) / height) for x, y in re.findall(r"[ML]([\d.]+),([\d.]+)", path)]
    return [(round(row), round(x - row * slant)) for x, row in places]


def paths(page, selector):
    return page.each(selector, "node.getAttribute('d')")


def drawn(page, name):
    """Each side's cells, read back from the picture."""
    return [sorted(cells_of(path, name)) for path in paths(page, ".side0, .side1")]


def after(game, result, count):
    board = game.board_after(result.size, result.moves[:count])
    return [board.cells(side) for side in Side]


def wait_for_game(page, number):
    until(lambda: page.is_shown("#title") and page.text("#title").startswith(f"Game {number},"))


def listed(page):
    return [int(text) for text in page.texts("#rows button")]


def shown(page):
    return int(page.text(".position").split()[1])


def renamed(result, name):
    data = json.loads(json.dumps(result.to_json()).replace('"ann"', json.dumps(name)))
    return TournamentResult.from_json(data)


@cache
def largest(name):
    size = (64, 64, 12) if name == "connect4" else size_of(GAMES[name], 64)
    return tournament(name, ["ann=random", "ben=random"], sizes=[size, 8], jobs=1)


def test_the_tables_and_the_replay(open_report, game):
    result = played(game.name)
    page, best, first = open_report(result), result.standings[0], result.games[0]

    def cell(tally):
        return f"{tally.score:+.3f} {tally.wins}–{tally.losses}–{tally.draws}"

    def row(table):
        texts = page.texts(f"#{table} tbody tr:first-child > *")
        return [text.replace("−", "-") for text in texts]

    assert row("standings")[:4] == ["1", best.entry, f"{best.score:+.3f}", f"{best.elo:+.0f}"]
    assert "own seconds /" in page.text("#scoring")
    against = [result.tally(best.entry, against=line.entry) for line in result.standings[1:]]
    assert row("crosstable")[1:] == ["", *map(cell, against)]
    assert row("by-size")[1:] == [cell(result.tally(best.entry, size=size)) for size in (8, 10)]

    board, end = game.board_after(first.size, first.moves), len(first.moves)
    why = ending(game, board)
    marks = [[divmod(cell, 8) for cell in mark["cells"]] for mark in why["marks"] if mark["cells"]]
    for key, count in [
        ("ArrowLeft", end - 1),
        ("Home", 0),
        ("ArrowRight", 1),
        ("Shift+ArrowRight", min(11, end)),
        ("End", end),
    ]:
        page.press(key)
        assert drawn(page, game.name) == after(game, first, count)
        if key in ("ArrowLeft", "End"):
            assert page.text(".ending") == why["text"] * (count == end)
            found = [cells_of(path, game.name) for path in paths(page, ".mark")]
            assert found == marks * (count == end)
    assert name_of(game, first.moves[-1], 8)[:4] in page.text(".position")
    page.press("n")
    wait_for_game(page, 2)
    assert drawn(page, game.name) == after(game, result.games[1], None)


@one_browser
def test_equals_share_a_rank(open_report):
    def level(data):
        for each in data["games"]:
            each["scores"] = [int(each[side] != "ben") for side in ("first", "second")]

    page = open_report(edited(played("hex"), level))
    assert page.texts("#standings tbody td:first-child") == ["1", "1", "3"]


def test_a_link_to_a_pass_and_the_game_as_a_file(open_report, tmp_path):
    result = renamed(played("othello"), "Zoë")
    chosen = next(each for each in result.games if PASS in each.moves and "Zoë" in each.players)
    page = open_report(result, f"#game={chosen.number}&move={chosen.moves.index(PASS) + 1}")
    assert "passes" in page.text(".position")
    for place, suffix in enumerate(["sgf", "ggf"], 1):
        name, content = page.saved_by(f"#files :nth-child({place})")
        assert name == f"othello-{chosen.number}.{suffix}"
        assert f"PB[{chosen.first}]" in content.decode()
        assert f"PW[{chosen.second}]" in content.decode()
        (tmp_path / name).write_bytes(content)
        assert tuple(challenge.load(tmp_path / name)[0].moves) == chosen.moves


def test_the_address_names_the_move_at_which_play_was_paused(open_report):
    page = open_report(largest("hex"), "#game=1&move=5")
    page.click(".play")
    until(lambda: shown(page) > 8)
    page.press("Space")
    assert page.one(".play", "node.ariaPressed") == "false"
    assert page.evaluate("location.hash") == f"#game=1&move={shown(page)}"


def test_no_other_game_stands_in_for_one_that_is_not_there(open_report):
    page = open_report(played("hex"), "#game=999&move=3")
    assert (page.text("#notice"), page.is_shown("#viewer")) == (
        "This report has no game 999.",
        False,
    )
    page.click("#rows tr:nth-child(2)")
    wait_for_game(page, 2)
    page.choose("[name=outcome]", "drawn")
    page.press("ArrowLeft")
    assert (page.is_shown("#notice"), page.is_shown("#viewer"), listed(page)) == (True, False, [])
    until(lambda: not page.evaluate("location.hash"))
    page.evaluate("location.hash = 'game=3'")
    wait_for_game(page, 3)
    assert (len(listed(page)), page.is_shown("#notice")) == (12, False)
    page.evaluate("location.hash = 'game=x'")
    until(lambda: not page.is_shown("#viewer"))


def test_forfeited_lists_the_entrys_own_forfeits(open_report):
    def forfeit(data):
        for each in data["games"][:2]:
            each |= {"forfeit": "crashed", "winner": "second"}

    page = open_report(edited(played("hex"), forfeit))
    assert page.text(".ending") == ""
    page.choose("[name=outcome]", "forfeit")
    until(lambda: listed(page) == [1, 2])
    page.choose("[name=entry]", "0")
    until(lambda: listed(page) == [1])
    page.choose("[name=outcome]", "walkover")
    until(lambda: listed(page) == [2])


def test_the_replays_keys_leave_filters_and_buttons_alone(open_report):
    page = open_report(played("hex"))
    for key in ("Home", "ArrowRight", "ArrowRight"):
        page.one("[name=size]", "node.focus()")
        page.press(key)
    assert (shown(page), page.one("[name=size]", "node.value")) == (2, "")
    page.click(".zoom")
    page.press("Space")
    assert page.each(".play, .zoom", "node.ariaPressed") == ["true", "true"]
    # Without a mouse, Tab and Space still press a button, and the other arrows change a filter.
    page.click(".play")
    page.press("Tab")
    page.press("Space")
    assert page.each(".play, .zoom", "node.ariaPressed") == ["false", "false"]
    page.one("[name=size]", "node.focus()")
    page.press("ArrowDown")
    until(lambda: len(listed(page)) == 6)


def test_the_largest_board_is_legible_and_keeps_its_coordinates(open_report):
    check_the_largest_board(open_report, "hex")


@one_browser
@pytest.mark.parametrize("name", ["othello", "go", "connect4"])
def test_so_are_the_upright_ones(open_report, name):
    check_the_largest_board(open_report, name)


def check_the_largest_board(open_report, name):
    game, first = GAMES[name], largest(name).games[0]
    board = game.new_board(first.size)
    # A move in the lower right, which is out of the frame until that scrolls.
    while min(board._last_cell() or PASS) < board.shape[0] * 3 // 4:
        board.push(first.moves[len(board.moves)])
    count, (row, col) = len(board.moves), board._last_cell()
    page = open_report(largest(name), f"#game=1&move={count}")
    assert drawn(page, name) == after(game, first, count)
    assert page.box(".board")["height"] <= DESKTOP[1]
    assert page.box(".last")["width"] >= 9
    page.press("z")
    box, frame, view = (page.box(part) for part in (".last", ".frame", ".view"))
    x, y = centre(box)
    assert box["width"] >= 29
    assert frame["top"] < y < frame["bottom"]
    labels = dict(zip(page.texts("text"), map(centre, page.boxes("text")), strict=True))
    if row_name := game.notation.row_name(row, board.shape[0]):
        assert view["left"] < labels[row_name][0] < x
        assert labels[row_name][1] == pytest.approx(y, abs=3)
    above = labels[game.notation.column_name(col)]
    assert view["top"] < above[1] < frame["top"]
    slant = (y - above[1]) / math.sqrt(3) if name == "hex" else 0
    assert above[0] == pytest.approx(x - slant, abs=3)
    page.point(x, y)
    until(lambda: page.text(".pointed") == name_of(game, first.moves[count - 1], first.size))


def test_the_filters_stay_where_they_are(open_report):
    page = open_report(largest("hex"))
    page.one("#filters", "node.scrollIntoView()")
    # They lie between two pixels, and Firefox may round its scrolling to either.
    place = [pytest.approx(box, abs=1.5) for box in page.boxes("select")]
    for select, value, number in [("size", "8", 3), ("size", "64", 1), ("outcome", "drawn", None)]:
        page.choose(f"[name={select}]", value)
        if number:
            wait_for_game(page, number)
        assert page.boxes("select") == place


def test_on_a_phone_all_is_in_reach_and_no_name_is_cut(open_report, page):
    def forfeit(data):
        data["games"][0]["forfeit"] = "crashed"

    open_report(edited(renamed(played("connect4"), LONG), forfeit))
    cut = "node.scrollWidth > node.clientWidth"
    try:
        for size in (DESKTOP, PHONE):
            page.resize(*size)
            until(lambda: not page.one("html", cut))
            assert not any(page.each("th, th span, #rows td", cut))
        assert LONG in page.texts("#rows td")
        for box in page.boxes("button, select, input"):
            assert min(box["width"], box["height"]) >= 44
        until(lambda: page.box(".board")["right"] <= PHONE[0])
        assert all(0 < box["left"] < PHONE[0] - 30 for box in page.boxes("#rows td:last-child"))
        page.click("#next")
        wait_for_game(page, 2)
    finally:
        page.resize(*DESKTOP)


@one_browser
def test_names_and_reasons_stay_text(open_report):
    def forfeit(data):
        data["games"][0] |= {"forfeit": NASTY, "output": NASTY}

    page = open_report(edited(renamed(played("hex"), NASTY), forfeit))
    for part in ("standings", "crosstable", "by-size", "rows", "players", "verdict", "output"):
        assert NASTY in page.text(f"#{part}")
    assert page.each("img, script", "node.localName") == ["script", "script"]


@one_browser
def test_many_games_are_paged_and_filtered(open_report):
    def lengthen(data):
        data["contest"]["rounds"] = 25
        data["games"] = [each | {"number": n} for n, each in enumerate(data["games"] * 25, 1)]

    result = edited(played("hex"), lengthen)
    page = open_report(result, "#game=299")
    assert page.evaluate("JSON.parse(document.querySelector('#data').text).packs.length") > 1
    assert drawn(page, "hex") == after(GAMES["hex"], result.games[298], None)
    page.click("#earlier")
    assert (listed(page)[0], page.text("#count")) == (261, "261–280 of 300")
    page.click("#by-size [data-entry='2'][data-size='10']")
    page.choose("[name=outcome]", "won")
    won = [g.number for g in result.games if g.size == 10 and g.players[g.winner] == "cy"]
    wait_for_game(page, won[0])
    assert listed(page) == won[:20]
    page.click("#rows tr:nth-child(3)")
    wait_for_game(page, won[2])


@one_browser
def test_a_contest_with_no_game_yet(open_report):
    page = open_report(edited(played("hex"), lambda data: data["games"].clear()))
    assert page.text("#count") == "No games"
    assert "unfinished" in page.text("body")


def test_another_page_embeds_the_replay_and_marks_cells(page, tmp_path):
    go = GAMES["go"]
    start = go.board.from_cells(5, [(1, 1), (3, 3)], [], Side.SECOND)
    data = {"game": game_data(go), "board": board_data(go, 5)}
    data["course"] = play_through(start, [(2, 2), PASS])
    script = """
        const replay = new Replay(document.querySelector("main"), data.game);
        replay.addEventListener("move", () =>
          replay.view.mark({ cells: [replay.shown], shape: "disc", colour: "blue", text: "<b>" }));
        replay.load(data.board, data.course, 0);"""
    text = html_document(title="Mine", body="<main></main>", data=data, style="", script=script)
    (tmp_path / "mine.html").write_text(text, "utf-8")
    page.goto((tmp_path / "mine.html").as_uri())
    page.press("ArrowRight")
    assert drawn(page, "go") == [[(1, 1), (3, 3)], [(2, 2)]]
    assert page.text(".position") == "Move 1 of 2: White C3"
    assert [cells_of(path, "go") for path in paths(page, ".mark")] == [[(0, 1)]]
    assert page.one(".mark", "getComputedStyle(node).color") == "rgb(0, 0, 255)"
    assert page.texts(".marks text") == ["<b>"]
