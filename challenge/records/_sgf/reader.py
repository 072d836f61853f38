"""What the properties of an SGF FF[4] record mean in each game."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from string import ascii_letters

from challenge._core.board import notation
from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.board.sizes import size_numbers
from challenge._core.messages import excerpt
from challenge._core.types import PASS, AnyMove, Move, Side, Size
from challenge._games import GAMES
from challenge.records._faults import are_several, attempt
from challenge.records._go_rules import HANDICAP_KOMI, add_points, parse_komi, rules_named
from challenge.records._header import Header, add_comment
from challenge.records._limits import check_length
from challenge.records._record import SWAPS, Play, Record, SetUp, Swap, shared_play
from challenge.records._sgf.encoding import GAME_TAGS
from challenge.records._sgf.syntax import GameText, game_texts
from challenge.records._sgf.tree import Node, Tree, simple_text, unescaped
from challenge.records._source import Source

_ENDINGS = {"resign": "R", "forfeit": "F"}
_COLOURS = {"b": Side.FIRST, "1": Side.FIRST, "w": Side.SECOND, "2": Side.SECOND}
_SET_UP_TAGS = {"AE": None, "AB": Side.FIRST, "AW": Side.SECOND}
_WITHOUT_MARKS = str.maketrans(";[])", "    ")
_POSITION_TAGS = frozenset([*_SET_UP_TAGS, "PL"])
THIRD_NUMBER = "CN"
"""Our own property for the part of a size that SZ cannot hold: how many to connect."""
COMPENSATION = "HC"
"""Our own property for White's points for a handicap. It marks a KM that leaves them out."""
SWAP_RULE = "SW"
"""Our own property for a game of Hex that has the swap rule, whether or not it is used."""
_SAVED_TAGS = {*GAME_TAGS, "FF", "CA", "AP", "PB", "PW", "RE"} - {"CN", "KO", "RU", "HA"}


def read(source: Source) -> Iterator[Record | ValueError]:
    is_several, games = are_several(game_texts(source))
    number = 0
    for game in games:
        if isinstance(game, ValueError):
            yield game
            continue
        number += 1
        parts = attempt("", game.parts, number)
        if isinstance(parts, ValueError):
            yield parts
        else:
            yield attempt(f"game {number}" * is_several, _record, game, *parts, source.game)


def _value(node: Node, name: str) -> str:
    return simple_text(node[name][0]) if name in node else ""


def _once(nodes: list[Node], name: str) -> str:
    """A property of the whole game, in whichever node it stands."""
    if len(nodes) == 1 and len(nodes[0].get(name, ())) < 2:
        return _value(nodes[0], name)
    found = [simple_text(value) for node in nodes if name in node for value in node[name]]
    values = [*dict.fromkeys(filter(None, found))]
    if len(values) > 1:
        raise ValueError(
            " and ".join(f"{name}[{excerpt(each)}]" for each in values[:2]) + " differ"
        )
    return values[0] if values else ""


