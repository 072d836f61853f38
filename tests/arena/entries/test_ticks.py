"""TickCount follows the entry's CPU clock, however often it is read."""

import subprocess

import pytest

from challenge import arena
from tests.arena.support import LIBC, STARTERS, c_entry, needs_linux, play

TOP = f"{LIBC}#include <time.h>\n#include <sys/wait.h>\n"
# Prints the CPU seconds at which a loop saw the count reach 30, and what a sleep then adds.
WATCH = """
    while (LMGetTicks() < 30);
    printf("%f ", clock() / 1e6);
    usleep(20000);
    long before = TickCount();
    usleep(20000);
    printf("%ld ", TickCount() - before);
"""


@pytest.mark.parametrize("in_a_child", [False, True])
def test_ticks_run_at_the_rate(tmp_path, in_a_child):
    forked = f"while (TickCount() < 5); if (!fork()) {{ {WATCH} _exit(0); }} wait(0);"
    entry = c_entry(tmp_path, f"{forked if in_a_child else WATCH} return 0;", top=TOP)
    seconds, asleep = map(float, play(entry, tick_rate=10).output.split())
    assert 0.05 <= seconds < 0.1
    assert asleep <= 2


@needs_linux
def test_a_loop_reads_memory(tmp_path):
    deed = """
        long cached = 0;
        for (long i = 0; i < 1000000; i++) cached += TickCount() == challenge_ticks;
        printf("%ld", cached); return 0;
    """
    assert int(play(c_entry(tmp_path, deed)).output) > 990_000


def test_the_header_works_without_the_referee(tmp_path):
    (tmp_path / "main.c").write_text("int main(void) { while (TickCount() < 1); return 0; }")
    header = STARTERS.parents[1] / "challenge.h"
    build = ["cc", "-Wall", "-Werror", "-include", header, "main.c", "-o", "main"]
    subprocess.run(build, cwd=tmp_path, check=True)
    subprocess.run([tmp_path / "main"], check=True, timeout=60)


def test_the_rate_is_one_of_the_terms(tmp_path):
    def run(rate):
        return arena.tournament("hex", ["random", "greedy"], out=tmp_path, tick_rate=rate)

    assert run(60).to_json()["contest"]["tick_rate"] == 60
    with pytest.raises(ValueError, match="tick_rate"):
        run(1)
    for rate in (0, -1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="tick rate"):
            run(rate)
