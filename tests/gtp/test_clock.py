"""Time controls, against a simulated wall clock."""

import signal
import time
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import pytest

from challenge._core.levels import Level
from challenge._games import GAMES
from challenge._gtp import Server, clock, commands
from challenge._opponent import Opponent


class Machine:
    """An engine that uses all the CPU time it is given, on a machine that it shares."""

    def __init__(self, game, monkeypatch, cpu_share=1.0):
        self.wall = self.cpu = 0.0
        self.cpu_share, self.calls = cpu_share, []
        watches = SimpleNamespace(monotonic=lambda: self.wall, thread_time=lambda: self.cpu)
        for module in (clock, commands):
            monkeypatch.setattr(module, "time", watches)
        monkeypatch.setattr(clock, "_alarm", nullcontext)  # It would go by the real clock.
        size = (8, 8, 8) if game.name == "connect4" else 8  # for a game that fills the board
        self.server = Server(Opponent(replace(game, best_move=self.best_move), Level()), size)

    def best_move(self, board, **options):
        self.calls.append(options)
        self.cpu += options["seconds"] or 0
        self.wall += (options["seconds"] or 0) / self.cpu_share
        moves = board.legal_moves()
        # In Go the last is a pass, without which the game would go on and on.
        return moves[0 if len(board.moves) < 64 else -1]

    def send(self, line):
        name, *words = line.split()
        return self.server.commands[name](*words)

    def play_game(self):
        """The wall time of each of Black's moves."""
        times = []
        while not (board := self.server.board).is_over():
            started, side = self.wall, board.turn
            self.send(f"genmove {'bw'[side]}")
            times += [self.wall - started] * (side == 0)
        return times


@pytest.mark.parametrize("cpu_share", [1, 0.25])
def test_sudden_death_is_used_but_never_overrun(game, monkeypatch, cpu_share):
    machine = Machine(game, monkeypatch, cpu_share)
    machine.send("time_settings 60 0 0")
    for _ in range(2):
        assert 30 < sum(machine.play_game()) < 60
        machine.send("clear_board")
    assert len({id(call["storage"]) for call in machine.calls}) == 2


def test_canadian_byo_yomi(game, monkeypatch):
    machine = Machine(game, monkeypatch)
    machine.send("time_settings 0 10 5")
    times = machine.play_game()
    assert all(7 < sum(times[start : start + 5]) < 10 for start in range(0, len(times) - 5, 5))


def test_japanese_byo_yomi_counts_periods(game, monkeypatch):
    machine = Machine(game, monkeypatch)
    machine.send("kgs-time_settings byoyomi 0 10 5")
    machine.send("time_left b 10 5")
    assert all(5 < seconds < 10 for seconds in machine.play_game())


def test_time_left_corrects_the_clock(game, monkeypatch):
    machine = Machine(game, monkeypatch)
    machine.send("time_settings 3600 0 0")
    machine.send("time_left b 2 0")
    assert sum(machine.play_game()) < 2


@pytest.mark.parametrize("line", ["time_settings 0 1 0", "kgs-time_settings none"])
def test_no_limit_is_the_default_effort(game, monkeypatch, line):
    machine = Machine(game, monkeypatch)
    for each in ("time_settings 9 0 0", line, "time_left b 0 0", "genmove b"):
        machine.send(each)
    assert (machine.calls[0]["seconds"], machine.calls[0]["nodes"]) == (None, None)


def test_an_alarm_ends_a_search_that_gets_no_cpu():
    def starved(board, *, seconds, **options):
        if seconds:
            time.sleep(30)
            pytest.fail("no alarm came")
        return 2, 3

    game, handler = replace(GAMES["othello"], best_move=starved), signal.getsignal(signal.SIGALRM)
    assert clock.TimeManager().choose(Opponent(game, Level()), game.board(), 0.02, 0.05) == (2, 3)
    assert signal.getsignal(signal.SIGALRM) is handler
