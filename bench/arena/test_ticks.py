"""What it costs an entry to read the clock in its inner loop, beside the system's CPU clock."""

from tests.arena.support import LIBC, c_entry, play

READS = {"LMGetTicks": 100_000_000, "clock": 100_000}
LOOP = """{{
    unsigned long start = clock(), sum = 0;
    for (long i = 0; i < {count}; i++) sum += {function}();
    printf("%f ", (clock() - start) * 1e3 / {count});
}}"""


def test_reading_the_clock(tmp_path):
    loops = [LOOP.format(function=function, count=count) for function, count in READS.items()]
    entry = c_entry(tmp_path, "".join(loops) + "return 0;", top=f"{LIBC}#include <time.h>")
    for rate in (1, 60, 10_000):
        ticks, clock = map(float, play(entry, tick_rate=rate).output.split())
        print(f"\ntick rate {rate}: LMGetTicks() {ticks:.2f} ns, clock() {clock:.0f} ns", end="")
