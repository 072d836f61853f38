"""Comparisons by CPU time, and benchmark timers that advance only by what is added to them."""

import statistics
import time


def side_by_side(title, sides, *, same_work=True, rounds=9, digits=1):
    """Prints the median time for an item. `sides` gives (work, items) for each name, ours first.

    The sides take turns, so that a change in the machine's load falls on all. A ratio is the median
    of the rounds' ratios, and is given only for the same work.
    """
    times = {name: [] for name in sides}
    for _ in range(rounds):
        for name, (work, items) in sides.items():
            started = time.process_time()
            work(items)
            times[name].append((time.process_time() - started) / items)
    print(f"\n{title}")
    ours = next(iter(times.values()))
    for name, seconds in times.items():
        ratio = statistics.median(each / own for each, own in zip(seconds, ours, strict=True))
        line = f"  {name:32}{statistics.median(seconds) * 1e6:14,.3f} µs"
        print(f"{line}{ratio:10,.{digits}f} times" if same_work else line)


class Tally:
    def __init__(self):
        self.seconds = 0.0

    def __call__(self):
        return self.seconds


class CpuPerItem(Tally):
    """Advances by the CPU time of a batch over its number of items, so rows of a group compare."""

    def run(self, benchmark, work, items, rounds=5):
        def batch():
            started = time.process_time()
            work(items)
            self.seconds += (time.process_time() - started) / items

        benchmark.pedantic(batch, rounds=rounds, warmup_rounds=1)


per_item = CpuPerItem()
