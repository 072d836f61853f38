"""`challenge replay`: give a stored game's calls to its entries again."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from challenge._core.board.sizes import size_text
from challenge._core.types import Side
from challenge._games import GAMES

if TYPE_CHECKING:
    from challenge._core.board.game import Game
    from challenge.arena import GameResult
    from challenge.arena._entries.entry import Entrant, Entry
    from challenge.arena._referee.replay import Replay

HELP = "play a stored game to its entries again, to debug them"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = "Give the entries of one game the same calls, with the same seeds."
    add = parser.add_argument
    add("results", type=Path, metavar="DIR", help="a results folder, or a file from --json")
    add("entries", nargs="*", default=[], metavar="NAME=ENTRY", help="where an entry is now")
    parser.set_defaults(trailing="entries")
    add("--game", type=int, required=True, metavar="N", help="its number in the results")
    add("--debug", action="store_true", help="build with line numbers and the sanitizers")


def run(arguments: argparse.Namespace) -> int:
    from challenge.arena import EntryError, load
    from challenge.arena._referee.plan import Plan
    from challenge.arena._referee.replay import replay
    from challenge.arena._stored import reading

    result = load(arguments.results)
    contest, game = result._contest, GAMES[result.game]
    record = next((each for each in result.games if each.number == arguments.game), None)
    if record is None:
        raise ValueError(f"{arguments.results} has no game {arguments.game}")
    with reading(f"{arguments.results}, game {record.number}"):
        contest.board_after(record.size, record.moves)
    entrants = [entrant for entrant in contest.entries if entrant.name in record.players]
    entries, changed = _entries(game, entrants, arguments)
    task = Plan(contest, entries).task(contest.pairing(record.number))
    task = replace(task, seeds=record.seeds)

    _say(f"Game {record.number}: {game.title} on size {size_text(record.size)}, {_story(record)}")
    errors = []
    # The loser comes last, where a terminal leaves it in view.
    for side in sorted(Side, key=lambda side: side != record.winner):
        name = record.players[side]
        _say(f"\n{name}, as {game.side_label(side)}, with seed {record.seeds[side]}")
        if name in changed:
            _say("  It is not the entry that played: it has changed since.")
        try:
            _print(game, record, replay(task, record, side, arguments.debug), arguments.debug)
        except EntryError as error:
            _say(f"  It cannot be replayed: {error}")
            errors.append((side, name))
    for side, name in errors:
        if len(errors) == 2 or (record.forfeit and side != record.winner):
            raise ValueError(f"{name} cannot be replayed; if it has moved, add {name}=ENTRY")
    return 0


def _entries(
    game: Game, entrants: list[Entrant], arguments: argparse.Namespace
) -> tuple[dict[str, Entry], set[str]]:
    """By their names; and the names of those that have changed."""
    from challenge.arena._entries.entry import BrokenEntry
    from challenge.arena._referee.replay import find_entry

    specs = {entrant.name: entrant.spec for entrant in entrants}
    for word in arguments.entries:
        name = max((name for name in specs if word.startswith(f"{name}=")), key=len, default=None)
        if name is None:
            raise ValueError(f"{word!r} is not NAME=ENTRY for {' or '.join(specs)}")
        specs[name] = word.removeprefix(f"{name}=")
    entries: dict[str, Entry] = {}
    changed = set()
    for entrant in entrants:
        name, spec = entrant.name, specs[entrant.name]
        entries[name], is_same = find_entry(game, replace(entrant, spec=spec), arguments.results)
        if spec == f"agent:{name}":
            entries[name] = BrokenEntry("it was a function in the program that ran the contest")
        if not (is_same or isinstance(entries[name], BrokenEntry)):
            changed.add(name)
    return entries, changed


def _story(record: GameResult) -> str:
    story = f"{record.first} against {record.second}. After {len(record.moves)} moves"
    if record.winner is None:
        return f"{story} it was drawn."
    if record.forfeit:
        return f"{story} {record.players[record.winner.opponent]} {record.forfeit}."
    return f"{story} {record.players[record.winner]} had won."


def _print(game: Game, record: GameResult, outcome: Replay, debug: bool) -> None:
    for line in outcome.output.splitlines():
        _say(f"  | {line}")
    if outcome.first_error:
        _say(f"  The first error that the sanitizers found is at {outcome.first_error}")
    if outcome.difference:
        number, move = outcome.difference
        chosen = "to resign" if move is None else game.notation.format_move(move, record.size)
        stored = game.notation.format_move(record.moves[number - 1], record.size)
        _say(
            f"  At move {number} it chose {chosen}, not {stored}, "
            "so from there on its game is not the stored one."
        )
    if outcome.failure:
        _say("  At move {} it {}.".format(*outcome.failure))
        if outcome.place:
            _say(f"  It stopped at {outcome.place}")
        elif outcome.command and not (debug or "Traceback" in outcome.output):
            _say("  With --debug, a crash or a loop shows its source line.")
    elif not outcome.difference:
        _say("  It made the same moves, and did not forfeit.")
    if outcome.command:
        _say("  The same calls under a debugger:")
        print(f"    {outcome.command}")


def _say(text: str) -> None:
    from challenge._cli._tables import _printable

    print("\n".join(map(_printable, text.split("\n"))), flush=True)