def _record(text: GameText, tree: Tree, bare_moves: str, given: Game | None) -> Record:
    line = tree.main_line()
    root = line[0]
    first_colour = next((name for node in line for name in node if name in ("B", "W")), None)
    # Only the few nodes that have more than a move can tell anything else.
    nodes = [root, *(node for node in line[1:] if len(node) > ("B" in node) + ("W" in node))]
    has_go_terms = not {"KM", "HA"}.isdisjoint(root)
    # Little Golem's Hex records have no GM, and tag the first player's moves W.
    golem_hex = not _value(root, "AP").startswith("challenge:") and (
        _value(root, "EV").lower().startswith("hex.")
        or (
            "littlegolem" in _value(root, "SO").lower()
            and first_colour == "W"
            and not (has_go_terms or "AB" in root)
        )
    )
    unnamed = "hex" if golem_hex else given.name if given and not has_go_terms else "go"
    game = _game(_once(nodes, "GM") or unnamed)
    colours = "WB" if golem_hex and game.conventions.swaps and first_colour == "W" else "BW"
    third = _once(nodes, THIRD_NUMBER) if len(game.entry_sizes) > 2 else ""
    record = Record(
        game, _size(game.name, _once(nodes, "SZ"), third), PARSERS[game.name], sgf=text.text
    )
    if game.conventions.swaps and _value(root, SWAP_RULE) == "1":
        record.options["swap"] = True
    rules = _once(nodes, "RU")
    # Release 0.1.0 wrote RU[Chinese], but its KM and RE were all that White got.
    has_rules = game.territory and not (
        (root.get("AP"), rules) == (["challenge:0.1.0"], "Chinese") and COMPENSATION not in root
    )
    if game.territory:
        _add_komi_and_handicap(
            record, nodes, rules if has_rules else "", white_starts=first_colour != "B"
        )
    elif (komi := _once(nodes, "KM")).strip("-+0.,"):
        raise ValueError(f"KM[{excerpt(komi)}]: {game.title} with komi cannot be read")
    elif rules and re.search("anti|mis[eè]re", rules, re.IGNORECASE):
        raise ValueError(f"RU[{excerpt(rules)}]: {game.title} played to lose cannot be read")
    for comment in root.get("GC", ()):
        add_comment(record.comments, 0, unescaped(comment))
    ending = _add_steps(record, line, colours)
    words = bare_moves.translate(_WITHOUT_MARKS).split()
    record.run, tags = words[1::2], "".join(words[::2])
    record.colours = tags if colours == "BW" else tags.translate(str.maketrans("WB", "BW"))
    said = {name: node for node in reversed(nodes) for name in node}
    black, white, result, date, event = [
        _value(said.get(name, root), name) for name in ("PB", "PW", "RE", "DT", "EV")
    ]
    # Little Golem gives the winner's letter alone, and null for no event.
    result += "+" * (result in ("B", "W"))
    event *= event != "null"
    record.header = Header(
        (black, white), result or ending, rules if has_rules else None, date, event
    )
    record.is_bare = (
        text.is_alone
        and not (tree.variations or ending or nodes[1:])
        and root.keys() <= _saved_tags(record, root)
        and not any(
            not step.pieces if isinstance(step, Swap) else step.cells
            for step in record.steps[1:]
            if not isinstance(step, Play)
        )
    )
    return record


def _saved_tags(record: Record, root: Node) -> set[str]:
    """The properties of the first node that the writer gives back."""
    if "swap" in record.options:
        return _SAVED_TAGS | {SWAP_RULE}
    if not record.game.territory:
        return _SAVED_TAGS | ({THIRD_NUMBER} if len(size_numbers(record.size)) > 2 else set())
    # HA is written only for stones that are set up, not for those that Black plays as moves.
    stones = 0
    match record.steps[:1]:
        case [SetUp(cells, Side.SECOND)] if {*cells.values()} == {Side.FIRST} and len(cells) > 1:
            stones = len(cells)
    is_set_up = int(_value(root, "HA") or 0) in (0, stones)
    return _SAVED_TAGS | ({"RU", "HA", COMPENSATION} if is_set_up else set())


def _add_komi_and_handicap(
    record: Record, nodes: list[Node], rules: str, *, white_starts: bool
) -> None:
    count = _once(nodes, "HA")
    if not re.fullmatch("[0-9]{0,3}", count):
        raise ValueError(f"HA[{excerpt(count)}] is not a number of handicap stones")
    handicap = int(count or 0)
    # Sina and Cyberoro have the komi in KO, which in the standard marks a move and has no value.
    tag, text = ("KM", km) if (km := _once(nodes, "KM")) else ("KO", _once(nodes[:1], "KO"))
    if text or handicap > 1:
        komi = parse_komi(text, " ".join(nodes[0].get("AP", ()))) if text else HANDICAP_KOMI
        if komi is None:
            raise ValueError(f"{tag}[{excerpt(text)}] is not a komi")
        compensation = rules_named(rules).compensation(handicap)
        record.options["komi"] = float(add_points(komi, compensation))
    if handicap > 1 and white_starts and not any("AB" in node for node in nodes):
        assert record.game.territory
        try:
            points = record.game.territory.handicap_points(size_numbers(record.size)[0], handicap)
        except ValueError as error:
            raise ValueError(f"HA[{handicap}] comes without AB, and {error}") from None
        record.steps.append(SetUp.handicap(points))


