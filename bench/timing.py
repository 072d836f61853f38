"""Benchmark timers that advance only by what is added to them."""

import time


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
