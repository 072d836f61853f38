"""`challenge play`: a person against the engine."""

import argparse
import random
from pathlib import Path

from challenge._cli._options import (
    add_game,
    add_no_resign,
    add_record_format,
    add_swap,
    board_size,
    check_swap,
)
from challenge._core.board.game import Game
from challenge._core.board.protocol import BaseBoard
from challenge._core.levels import LADDER
from challenge._core.messages import errors_from
from challenge._core.types import Side
from challenge._games import GAMES
from challenge._opponent import Opponent
from challenge.records._files import RecordFile
from challenge.records._go_rules import HANDICAP_KOMI
from challenge.records._record import SetUp, set_up, skip_forced_pass, swap_option

HELP = "play against the engine"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Play against the engine in the terminal. Type help there for the commands."
    )
    add_game(parser)
    parser.add_argument(
        "--level", default="easy", help=f"{', '.join(LADDER)}, full (default: easy)"
    )
    parser.add_argument("--side", help="first, second or a colour (default: first)")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("--size", type=board_size, help="such as 9; in Connect Four 7x6 or 9x7x5")
    start.add_argument("--load", metavar="FILE", help="go on with the last game of this record")
    add_record_format(parser, "--load's record")
    parser.add_argument("--komi", type=float, help="Go (default: 7.5, or 0.5 with a handicap)")
    parser.add_argument("--handicap", type=int, metavar="N", help="Go: Black starts with N stones")
    add_swap(parser)
    add_no_resign(parser)
    parser.add_argument("--save", metavar="FILE", help="write the game here after every move")
    parser.add_argument("--seed", type=int, metavar="N", help="repeat a game (default: any)")


def run(arguments: argparse.Namespace) -> int:
    # Imported here, as rich takes a while to load.
    from challenge._play import PERSON, LoadedGame, Match

    game = GAMES[arguments.game]
    level = game.levels.name_of(arguments.level)
    check_swap(arguments)
    if "-" in (arguments.load, arguments.save):
        raise ValueError("--load and --save need a file: the game uses standard input and output")
    file = None
    if arguments.load:
        file = RecordFile(
            arguments.load,
            format=arguments.format,
            game=game.name,
            may_be_typed=True,
            swap=arguments.swap,
        )
    has_terms = arguments.komi is not None or arguments.handicap is not None
    if has_terms and (file or not game.territory):
        raise ValueError("--komi and --handicap are only for a new game of Go")
    if file:
        board, loaded = _last_game(file, game), LoadedGame.of(file)
        players = loaded.header.players
        person = Side(players.index(PERSON)) if PERSON in players else board.turn
    else:
        board, loaded, person = _new_game(game, arguments), None, Side.FIRST
        game.check_playable(board)
    path = arguments.save
    if path and Path(path).is_file() and not (loaded and loaded.is_at(path)):
        raise ValueError(f"{path} exists: give --save another name, or go on with it by --load")
    if arguments.side is not None:
        person = _side(game, arguments.side)
    seed = random.getrandbits(32) if arguments.seed is None else arguments.seed
    opponent = Opponent(game, game.levels[level], seed, not arguments.no_resign)
    Match(board, person, level, opponent, arguments.save, loaded).run()
    return 0


def _new_game(game: Game, arguments: argparse.Namespace) -> BaseBoard:
    komi = HANDICAP_KOMI if arguments.komi is None and arguments.handicap else arguments.komi
    # Under Chinese rules White also gets a point for each handicap stone.
    options = {} if komi is None else {"komi": komi + (arguments.handicap or 0)}
    board = game.new_board(arguments.size, **options, **swap_option(arguments.swap))
    if game.territory and arguments.handicap:
        points = game.territory.handicap_points(board.shape[0], arguments.handicap)
        board = set_up(board, SetUp.handicap(points))
    return board


def _last_game(file: RecordFile, game: Game) -> BaseBoard:
    found = file.records[-1].game
    if found is not game:
        raise ValueError(f"{file.name} is a game of {found.name}, not {game.name}")
    board = file.replay(len(file.records) - 1)
    with errors_from(file.name):
        game.check_playable(board)
    skip_forced_pass(board)
    return board


def _side(game: Game, text: str) -> Side:
    colours = [colour.lower() for colour in game.style.piece_names]
    for side in Side:
        if text.lower() in (side.name.lower(), colours[side], game.side_names[side].lower()):
            return side
    raise ValueError(f"--side must be first, second, {' or '.join(colours)}, not {text!r}")