def _add_steps(record: Record, nodes: list[Node], colours: str) -> str:
    """Returns the result, if a side resigned or forfeited. `colours` has each side's tag."""
    game, steps, ending = record.game, record.steps, ""
    usual = _usual_start(game.name, record.size)
    sides = {colours[0]: Side.FIRST, colours[1]: Side.SECOND}
    is_endless = game.conventions.passes == "free"
    # A set-up with no PL takes its turn from the move that follows.
    changes: dict[Move, Side | None] = {}
    turn: Side | None = None
    moves = set_ups = 0
    is_plain = False  # Whether the next cell is a move and nothing more.
    for node in nodes:
        if not _POSITION_TAGS.isdisjoint(node):
            # A rectangle is a few letters and much work, so it counts as a step of its own.
            set_ups += sum(":" in value for tag in _SET_UP_TAGS for value in node.get(tag, ()))
            check_length(set_ups + (not is_endless) * len(steps), usual.shape)
            if not moves and not changes and "AB" in node and "AW" in node and "AE" not in node:
                # Both colours make a whole position; one alone is a handicap on the usual start.
                changes = {cell: None for side in Side for cell in usual.cells(side)}
            for tag, owner in _SET_UP_TAGS.items():
                changes |= dict.fromkeys(_points(game, tag, node.get(tag, []), usual), owner)
            turn, is_plain = _turn(node, turn), False
        for tag in node:
            if tag not in sides:
                continue
            side, values = sides[tag], node[tag]
            if len(values) > 1:
                # The parser has merged them, and their order is lost.
                raise ValueError("a node has several moves of one colour: put a ; before each")
            text = values[0]
            if is_plain and len(text) < 4 and text.isalnum():
                steps.append(shared_play(text, side))
                moves += 1
                continue
            text = simple_text(text)
            word = text.lower()
            if word in _ENDINGS:
                ending = f"{'BW'[side.opponent]}+{_ENDINGS[word]}"
                continue
            # Where a side may pass at will, its move alone can tell that it has the turn.
            has_turn = (turn is not None and not is_endless) if moves else (side or turn)
            if changes or has_turn:
                steps.append(SetUp(changes, side if turn is None else turn))
                set_ups += is_endless
            changes, turn, moves = {}, None, moves + 1
            is_plain = not (game.conventions.swaps and word in SWAPS)
            if is_plain:
                _add_move(record, shared_play(text, side) if len(text) < 4 else Play(text, side))
            else:
                steps.append(Swap(text, pieces=SWAPS[word]))
        if "C" in node:
            add_comment(record.comments, moves, "\n".join(map(unescaped, node["C"])))
    if changes or (turn is not None and not (moves and is_endless)):
        steps.append(SetUp(changes, _likely_turn(record, changes) if turn is None else turn))
    check_length(set_ups + (not is_endless) * len(steps), usual.shape)
    return ending


@lru_cache(maxsize=4)
def _usual_start(name: str, size: Size) -> BaseBoard:
    """Only to look at."""
    return GAMES[name].new_board(size)


def _turn(node: Node, otherwise: Side | None) -> Side | None:
    if not (colour := _value(node, "PL")):
        return otherwise
    if colour[0].lower() not in _COLOURS:
        raise ValueError(f"PL[{excerpt(colour)}] is neither B nor W")
    return _COLOURS[colour[0].lower()]


