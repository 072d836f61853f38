"""Time and memory on large inputs. A peak of memory is measured in a process of its own."""

import json
import random
import subprocess
import sys
from ipaddress import IPv4Address, IPv6Address

import pytest

from bench.router.test_score import timed
from bench.timing import per_item
from challenge.router import minimize, verify
from tests.router import inputs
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


COMMAND = """
import pathlib, re, sys, time
from challenge._cli import main

assert main(["router", *sys.argv[1:]]) == 0
peak = re.search("VmHWM:(.*)kB", pathlib.Path("/proc/self/status").read_text())
print(time.process_time(), int(peak[1]) // 1024)
"""


@pytest.fixture(scope="module", params=[4, 6])
def a_million_prefixes(request, tmp_path_factory):
    """At random, so that few merge and the list is about as long."""
    rng, path = random.Random(1), tmp_path_factory.mktemp("router") / f"ipv{request.param}"
    kind, bits, lengths = {
        4: (IPv4Address, 32, (24, 24, 24, 26, 28, 32, 32, 32)),
        6: (IPv6Address, 128, (48, 48, 56, 64, 128)),
    }[request.param]
    with path.open("w") as file:
        for length in rng.choices(lengths, k=1_000_000):
            print(f"{kind(rng.getrandbits(length) << bits - length)}/{length}", file=file)
    return path


@pytest.mark.match
@pytest.mark.parametrize("form", ["table", "json", "cisco", "nftables", "cidr", "nftset"])
def test_a_million_prefixes(a_million_prefixes, form):
    options = [
        a_million_prefixes,
        "--prefixes",
        "--format",
        form,
        "-o",
        f"{a_million_prefixes}.out",
    ]
    output = subprocess.check_output([sys.executable, "-c", COMMAND, *options], cwd=ROOT)
    seconds, megabytes = map(float, output.split())
    print(f"\n{a_million_prefixes.name} as {form}: {seconds:.1f} s, {megabytes:.0f} MB", end="")
    assert seconds < 10
    assert megabytes < 500


@pytest.mark.match
@pytest.mark.parametrize("kind", ["clustered", "scattered", "dense"])
def test_seconds_are_kept(kind):
    bits = 20 if kind == "dense" else 32
    values = random.Random(1).sample(range(2**bits), 300_000)
    if kind == "clustered":
        values = inputs.clustered(bits, 300_000, 1)
    merged, buddy_seconds = timed(minimize, values, bits, method="buddy")
    rules, seconds = timed(minimize, values, bits, seconds=0.5)
    print(
        f"\n{kind}: {len(rules)} in {seconds:.2f} s; buddy {len(merged)} in {buddy_seconds:.2f} s"
    )
    assert seconds < 0.5 + buddy_seconds + timed(verify, rules, values, bits)[1]
