"""The 1997 memory rules, proved from what the compiler and the linker make of each entry."""

import re
import subprocess
from dataclasses import dataclass

import pytest

from challenge._games import GAMES
from tests.translation import c_source, needs_gnu_tools

STATIC_LIMIT = 256 * 1024
HARMLESS = {"clock_gettime", "memcmp", "memcpy", "memmove", "memset"}
PROCESSOR = "__cpu_model"  # the compiler's own record of it, which tells whether it has VNNI
INDIRECT = "__indirect_call"

PLANTED = """
#include <stdlib.h>
static const char table[300000] = {1};
static int counter;
static void *deep(int size) { return malloc(size + table[size] + counter++); }
static void *middle(int size) { return deep(size); }
static void *planted_entry(int size) { return middle(size); }
"""

pytestmark = needs_gnu_tools


@dataclass
class Reach:
    """All that one function can get to."""

    calls: dict
    outside: set
    linked: set
    sections: dict

    def bytes_in(self, *prefixes):
        return sum(size for name, size in self.sections.items() if name.startswith(prefixes))


def reach_of(source, entry, folder, flags=()):
    """Unoptimised, so that no call is inlined or dropped."""

    def run(*command):
        return subprocess.check_output(command, cwd=folder, text=True)

    (folder / "unit.c").write_text(f"{source}\nvoid *root(void) {{ return (void *){entry}; }}\n")
    apart = ["-ffunction-sections", "-fdata-sections", "-fno-stack-protector", "-fno-pie"]
    apart += ["-fmerge-constants"]  # or the whole module's strings would share one section
    run("gcc", "-c", "-O0", "-w", "-fcallgraph-info", *apart, *flags, "unit.c")
    graph = (folder / "unit.ci").read_text()
    callees = {}
    for caller, callee in re.findall(r'sourcename: "(.*?)" targetname: "(.*?)"', graph):
        callees.setdefault(caller.split(":")[-1], set()).add(callee.split(":")[-1])
    outside = set(re.findall(r'node: { title: "([^"]*)" label: "[^"]*" shape : ellipse', graph))
    calls, waiting = {}, [entry]
    while waiting:
        name = waiting.pop()
        if name not in calls:
            calls[name] = callees.get(name, set())
            waiting += calls[name]

    # The linker also follows addresses that are only taken, and references to data.
    run("gcc", "-r", "-nostdlib", "-Wl,--gc-sections,-u,root", "unit.o", "-o", "kept.o")
    linked = set(re.findall(r"R_\w+\s+(\w+)", run("objdump", "-r", "kept.o")))
    linked &= set(run("nm", "-u", "-j", "kept.o").split())
    sections = re.findall(r"^(\.\S+)\s+(\d+)", run("size", "-A", "kept.o"), re.MULTILINE)
    return Reach(calls, outside & set(calls), linked, {name: int(size) for name, size in sections})


@pytest.fixture(scope="module", params=[*GAMES, "router"])
def reach(request, tmp_path_factory):
    source, flags = c_source(request.param)
    name = GAMES[request.param].prototype if request.param in GAMES else "RouterRules"
    [entry] = set(re.findall(rf"\b__pyx_f_\w+_entry_{name}\b", source))
    return reach_of(source, entry, tmp_path_factory.mktemp("reach"), flags)


def test_no_entry_reaches_an_allocator(reach):
    assert any("7_search_" in name for name in reach.calls)
    assert {name.removeprefix("__builtin_") for name in reach.outside} <= HARMLESS | {INDIRECT}
    # The one call through a pointer is to a Python caller's watch. The entry takes no function
    # as an argument and links to none that could allocate, so from C nothing can be behind it.
    callers = [name for name, callees in reach.calls.items() if INDIRECT in callees]
    assert [name.endswith("_budget_check") for name in callers] == [True]
    assert "memcpy" in reach.linked
    assert reach.linked <= HARMLESS | {PROCESSOR}


def test_static_tables_are_small_and_read_only(reach):
    assert reach.bytes_in(".text") > 0
    assert reach.bytes_in(".rodata") <= STATIC_LIMIT
    assert reach.bytes_in(".data", ".bss", ".tdata", ".tbss") == 0


def test_planted_faults_are_found(tmp_path):
    reach = reach_of(PLANTED, "planted_entry", tmp_path)
    assert reach.outside == reach.linked == {"malloc"}
    assert reach.bytes_in(".rodata") > STATIC_LIMIT
    assert reach.bytes_in(".data", ".bss") == 4