def _game(number: str) -> Game:
    for game in GAMES.values():
        if number.lower() in (game.conventions.sgf_number, game.name):
            return game
    choices = ", ".join(
        f"GM[{game.conventions.sgf_number}] ({game.title})" for game in GAMES.values()
    )
    raise ValueError(f"the record is of game GM[{excerpt(number)}]; these can be read: {choices}")


@lru_cache(maxsize=64)
def _size(name: str, text: str, third: str) -> Size:
    game = GAMES[name]
    if not text:
        numbers = [*reversed(game.new_board().shape)]
    elif match := re.fullmatch(r"([0-9]{1,4})(?:\s*[:xX]\s*([0-9]{1,4}))?", text):
        numbers = [int(match[1]), int(match[2] or match[1])]
    else:
        raise ValueError(f"SZ[{excerpt(text)}] is not the size of a board")
    if len(game.entry_sizes) == 1 and numbers[0] != numbers[1]:
        raise ValueError(f"SZ[{text}] is not the size of a square board")
    if third:
        if not re.fullmatch("[0-9]{1,4}", third):
            raise ValueError(f"{THIRD_NUMBER}[{excerpt(third)}] is not a number to connect")
        numbers.append(int(third))
    size: Size = game.new_board(tuple(numbers)).size
    return size


def _add_move(record: Record, play: Play) -> None:
    match record.steps[-2:]:
        # Older HexGui writes swap-pieces for a swap of sides. The next colour shows which it was.
        case [Play(side=opener), Swap(text=text, pieces=True)] if play.side != opener:
            record.steps[-1] = Swap(text, pieces=False)
    record.steps.append(play)


def _likely_turn(record: Record, changes: dict[Move, Side | None]) -> Side:
    """The turn after a set-up that says nothing of it, and that no move follows."""
    for step in reversed(record.steps):
        if isinstance(step, Play) and step.side is not None:
            return step.side.opponent
    firsts, seconds = (list(changes.values()).count(side) for side in Side)
    is_handicap = record.game.territory is not None and firsts > 1 and not seconds
    return Side(is_handicap or (record.game.conventions.count_tells_turn and firsts > seconds))


def _parse_move(game: Game, text: str, size: Size) -> AnyMove:
    if game.no_move != PASS:
        return game.notation.parse_move(text, size)
    if text.lower() in ("", "--", "pass"):
        return PASS
    (side,) = size_numbers(size)
    return _parse_cell(game, text, side)


PARSERS = {name: partial(_parse_move, game) for name, game in GAMES.items()}


def _parse_cell(game: Game, text: str, side: int) -> Move:
    if not re.fullmatch("[A-Za-z]{2}", text):
        parse = game.notation.parse_move if game.no_move == PASS else notation.parse_move
        row, col = parse(text, side)
        return row, col
    letters = text.lower() if side <= 26 else text
    col, row = map(ascii_letters.index, letters)
    if max(row, col) < side:
        return row, col
    if letters in ("tt", "pa"):
        return PASS
    raise ValueError(f"it is off the {side}x{side} board")


def _points(game: Game, tag: str, values: list[str], board: BaseBoard) -> Iterator[Move]:
    """The cells of a list, in which `aa:cc` is a rectangle."""
    height, width = board.shape
    for value in filter(None, map(simple_text, values)):
        try:
            corners = [_parse_cell(game, part, max(height, width)) for part in value.split(":", 1)]
        except ValueError:
            corners = [PASS]
        if not all(0 <= row < height and col < width for row, col in corners):
            raise ValueError(f"{tag}[{excerpt(value)}] is not a cell of the {width}x{height} board")
        rows, cols = (range(min(ends), max(ends) + 1) for ends in zip(*corners, strict=True))
        yield from ((row, col) for row in rows for col in cols)
