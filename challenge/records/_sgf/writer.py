"""A board as SGF FF[4], in the form that the other programs of its game read."""

from string import ascii_letters

from challenge._core.board import notation
from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_numbers
from challenge._core.messages import printable
from challenge._core.types import PASS, AnyMove, Move, Side, Size
from challenge.records._go_rules import add_points, handicap_of, rules_named
from challenge.records._header import Header
from challenge.records._outcome import result_code
from challenge.records._record import SWAP, before_swap, game_of, has_swap_rule, swap_option
from challenge.records._sgf.reader import COMPENSATION, SWAP_RULE, THIRD_NUMBER
from challenge.records._sgf.syntax import check_marks
from challenge.records._sgf.tree import Node, Tree, append_comment, escaped, format_tree

_SWAP_TEXT = "swap-pieces"


def write(board: BaseBoard, header: Header) -> str:
    text = format_tree(game_tree(board, header))
    check_marks(text)
    return text


def game_tree(board: BaseBoard, header: Header) -> Tree:
    game, start, moves = game_of(board), board.root(), board.moves
    turn = start.turn
    opening: list[Node] = []
    if not has_swap_rule(start) and (opener := before_swap(start)):
        # PlayHex knows the swap, but skips set-up stones.
        opening = [move_node(game, board.size, Side.FIRST, opener), {"W": [_SWAP_TEXT]}]
        start = game.new_board(board.size)
    result = printable(header.result) or result_code(board, header.rules)
    root = _root(game, start, header, result)
    nodes = [{tag: [*map(escaped, values)] for tag, values in root.items() if any(values)}]
    if 0 in header.comments:
        append_comment(nodes[0], header.comments[0])
    nodes += opening
    for ply, move in enumerate(moves, 1):
        # Edax writes a forced pass as PA, but stops reading at one, and plays them by itself.
        if move != PASS or game.conventions.passes != "forced":
            nodes.append(move_node(game, board.size, turn, move))
        elif ply == len(moves):
            nodes.append({"PL": ["BW"[board.turn]]} if ply > 1 else {"BW"[turn]: ["PA"]})
        if ply in header.comments:
            append_comment(nodes[-1], header.comments[ply])
        turn = Side.SECOND if turn is Side.FIRST else Side.FIRST
    return Tree(nodes)


def move_node(game: Game, size: Size, side: Side, move: AnyMove) -> Node:
    if game.no_move != PASS:
        text = game.notation.format_move(move, size)
    elif move == SWAP:
        text = _SWAP_TEXT
    else:
        text = "" if move == PASS and game.conventions.sgf_letters else _cell_text(game, move)
    return {"BW"[side]: [text]}


def _root(game: Game, start: BaseBoard, header: Header, result: str) -> Node:
    from challenge import __version__

    numbers, options = [*map(str, size_numbers(start.size))], game.options_of(start)
    usual = game.new_board(start.size, **options, **swap_option(has_swap_rule(start)))
    root = {
        "FF": ["4"],
        "GM": [game.conventions.sgf_number],
        "CA": ["UTF-8"],
        "AP": [f"challenge:{__version__}"],
        "SZ": [":".join(dict.fromkeys(numbers[:2]))],
        THIRD_NUMBER: numbers[2:],
        SWAP_RULE: ["1" * has_swap_rule(start)],
        "EV": [printable(header.event)],
        "DT": [printable(header.date)],
        "PB": [printable(header.players[0])],
        "PW": [printable(header.players[1])],
        "RE": [result],
    }
    if game.territory:
        root |= _terms(options["komi"], handicap_of(start), header.rules)
    if start != usual:
        # With AE, it makes no difference whether a reader begins with Othello's four discs.
        cleared = [cell for side in Side for cell in usual.cells(side) if start[cell] is None]
        for tag, cells in zip(("AB", "AW", "AE"), (*map(start.cells, Side), cleared), strict=True):
            root[tag] = [_cell_text(game, cell) for cell in cells]
        root["PL"] = ["BW"[start.turn]]
    return root


def _terms(komi: float, handicap: int, rules: str | None) -> Node:
    if rules is None:
        # New Zealand's rules count area too, and give White nothing for a handicap.
        rules = "NZ" if handicap and komi < handicap else "Chinese"
    points = rules_named(rules).compensation(handicap)
    return {
        "RU": [printable(rules)],
        "KM": [f"{add_points(komi, -points):f}"],
        "HA": [str(handicap or "")],
        COMPENSATION: [str(points or "")],
    }


def _cell_text(game: Game, cell: Move) -> str:
    if game.conventions.sgf_letters:
        return ascii_letters[cell[1]] + ascii_letters[cell[0]]
    return notation.format_move(cell)
