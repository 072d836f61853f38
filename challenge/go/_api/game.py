"""Go as a contest: its line in the table of games."""

from challenge._core.board.game import Conventions, DrawingStyle, Game, Notation, Territory
from challenge._core.board.scoring import timed_scores
from challenge._core.board.symmetry import DIHEDRAL
from challenge.go import _module
from challenge.go._api.analysis import analyse
from challenge.go._api.board import Board
from challenge.go._api.engine import best_move, final_score
from challenge.go._api.etiquette import courteous_move, without_last_pass
from challenge.go._api.levels import LEVELS
from challenge.go._api.notation import COLUMNS, format_move, handicap_points, parse_move
from challenge.go._api.status import chains_by_status, final_count


def _count(board: Board) -> tuple[float, float] | None:
    """Areas say little before the end."""
    black, white = board.areas()
    return (black, white + board.komi) if board.is_over() else None


GAME = Game(
    name="go",
    prototype="Go",
    has_storage_size=True,
    side_names=("Black", "White"),
    board=Board,
    entry_sizes=(range(2, 20),),
    tournament_sizes=(9,),
    entries={
        "random": _module.random_entry,
        "greedy": _module.greedy_entry,
        "engine": _module.Go,
    },
    scores=timed_scores,
    count=_count,
    best_move=best_move,
    analyse=analyse,
    levels=LEVELS,
    symmetries=DIHEDRAL,
    notation=Notation(
        format_move=format_move,
        parse_move=parse_move,
        column_name=lambda col: COLUMNS[col],
        row_name=lambda row, rows: str(rows - row),
        example="D4",
    ),
    style=DrawingStyle(
        grid="lines",
        ground="#d9b46c",
        ink="#5b4720",
        goals=("surround the larger area, and pass when it is settled",) * 2,
    ),
    conventions=Conventions(
        names=("Go",),
        sgf_number="1",
        sgf_letters=True,
        passes="free",
        any_order=True,
        captures=True,
    ),
    territory=Territory(
        handicap_points=handicap_points,
        chains_by_status=chains_by_status,
        final_lead=final_score,
        final_count=final_count,
        courteous_move=courteous_move,
        without_last_pass=without_last_pass,
    ),
)
