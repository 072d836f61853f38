"""`challenge train`: train a set of weights by self-play, and print each generation."""

from __future__ import annotations

import argparse
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from challenge._cli._output import warn

if TYPE_CHECKING:
    from challenge.training import Generation

HELP = "train a set of weights by self-play"
# Named here, since every command loads this file and the recipes are slow to import.
RECIPES = (
    "resnet",
    "go-ownership",
    "hex-candidates",
    "hex-cascade",
    "othello-patterns",
    "othello-frontier",
    "othello-ownership",
    "othello-control",
    "accordion-ranking",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Play, fit and gate, generation by generation. The best weights so far are always "
        "FOLDER/best.weights, and the same command goes on after a stop."
    )
    add = parser.add_argument
    add("recipe", type=str.lower, metavar="RECIPE", help=", ".join(RECIPES))
    add("folder", nargs="?", metavar="FOLDER", help="without it, list the settings")
    add("settings", nargs="*", default=[], metavar="NAME=VALUE", help="such as game=hex sizes=9,11")
    parser.set_defaults(trailing="settings")
    add("--seed", type=int, default=0, metavar="N", help="all chance follows from it")
    add("--start", type=Path, metavar="FILE", help="start from these weights")

    add = parser.add_argument_group("running; these may change when it goes on").add_argument
    add("--generations", type=int, metavar="N", help="in all (default: 10, without --minutes)")
    add("--minutes", type=float, metavar="N", help="start no generation after this long")
    add("--jobs", type=int, metavar="N", help="tasks at a time (default: one a core)")
    add("--scheduler", metavar="ADDRESS", help="play on this Dask cluster")


def run(arguments: argparse.Namespace) -> int:
    from challenge.training import train
    from challenge.training._catalogue import recipe_class
    from challenge.training._folder import BEST, CURVE
    from challenge.training._gate import gate_of
    from challenge.training._settings import format_settings, parse_settings
    from challenge.training._train import check_extra

    folder, words = _folder_and_settings(arguments)
    try:
        check_extra()
    except ModuleNotFoundError as error:
        raise ValueError(str(error)) from None
    recipe = parse_settings(recipe_class(arguments.recipe), words)
    if folder is None:
        print(*format_settings(recipe), sep="\n")
        return 0
    label = gate_of(recipe).label
    if arguments.scheduler:
        logging.disable(logging.ERROR)  # Dask logs tracebacks for what we report in one line.
    with _progress_bar() as (progress, say):
        history = train(
            recipe,
            folder,
            generations=arguments.generations,
            minutes=arguments.minutes,
            seed=arguments.seed,
            start=arguments.start,
            jobs=arguments.jobs,
            scheduler=arguments.scheduler,
            progress=progress,
            report=lambda generation: say(_line(generation, label)),
            notify=warn,
        )
    best = max(each.number for each in history if each.promoted)
    print(f"The best weights are generation {best}'s, of {history[-1].number}: {folder / BEST}")
    print(f"The learning curve is {folder / CURVE}")
    return 0


def _folder_and_settings(arguments: argparse.Namespace) -> tuple[Path | None, list[str]]:
    """Options may come before the folder, and a setting is never taken for it."""
    words = ([arguments.folder] if arguments.folder is not None else []) + arguments.settings
    if not words:
        return None, []
    name, equals, _ = words[0].partition("=")
    if not words[0] or (equals and name.replace("-", "_").isidentifier()):
        raise ValueError(f"give a FOLDER before the settings, not {words[0]!r:.40}")
    return Path(words[0]), words[1:]


def _line(generation: Generation, label: str) -> str:
    parts = [f"{generation.samples:,} samples" if generation.number else "the start"]
    if generation.loss:
        parts.append(", ".join(f"{term} loss {x:.3f}" for term, x in generation.loss.items()))
    if generation.gate_score is not None:
        verdict = "promoted" if generation.promoted else "rejected"
        parts.append(f"{verdict} with {generation.gate_score:.0%} of {generation.gate_pairs} pairs")
    if generation.baseline is not None:
        parts.append(f"{label} {generation.baseline:.3f}")
    return f"generation {generation.number}: {'; '.join(parts)} ({generation.seconds:.0f} s)"


@contextmanager
def _progress_bar() -> Iterator[tuple[Callable[[str, int, int], None], Callable[[str], None]]]:
    """A bar for the stage, if standard error is a terminal, and a way to print above it."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    task = bar.add_task("", total=None)

    def progress(stage: str, done: int, total: int) -> None:
        if stage != bar.tasks[0].description:
            bar.reset(task, description=stage)
        bar.update(task, completed=done, total=total)
        if console.is_terminal:
            bar.start()

    def say(line: str) -> None:
        if console.is_terminal:
            bar.stop()
        print(line, flush=True)

    try:
        yield progress, say
    finally:
        if console.is_terminal:
            bar.stop()
