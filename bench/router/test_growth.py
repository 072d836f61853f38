"""Time and memory on large 32-bit inputs. Each runs in a process of its own, for its peak."""

import json
import subprocess
import sys

import pytest

from bench.timing import per_item
from tests.support import ROOT

PROGRAM = """
import json, pathlib, re, sys, time
from challenge.router import minimize
from tests.router import inputs

kind, count = sys.argv[1], int(sys.argv[2])
allowed = inputs.clustered(32, count, 1) if kind == "values" else inputs.cidr_blocks(count, 1)
found = {}
for method in ("buddy", "best"):
    started = time.process_time()
    found[method] = len(minimize(allowed, 32, method=method))
    found[method + "_seconds"] = round(time.process_time() - started, 3)
# getrusage would give the parent's peak, where that is higher.
peak = re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())
print(json.dumps(found | {"megabytes": int(peak[1]) // 1024}))
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads its peak from /proc")

SIZES = pytest.mark.parametrize(("kind", "count"), [("values", 100_000), ("blocks", 10_000)])


def measure(kind, count):
    command = [sys.executable, "-c", PROGRAM, kind, str(count)]
    found = json.loads(subprocess.check_output(command, cwd=ROOT))
    print(f"\n{count:,} {kind}: {found}")
    return found


@pytest.mark.benchmark(group="Router Rules, large inputs", timer=per_item)
@SIZES
def test_large_inputs(benchmark, kind, count):
    def run():
        benchmark.extra_info.update(measure(kind, count))
        per_item.seconds += benchmark.extra_info["best_seconds"]

    benchmark.pedantic(run)
    assert benchmark.extra_info["best_seconds"] < 10
    assert benchmark.extra_info["megabytes"] < 256


@pytest.mark.match
@SIZES
def test_ten_times_the_input(kind, count):
    small, large = measure(kind, count), measure(kind, 10 * count)
    assert large["best_seconds"] < 12 * small["best_seconds"]
