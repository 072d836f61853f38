"""The server answers every line once, and a command that fails changes nothing."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.fuzz.mutation import at_length
from tests.gtp.support import Controller

pytestmark = pytest.mark.match

_NUMBERS = f"0 1 2 3 4 5 19 64 -1 7.5 1e9 nan 99999999999 ٣ {'9' * 5000}"
_NAMES = "b w a0 a1 b1 b2 c3 i1 z99 pass resign swap swap-sides byoyomi canadian dead seki"
WORDS = [*_NUMBERS.split(), *_NAMES.split(), "é", "\x00", "#", "\udcff"]


@at_length
@given(rng=st.randoms(use_true_random=True))
def test_any_session(game, tmp_path, rng):
    ask = Controller(game.name, 4, skip_i=rng.random() < 0.2)
    names = sorted(set(ask.server.commands) - {"quit", "loadsgf", "savesgf"})
    for _ in range(40):
        moves = [ask.server.name_of(move) for move in ask.board.legal_moves()[:30]]
        colour = "bw"[ask.board.turn ^ (rng.random() < 0.2)]
        noise = " ".join([rng.choice(names), *rng.choices(WORDS, k=rng.randrange(4))])
        likely = [
            f"play {colour} {rng.choice([*moves, 'pass', 'swap'])}",
            f"genmove {colour}",
            "undo",
            f"{rng.choice(['loadsgf', 'savesgf'])} {tmp_path / 'game.sgf'}",
        ]
        line = rng.choices([noise, *likely], [10, 8, 2, 3, 0.3])[0]
        before = ask.board.copy()
        answer = ask.raw(line.encode(errors="surrogateescape"))
        if line.startswith("gogui-gfx-analyze"):  # Its drawings come before the response.
            answer = re.sub(r"\A(gogui-gfx: .*\n\n)*", "", answer)
        assert re.fullmatch(r"[=?]( .*)?(\n.+)*\n\n", answer), line
        if answer[0] == "=" and line.startswith(("play", "genmove")) and rng.random() < 0.3:
            # An answer of resign at the end of the game is no step.
            assert answer == "= resign\n\n" or ask("undo") == "="
        elif answer[0] == "=":
            continue
        assert (ask.board, ask.board.moves) == (before, before.moves), line
