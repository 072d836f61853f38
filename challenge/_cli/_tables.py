"""How `tournament` and `standings` look in a terminal."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box, progress
from rich.console import Console
from rich.table import Table

from challenge._core.board.sizes import size_text
from challenge._games import GAMES
from challenge.arena import Contestant, Standing, Tally, TournamentResult

_FORFEITS_SHOWN = 10
_OUTPUT_LINES_SHOWN = 4
_UNBOUNDED = 100_000


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[int, int], None]]:
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn(title),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(title, total=None)
    if not console.is_terminal:
        yield lambda played, total: None
        return
    with bar:
        yield lambda played, total: bar.update(task, completed=played, total=total)


def print_tournament(result: TournamentResult) -> None:
    sizes = ", ".join(map(size_text, result.sizes))
    _say(f"{GAMES[result.game].title} on size{'s' * (len(result.sizes) > 1)} {sizes}\n", "bold")
    _print_table(
        ["#", "Entry", "Score", "Won", "Lost", "Drawn", "Forfeits", "Seconds", "Elo (95%)"],
        map(_standing_row, result.places.values(), result.standings),
    )
    if result._order != "score":
        _say(f"The order is by {result._order}, as the entries have not played the same games.\n")
    crosstable = result.crosstable()
    _print_table(
        ["#", "Won-lost-drawn", *(f"v {number}" for number in range(1, len(crosstable) + 1))],
        (
            [number, entry, *(_record(row.get(opponent)) for opponent in crosstable)]
            for number, (entry, row) in enumerate(crosstable.items(), 1)
        ),
    )
    _print_forfeits(result)
    if result._replacements:
        _say(result._replacements)
    if result.distinct_games < len(result.games):
        _say(f"{result.distinct_games} of the {len(result.games)} games were distinct.", "yellow")
    _say(f"{result.reason}\n")


def print_ranking(ranking: Sequence[Contestant]) -> None:
    _print_table(
        ["#", "Contestant", "Points", "Bonus", "Contests", "Won"],
        (
            [place, one.name, one.points, one.bonus, one.contests, one.wins]
            for place, one in zip(_places([one.points for one in ranking]), ranking, strict=True)
        ),
    )


def _print_forfeits(result: TournamentResult) -> None:
    counts: Counter[str] = Counter()
    outputs: dict[str, str] = {}
    for game in result.games:
        if game.forfeit and game.winner is not None:
            line = f"{game.players[game.winner.opponent]} {game.forfeit}"
            counts[line] += 1
            outputs.setdefault(line, game.output)
    for line, count in counts.most_common(_FORFEITS_SHOWN):
        _say(f"{count} forfeit{'s' * (count > 1)}: {line}", "red")
        for printed in outputs[line].splitlines()[-_OUTPUT_LINES_SHOWN:]:
            _say(f"  | {printed[-200:]}", "dim")
    if len(counts) > _FORFEITS_SHOWN:
        _say("There were other forfeits too; --json and --out keep them all.", "red")


def _places(scores: Sequence[float]) -> list[int]:
    return [scores.index(score) + 1 for score in scores]


def _standing_row(place: int, one: Standing) -> list[object]:
    counts = one.wins, one.losses, one.draws, one.forfeits
    return [place, one.entry, f"{one.score:.3f}", *counts, f"{one.seconds:.2f}", _elo(one)]


def _elo(standing: Standing) -> str:
    if standing.elo is None or standing.elo_interval is None:
        return ""
    return f"{round(standing.elo):+d} +/-{standing.elo_interval[1] - standing.elo:.0f}"


def _record(tally: Tally | None) -> str:
    return "." if tally is None else f"{tally.wins}-{tally.losses}-{tally.draws}"


def _print_table(headings: list[str], rows: Iterable[list[object]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="left" if index == 1 else "right")
    for row in rows:
        table.add_row(*(_printable(str(cell)) for cell in row))
    _console().print(table, "")


def _say(text: str, style: str | None = None) -> None:
    _console().print("\n".join(map(_printable, text.split("\n"))), style=style)


def _console() -> Console:
    # Too wide to fold or cut anything: a narrow terminal must not hide a name or a digit.
    return Console(markup=False, emoji=False, highlight=False, width=_UNBOUNDED)


def _printable(text: str) -> str:
    """Names and output come from entries, so they must not steer the terminal."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text.expandtabs())
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return shown.encode(encoding, "replace").decode(encoding)
