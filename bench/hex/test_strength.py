"""The Hex engine's matches: `pytest bench/hex -m match -s`. About 40 CPU minutes in all."""

import math
import time

import pytest

from challenge import MEGABYTE, arena, hex
from challenge._games import GAMES
from challenge.hex._kernel import kernel
from tests.hex.positions import solved_positions
from tests.support import ROOT, ask, new_storage

pytestmark = pytest.mark.match

TWO_DISTANCE = ROOT / "bench" / "sparring" / "hex_two_distance.c"


def report(title, wins, games, remark=""):
    """Prints the share of wins with its 95% Wilson interval."""
    z = 1.96
    middle = (wins + z * z / 2) / (games + z * z)
    spread = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    print(f"\n{title}: {wins} of {games} ({middle - spread:.1%} to {middle + spread:.1%}) {remark}")
    return wins / games


def match(title, rival, size, games, **options):
    result = arena.tournament(
        "hex", ["engine", f"rival={rival}"], sizes=[size], rounds=games // 2, jobs=1, **options
    )
    assert len({game.moves for game in result.games}) == games
    assert not any(game.forfeit for game in result.games)
    won = [game.winner for game in result.games if game.players[game.winner] == "engine"]
    seconds = sum(game.seconds[game.players.index("engine")] for game in result.games) / games
    remark = f"{won.count(0)} as V and {won.count(1)} as H, {seconds:.2f} s a game"
    return report(f"{title} on {size}x{size}", len(won), games, remark)


@pytest.mark.parametrize(
    ("size", "games", "target"),
    [(8, 100, 0.95), (11, 100, 0.95), (19, 100, 0.95), (32, 40, 0.9), (64, 40, 0.9)],
)
def test_against_two_distance(size, games, target):
    assert match("two-distance", TWO_DISTANCE, size, games) >= target


@pytest.mark.parametrize(("size", "games"), [(11, 100), (19, 50), (64, 20)])
def test_against_a_tenth_of_the_effort(size, games):
    rival = f"engine:nodes={kernel.default_nodes(size) // 10}"
    assert match("a tenth of the effort", rival, size, games, opening_plies=2) >= 0.7


def test_against_openspiel():
    pyspiel = pytest.importorskip("pyspiel")
    peer, wins, seconds, games = pyspiel.load_game("hex", {"board_size": 11}), 0, 0, set()
    for seed in range(50):
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(peer, evaluator, 2, 10_000, 1000, True, seed, False)
        board, state, storage = hex.Board(11), peer.new_initial_state(), new_storage(seed=seed)
        while not board.is_over():
            if board.turn == seed % 2:
                started = time.process_time()
                _, row, col = ask(GAMES["hex"], hex.Hex, board, storage)
                seconds += time.process_time() - started
            else:
                row, col = divmod(bot.step(state), 11)
            board.push((row, col))
            state.apply_action(11 * row + col)
        wins += board.winner() == seed % 2
        games.add(tuple(board.moves))
    assert len(games) == 50
    assert report("OpenSpiel's MCTSBot", wins, 50, f"{seconds / 50:.2f} s a game") >= 0.98


def test_best_move_in_solved_positions():
    found = sum(hex.best_move(board, seconds=1) in wins for board, wins in solved_positions())
    assert report("winning moves in 1 s", found, 25) >= 22 / 25


def test_solve_in_solved_positions():
    times = []
    for board, wins in solved_positions():
        storage, started = bytearray(64 * MEGABYTE), time.process_time()
        try:
            solution = hex.solve(board, storage=storage, seconds=10)
        except TimeoutError:
            continue
        times.append(time.process_time() - started)
        assert solution.score == 1
        assert solution.move in wins
    assert report("proved", len(times), 25, f"the slowest in {max(times):.2f} s") >= 22 / 25
