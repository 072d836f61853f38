"""The searches reach no allocator, and the manual's memory map is the compiler's."""

import re
import runpy
import sysconfig

import pytest

from challenge.accordion._kernel import kernel
from tests.support import ROOT
from tests.test_memory_rules import HARMLESS, INDIRECT, STATIC_LIMIT, has_gnu_tools, reach_of

SEARCHES = ["solve_deck", "prove_tableau", "review_tableau", "count_deck"]


@pytest.mark.unsanitized
@pytest.mark.skipif(not has_gnu_tools(), reason="needs gcc 10 or later, and binutils")
def test_no_search_reaches_an_allocator(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    setup, name = runpy.run_path("setup.py"), "challenge.accordion._portable"
    [module] = setup["translate"]([each for each in setup["extensions"]() if each.name == name])
    source = (ROOT / module.sources[0]).read_text()
    calls = ""
    for search in SEARCHES:
        function, parameters = re.search(rf"\b(__pyx_f_\w+_{search})\((.*?)\);", source).groups()
        nothing = [f"({kind}){{0}}" for kind in parameters.split(", ")]
        calls += f"{function}({', '.join(nothing)});"
    source += f"\nconst void *searches(void) {{ {calls} return accordion_network_weights; }}"
    folders = [sysconfig.get_path("include"), *(ROOT / each for each in module.include_dirs)]
    reach = reach_of(source, "searches", tmp_path, [f"-I{folder}" for folder in folders])

    for inner in ("dive", "solver_sweep", "search_depth_first", "review_walk", "count_onward"):
        assert any(name.endswith(f"_{inner}") for name in reach.calls)
    assert {name.removeprefix("__builtin_") for name in reach.outside} <= HARMLESS | {INDIRECT}
    callers = [name for name, callees in reach.calls.items() if INDIRECT in callees]
    assert [name.endswith("_budget_check") for name in callers] == [True]
    assert {"memcpy"} <= reach.linked <= HARMLESS
    assert 0 < reach.bytes_in(".rodata") <= STATIC_LIMIT
    assert reach.bytes_in(".data", ".bss", ".tdata", ".tbss") == 0


@pytest.mark.unsanitized
def test_the_memory_map():
    text = (ROOT / "docs" / "accordion.md").read_text("utf-8")
    rows = re.findall(r"^\| ([\d,]+) \| ([\d,]+) \| `(.*?)` \|", text, re.M)
    assert rows == [(f"{at:,}", f"{size:,}", name) for at, size, name in kernel.workspace_map()]
