"""The searches reach no allocator."""

import re

import pytest

from tests.test_memory_rules import (
    HARMLESS,
    INDIRECT,
    STATIC_LIMIT,
    has_gnu_tools,
    kernel_source,
    reach_of,
)

SEARCHES = ["solve_deck", "prove_tableau", "review_tableau", "count_deck"]


@pytest.mark.unsanitized
@pytest.mark.skipif(not has_gnu_tools(), reason="needs gcc 10 or later, and binutils")
def test_no_search_reaches_an_allocator(tmp_path):
    source, flags = kernel_source("accordion")
    calls = ""
    for search in SEARCHES:
        function, parameters = re.search(rf"\b(__pyx_f_\w+_{search})\((.*?)\);", source).groups()
        nothing = [f"({kind}){{0}}" for kind in parameters.split(", ")]
        calls += f"{function}({', '.join(nothing)});"
    source += f"\nconst void *searches(void) {{ {calls} return accordion_network_weights; }}"
    reach = reach_of(source, "searches", tmp_path, flags)

    for inner in ("dive", "solver_sweep", "search_depth_first", "review_walk", "count_onward"):
        assert any(name.endswith(f"_{inner}") for name in reach.calls)
    assert {name.removeprefix("__builtin_") for name in reach.outside} <= HARMLESS | {INDIRECT}
    callers = [name for name, callees in reach.calls.items() if INDIRECT in callees]
    assert [name.endswith("_budget_check") for name in callers] == [True]
    assert {"memcpy"} <= reach.linked <= HARMLESS
    assert 0 < reach.bytes_in(".rodata") <= STATIC_LIMIT
    assert reach.bytes_in(".data", ".bss", ".tdata", ".tbss") == 0
