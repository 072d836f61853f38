"""Builds and starts every entry before the first game, and reports all that cannot play."""

import itertools
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from challenge._core.types import Side
from challenge.arena._errors import EntryError
from challenge.arena._referee.game import GameTask, smoke_test
from challenge.arena._referee.plan import Plan
from challenge.arena._referee.processes.context import RunContext


def admit(
    plan: Plan, context: RunContext, threads: int, skip: Callable[[str], object] | None = None
) -> Plan:
    """The plan. With `skip`, entries that cannot play are left out of it, and `skip` is told."""
    failures = _failures(plan, context, threads)
    if not failures:
        return plan
    contest = plan.contest
    sound = tuple(entrant for entrant in contest.entries if entrant.name not in failures)
    can_go_on = len(sound) >= 2 and not (contest.gauntlet and contest.names[0] in failures)
    if skip and can_go_on:
        for name, reason in failures.items():
            skip(f"{name} is left out: {reason}")
        entries = {entrant.name: plan.entries[entrant.name] for entrant in sound}
        broken = tuple(entrant for entrant in contest.entries if entrant.name in failures)
        contest = replace(contest, entries=sound)
        return replace(plan, contest=contest, entries=entries, left_out=broken)
    parts = list(failures.values())
    if len(failures) > 1:
        parts = [f"{len(failures)} of the {len(contest.entries)} entries cannot play."]
        parts += [f"{name}: {reason}" for name, reason in failures.items()]
    error = EntryError("\n\n".join(parts))
    error.failures = failures
    raise error


def _failures(plan: Plan, context: RunContext, threads: int) -> dict[str, str]:
    """Each entry's first, in the order in which the entries were given."""
    tasks: dict[str, dict[object, GameTask]] = {name: {} for name in plan.contest.names}
    for pairing in itertools.islice(plan.contest.schedule(), plan.contest.games_per_round):
        if pairing.size not in tasks[pairing.first]:
            tasks[pairing.first][pairing.size] = plan.task(pairing)

    def failure(name: str) -> str | None:
        try:
            for task in tasks[name].values():
                context.check_cancelled()
                smoke_test(task, Side.FIRST, context)
        except EntryError as error:
            return str(error)
        return None

    with ThreadPoolExecutor(threads, "challenge-build") as pool:
        try:
            reasons = list(pool.map(failure, tasks))
        except BaseException:
            context.close()  # Before the threads are waited for, so that they give up.
            raise
    return {name: reason for name, reason in zip(tasks, reasons, strict=True) if reason}
