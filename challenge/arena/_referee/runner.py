"""Plays a plan's games on an executor, and keeps each result as it comes."""

import logging
import queue
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime, timezone
from pathlib import Path

from challenge._core.threads import usable_cores
from challenge.arena._entries.entry import AgentEntry
from challenge.arena._referee.admission import admit
from challenge.arena._referee.dask_executor import DaskExecutor
from challenge.arena._referee.game import Observed, play_observed
from challenge.arena._referee.plan import Plan, at_least
from challenge.arena._referee.processes.context import RunContext
from challenge.arena._report.page import write_report
from challenge.arena._results.contest import Pairing
from challenge.arena._results.folder import REPORT, RESULTS
from challenge.arena._results.scoreboard import Scoreboard
from challenge.arena._results.tournament_result import TournamentResult
from challenge.arena._stored import write_json
from challenge.records._text import write_text

Progress = Callable[[int, int], object]

OUTPUT = "output"
"""In a results folder: what the entries printed."""

# How many games to hand at a time to an executor whose width is not known.
_BACKLOG = 512
_LOG = logging.getLogger("challenge.arena")


def run(
    plan: Plan,
    *,
    out: Path | None,
    jobs: int | None,
    executor: Executor | None,
    scheduler: str | None,
    progress: Progress | None,
    notify: Callable[[str], object] = _LOG.warning,
    skip_broken: bool = False,
    keep_output: bool = False,
) -> TournamentResult:
    if keep_output and out is None:
        raise ValueError("what entries print is kept in a results folder: give --out")
    if executor is not None and scheduler is not None:
        raise ValueError("give an executor or a scheduler, not both")
    if plan.replace and out is None:
        raise ValueError("only an entry in a results folder can be replaced: give --out")
    if jobs is not None:
        jobs = at_least(1, jobs, "jobs")
    started = datetime.now(timezone.utc).isoformat(timespec="microseconds")
    with ExitStack() as stack:
        # Entries are tried before the folder is made: mending one must not make another contest.
        context = stack.enter_context(closing(RunContext()))
        plan = admit(plan, context, jobs or usable_cores(), notify if skip_broken else None)
        scoreboard, log = Scoreboard(plan.contest), None
        if scheduler is not None:
            executor = stack.enter_context(DaskExecutor(scheduler, notify))
        if out is not None:
            plan, log = stack.enter_context(plan.kept_in(out, started, notify))
            scoreboard, started = log.scoreboard, log.started
        backlog = jobs or _BACKLOG
        if executor is None:
            # Threads will do: engines release the GIL, and foreign entries are processes.
            # An agent need not be thread-safe.
            has_agent = any(isinstance(entry, AgentEntry) for entry in plan.entries.values())
            threads = jobs or (1 if has_agent else usable_cores())
            executor = stack.enter_context(ThreadPoolExecutor(threads, "challenge-game"))
            backlog = 2 * threads
        stack.callback(context.close)  # Before the threads are waited for, so that they give up.

        report = progress or (lambda played, total: None)
        report(len(scoreboard), plan.contest.game_count)

        def submit(pairing: Pairing) -> Future[Observed]:
            task = replace(plan.task(pairing), keeps_output=keep_output)
            return executor.submit(play_observed, task, context, log is not None)

        for games in stack.enter_context(closing(_batches(plan, scoreboard, submit, backlog))):
            if log and out:
                _keep_outputs(out / OUTPUT, games)
                log.append([(each.game, each.uses) for each in games])
            for each in games:
                scoreboard.add(each.game)
            report(len(scoreboard), plan.contest.game_count)
        result = TournamentResult(scoreboard, started)
        if out is not None:
            write_json(out / RESULTS, result.to_json())
            write_report(result, out / REPORT)
    return result


def _keep_outputs(folder: Path, games: list[Observed]) -> None:
    for game, _, outputs in games:
        for side, text in zip(("first", "second"), outputs, strict=False):
            if text:
                folder.mkdir(exist_ok=True)
                write_text(folder / f"{game.number}-{side}.txt", text)


def _batches(
    plan: Plan, scoreboard: Scoreboard, submit: Callable[[Pairing], Future[Observed]], backlog: int
) -> Generator[list[Observed], None, None]:
    """Batches of games as they end, until the scoreboard wants no more."""
    waiting = (pairing for pairing in plan.contest.schedule() if pairing.number not in scoreboard)
    running: set[Future[Observed]] = set()
    ended: queue.SimpleQueue[Future[Observed]] = queue.SimpleQueue()
    try:
        while not scoreboard.ending:
            # An executor may play a game within submit(), so take results as soon as there are any.
            while len(running) < backlog and (pairing := next(waiting, None)):
                future = submit(pairing)
                running.add(future)
                future.add_done_callback(ended.put)
                if future.done():
                    break
            done = [ended.get(), *(ended.get() for _ in range(ended.qsize()))]
            running.difference_update(done)
            yield [future.result() for future in done if future.exception() is None]
            for future in done:
                future.result()  # A failure is raised only once the good games are kept.
    finally:
        for future in running:
            future.cancel()
