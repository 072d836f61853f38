"""An analysis reports as it goes, and stops when it is told to."""

import math
import signal
import threading

import pytest

from challenge._games import GAMES
from tests.analysis.test_lines import check, midgame


def stopping_at(count, reports):
    def progress(analysis):
        reports.append(analysis)
        if len(reports) == count:
            raise StopIteration

    return progress


@pytest.mark.parametrize(("side", "multipv"), [(8, 1), (16, 1), (8, 3)])
def test_progress_can_end_an_endless_analysis(game, side, multipv):
    board, reports = midgame(game, side), []
    last = game.analyse(board, seconds=math.inf, multipv=multipv, progress=stopping_at(2, reports))
    assert len(reports) == 2
    assert 0 < reports[0].nodes < reports[1].nodes == last.nodes
    assert last.lines == reports[1].lines
    for each in reports:
        check(board, each, multipv)
        assert len(each.lines[0].pv) > 1 or game.name == "connect4"  # its table keeps less
        assert not each.lines[0].exact


def test_watching_changes_nothing(game):
    board, reports = midgame(game), []
    nodes = game.analyse(board, seconds=math.inf, progress=stopping_at(3, [])).nodes
    watched = game.analyse(board, nodes=nodes, progress=reports.append)
    assert reports[-1] == watched == game.analyse(board, nodes=nodes)


@pytest.mark.parametrize("multipv", [1, None])
def test_another_thread_can_stop_it(game, multipv):
    board, stop = midgame(game), threading.Event()
    threading.Timer(0.01, stop.set).start()
    analysis = game.analyse(board, seconds=math.inf, multipv=multipv, stop=stop)
    check(board, analysis, len(analysis.lines))
    assert analysis.lines


@pytest.mark.parametrize("multipv", [1, 3])
def test_ctrl_c_stops_it(game, multipv):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):  # noqa: PT012 (the alarm must ring in here)
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            game.analyse(midgame(game), seconds=math.inf, multipv=multipv)
    finally:
        signal.signal(signal.SIGALRM, previous)


def test_what_else_progress_raises_comes_out():
    game = GAMES["hex"]
    with pytest.raises(ZeroDivisionError):
        game.analyse(game.new_board(), seconds=math.inf, progress=lambda analysis: 1 / 0)
