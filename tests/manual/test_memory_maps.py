"""The manual's memory maps are the compiler's layouts of each struct PrivStorage."""

import re
import subprocess
from itertools import accumulate

import pytest

from challenge import MEGABYTE
from tests.manual.pages import DOCS
from tests.support import FRAME, PROBLEMS
from tests.translation import c_source, needs_gnu_tools

pytestmark = needs_gnu_tools


def rows_of(page):
    """(offset, bytes, field)."""
    text = (DOCS / page).read_text("utf-8")
    rows = re.findall(r"^\| ([\d,]+) \| ([\d,]+) \| `(.*?)` \|", text, re.M)
    return [(int(at.replace(",", "")), int(size.replace(",", "")), name) for at, size, name in rows]


def misplaced(problem, rows, name="entry_PrivStorage"):
    """The fields that the compiler does not lay out as these rows say."""
    source, flags = c_source(problem)
    [struct] = re.findall(rf"^(struct \w+_{name}) \{{", source, re.M)
    source += f'_Static_assert(sizeof({struct}) == {MEGABYTE}, "wrong: the whole");\n'
    for offset, size, field in rows:
        facts = f"offsetof({struct}, {field}) == {offset} && sizeof((({struct} *)0)->{field})"
        source += f'_Static_assert({facts} == {size}, "wrong: {field}");\n'
    command = ["gcc", "-fsyntax-only", "-w", "-fno-diagnostics-show-caret", *flags, "-xc", "-"]
    errors = subprocess.run(command, input=source, capture_output=True, text=True).stderr
    return [error.split("wrong: ")[-1].strip('"') for error in re.findall("error: (.*)", errors)]


def ends(rows):
    """Where the rows would start if they left no gap, and where the last would end."""
    return list(accumulate((size for _, size, _ in rows), initial=0))


@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_map_is_the_whole_megabyte(problem):
    rows = rows_of(f"{problem}.md")
    assert ends(rows) == [*(offset for offset, _, _ in rows), MEGABYTE]
    assert misplaced(problem, rows) == []


def test_the_map_of_a_resnet():
    rows = rows_of("weights.md")
    assert ends(rows) == [*(offset for offset, _, _ in rows), MEGABYTE]
    assert misplaced("connect4", rows, "ResnetStorage") == []


def test_the_frame():
    rows = rows_of("storage.md")
    assert ends(rows) == [*(offset for offset, _, _ in rows), FRAME["label"].stop]
    spans = {name.split(".")[-1]: slice(at, at + size) for at, size, name in rows}
    assert FRAME.items() <= spans.items()
    in_header = ("settings.", "record.")
    fields = [
        (offset, size, f"frame.header.{name}" if name.startswith(in_header) else f"frame.{name}")
        for offset, size, name in rows
    ]
    assert misplaced("go", [*fields, (1, 976_560, "tree")]) == ["tree"]
