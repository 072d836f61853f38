"""The compiled path between two hosts gives what the referee's own loop does."""

from dataclasses import replace

import pytest

from challenge import arena
from challenge.arena._referee.players.hosted import HostedPlayer
from tests.arena.support import STARTERS, c_entry

# Its fourth call, in the relay, does what DEED says.
DEEDS = """
    static int calls;
    if (++calls == 4) switch (atoi(getenv("DEED"))) {
      case 1: puts("a remark"); break;
      case 2: usleep(80000); break;
      case 3: return 0;
      case 4: *moveRow = *moveCol = 0; break;
      case 5: *moveRow = 1L << 40; break;
      case 6: abort();
      case 7: taken[1048576] = 1; break;
      case 8: while (TickCount() < 2);
    }
"""


def both_ways(monkeypatch, *arguments, **options):
    """Without the times."""
    games = [arena.play_game(*arguments, **options)]
    monkeypatch.setattr(HostedPlayer, "relay_with", lambda *_: None)
    games.append(arena.play_game(*arguments, **options))
    return [replace(game, seconds=None, scores=None) for game in games]


@pytest.mark.parametrize("deed", range(9))
def test_whatever_an_entry_does(tmp_path, monkeypatch, deed):
    monkeypatch.setenv("DEED", str(deed))
    field = STARTERS / "hex.c", c_entry(tmp_path, DEEDS)
    quick, plain = both_ways(monkeypatch, "hex", *field, time_limit=0.02)
    assert quick == plain
    assert (quick.forfeit is None) == (deed < 3)


def test_in_every_game(game, monkeypatch):
    entry = STARTERS / f"{game.name}.c"
    quick, plain = both_ways(monkeypatch, game.name, entry, entry)
    assert quick == plain
    assert quick.forfeit is None
