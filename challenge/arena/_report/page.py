"""A tournament as one HTML file. The tables are made here; the page's script replays games."""

import os
from collections.abc import Callable, Iterable, Iterator
from html import escape
from pathlib import Path
from string import Template
from typing import Any

from challenge._core.board.game import Game
from challenge._core.board.sizes import size_text
from challenge._games import GAMES
from challenge.arena._report.document import asset, html_document
from challenge.arena._report.ending import ending
from challenge.arena._report.game_records import header_of, replaying, verdict
from challenge.arena._report.replay import (
    board_data,
    board_label,
    compact_json,
    game_data,
    pack,
    play_through,
)
from challenge.arena._report.spreadsheet import standings_csv
from challenge.arena._results.folder import CONTEST, DATA_FILES
from challenge.arena._results.game_result import GameResult
from challenge.arena._results.tournament_result import Standing, Tally, TournamentResult
from challenge.records._files import dumps
from challenge.records._text import write_text

# Games are deflated together, as they are much alike, until their JSON is this long.
_PACK_LENGTH = 100_000
_TIMED = "10 − own seconds / {} for a win, {}and 0 for a loss. A forfeit is a loss."
_FORMULAS = {
    "othello": "(own discs − opponent's discs − own seconds / 30) / size². "
    "A forfeit loses by the whole board.",
    "hex": _TIMED.format("size", ""),
    "go": _TIMED.format("size", "half of that for a draw, "),
    "connect4": _TIMED.format("columns", "half of that for a draw, "),
}


def write_report(result: TournamentResult, path: str | os.PathLike[str]) -> None:
    """Write the standings, a crosstable and every game as an HTML file that needs no network.

    Args:
        result: from `tournament` or `load`.
        path: a name with .html, .htm or no suffix. One with .csv gets just the standings.

    Raises:
        ValueError: the suffix is another, a results folder needs the file, or a game is damaged.
        OSError: the file cannot be written.

    >>> from challenge import arena
    >>> arena.write_report(arena.tournament("hex", ["random", "greedy"], sizes=[8]), "hex.html")
    """
    if not isinstance(result, TournamentResult):
        raise TypeError(f"expected a TournamentResult, as from arena.load, not {result!r:.60}")
    write_text(path, renderer(path)(result))


def renderer(path: str | os.PathLike[str]) -> Callable[[TournamentResult], str]:
    """What makes the text for a file of this name."""
    target = Path(os.path.realpath(path))
    if target.name in DATA_FILES and target.with_name(CONTEST).exists():
        raise ValueError(f"{path} holds the results of a contest: give the report another name")
    suffix = Path(path).suffix.lower()
    if suffix not in ("", ".html", ".htm", ".csv"):
        raise ValueError(f"{path}: a report is an .html or a .csv file, not {suffix}")
    return standings_csv if suffix == ".csv" else _page


def _page(result: TournamentResult) -> str:
    game = GAMES[result.game]
    summary = f"{result.reason} It began on {result.started[:10]}. {result._replacements}"
    body = Template(asset("page.html")).substitute(
        summary=escape(summary.rstrip()),
        standings=_standings(result),
        scoring=escape(_scoring(result)),
        distinct=f"{result.distinct_games} of the {len(result.games)} games were distinct.",
        crosstable=_crosstable(result),
        by_size=_by_size(result),
    )
    return html_document(
        title=f"{game.title} tournament",
        body=body,
        data=_data(result, game),
        style=asset("page.css"),
        script=asset("page.js"),
    )


def _scoring(result: TournamentResult) -> str:
    text = f"The rank is by {result._order}. The score is the sum over an entry's games"
    if formula := _FORMULAS.get(result.game):
        return f"{text} of {formula} Seconds are CPU time."
    return f"{text}."


def _signed(number: float, digits: int) -> str:
    return f"{round(number, digits) + 0:+.{digits}f}".replace("-", "−")


def _table(
    heads: Iterable[str], rows: Iterable[tuple[str, str]], places: dict[str, int] | None = None
) -> str:
    """Each row is an entry's name and the HTML of its other cells."""

    def heading(text: str, attributes: str) -> str:
        return f"<th {attributes}><span>{escape(text)}</span></th>"

    def row(name: str, cells: str) -> str:
        rank = f"<td>{places[name]}</td>" if places else ""
        return "<tr>" + rank + heading(name, 'scope="row" class="entry"') + cells + "</tr>\n"

    head = heading("Rank", 'scope="col"') if places else ""
    head += heading("Entry", 'scope="col" class="entry"')
    head += "".join(heading(text, 'scope="col"') for text in heads)
    body = "".join(row(*each) for each in rows)
    return f"<table><thead><tr>{head}</tr></thead><tbody>\n{body}</tbody></table>"


