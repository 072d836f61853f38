"""Draws the plots of docs/performance.md, each from the table above it: `python -m bench.plots`.

The first column is the horizontal axis, and each other column a line. The picture's text labels
the vertical axis, which is logarithmic where the values span more than a factor of ten.
"""

import math
import re

import matplotlib.pyplot as plt

from tests.support import ROOT

PAGE = ROOT / "docs" / "performance.md"
PLOTTED = re.compile(r"((?:^\|.*\n)+)\n!\[(.*?)\]\((.*?)\)", re.MULTILINE)
UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "million": 1e6, None: 1}


def number(cell):
    """The first in a cell, with a time in seconds. NaN leaves a gap in the line."""
    found = re.match(r"([-+]?[\d,.]+)(?: (ns|µs|ms|s|million)\b)?", cell.replace("−", "-"))
    return float(found[1].replace(",", "")) * UNITS[found[2]] if found else math.nan


def draw(table, label, path):
    head, _, *rows = (
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in table.replace("`", "").splitlines()
    )
    places, *columns = zip(*rows, strict=True)
    figure, axes = plt.subplots(figsize=(7, 3.4), layout="constrained")
    for name, column in zip(head[1:], columns, strict=True):
        axes.plot(places, list(map(number, column)), marker="o", label=name)
    low, high = axes.dataLim.intervaly
    axes.set(xlabel=head[0], ylabel=label, yscale="log" if 0 < 10 * low < high else "linear")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
    plt.close(figure)


def draw_page(page):
    # Text stays text, and the same table gives the same file.
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "challenge"})
    for table, label, name in PLOTTED.findall(page.read_text("utf-8")):
        draw(table, label, page.parent / name)


if __name__ == "__main__":
    draw_page(PAGE)