def _standings(result: TournamentResult) -> str:
    def cells(line: Standing) -> str:
        elo, interval = "–", "–"
        if line.elo is not None and line.elo_interval is not None:
            elo = _signed(line.elo, 0)
            interval = " to ".join(_signed(end, 0) for end in line.elo_interval)
        counts = line.wins, line.losses, line.draws, line.forfeits, line.repeats
        values = _signed(line.score, 3), elo, interval, *counts, f"{line.seconds:.2f}"
        return "".join(f"<td>{value}</td>" for value in values)

    heads = "Score", "Elo", "95% interval", "Wins", "Losses", "Draws", "Forfeits", "Repeats"
    rows = ((line.entry, cells(line)) for line in result.standings)
    return _table((*heads, "Seconds"), rows, result.places)


def _tally_cell(tally: Tally | None, **selection: int | str) -> str:
    """A button that lists these games, shaded by the share of them that was won."""
    if tally is None or not tally.games:
        return "<td></td>"
    shade = round(4 * (tally.wins + tally.draws / 2) / tally.games)
    attributes = "".join(f' data-{key}="{value}"' for key, value in selection.items())
    return (
        f'<td class="shade{shade}"><button type="button"{attributes}>{_signed(tally.score, 3)} '
        f"<small>{tally.wins}–{tally.losses}–{tally.draws}</small></button></td>"
    )


def _crosstable(result: TournamentResult) -> str:
    table, index = result.crosstable(), result.entries.index

    def cells(entry: str) -> str:
        return "".join(
            _tally_cell(table[entry].get(other), entry=index(entry), opponent=index(other))
            for other in table
        )

    return _table(table, ((entry, cells(entry)) for entry in table))


def _by_size(result: TournamentResult) -> str:
    def cells(entry: str) -> str:
        index = result.entries.index(entry)
        return "".join(
            _tally_cell(result.tally(entry, size=size), entry=index, size=size_text(size))
            for size in result.sizes
        )

    heads = map(board_label, result.sizes)
    return _table(heads, ((line.entry, cells(line.entry)) for line in result.standings))


def _data(result: TournamentResult, game: Game) -> dict[str, Any]:
    index = {name: number for number, name in enumerate(result.entries)}
    packs: list[str] = []
    places: list[tuple[int, int]] = []
    for courses in _in_packs(compact_json(_course(result, each)) for each in result.games):
        places += ((len(packs), place) for place in range(len(courses)))
        packs.append(pack(f"[{','.join(courses)}]"))
    return {
        "name": game.name,
        "game": game_data(game),
        "entries": result.entries,
        "boards": [board_data(game, size) for size in result.sizes],
        "games": [
            _listing(each, index) | {"replay": place}
            for each, place in zip(result.games, places, strict=True)
        ],
        "packs": packs,
    }


def _in_packs(texts: Iterable[str]) -> Iterator[list[str]]:
    group, length = [], 0
    for text in texts:
        group.append(text)
        length += len(text)
        if length >= _PACK_LENGTH:
            yield group
            group, length = [], 0
    if group:
        yield group


def _listing(played: GameResult, index: dict[str, int]) -> dict[str, Any]:
    """What the page knows of a game without unpacking it."""
    notes = {key: getattr(played, key) for key in ("forfeit", "resigned", "repeat")}
    return {
        "number": played.number,
        "size": size_text(played.size),
        "players": [index[name] for name in played.players],
        "winner": played.winner,
        "scores": [_signed(score, 3) for score in played.scores],
        "seconds": [f"{seconds:.2f}" for seconds in played.seconds],
    } | {key: value for key, value in notes.items() if value}


def _course(result: TournamentResult, played: GameResult) -> dict[str, Any]:
    game = GAMES[result.game]
    board = result._contest.board_after(played.size, [])
    with replaying(played):
        course = play_through(board, played.moves)
    header = header_of(result, played, board)
    formats = ["sgf", "ggf"] if game.name == "othello" else ["sgf"]
    return course | {
        "verdict": verdict(played) + " This repeats an earlier game." * played.repeat,
        "output": played.output,
        "opening": played.opening_plies,
        "ending": None if played.forfeit else ending(game, board),
        "files": {name: dumps(board, name, header) for name in formats},
    }
