"""An executor that plays on a Dask cluster.

Dask's own executor cancels tasks one by one, and prints a traceback for each that was just ending,
so every SPRT would end in noise. This one releases them, and the scheduler then drops them.
"""

import asyncio
import contextlib
import warnings
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, Future, InvalidStateError
from dataclasses import replace
from typing import Any, TypeVar

from challenge.arena._entries.entry import Entry, FileEntry
from challenge.arena._referee.game import GameTask

_CONNECT_SECONDS = 10
_POLL_SECONDS = 1

_T = TypeVar("_T")


class DaskExecutor(Executor):
    def __init__(self, address: str, notify: Callable[[str], object]) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ImportError:
            raise ValueError(
                "a scheduler needs Dask: run `pip install -e '.[dask]'` in the checkout"
            ) from None
        self._address = address
        self._folders: dict[FileEntry, Any] = {}
        try:
            resolve_address(address)  # A Client with a malformed address hangs as it is destroyed.
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ConnectionError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        self._watcher = asyncio.run_coroutine_threadsafe(
            self._watch_workers(notify), self._client.loop.asyncio_loop
        )

    def submit(self, fn: Callable[..., _T], /, *args: Any, **kwargs: Any) -> Future[_T]:
        try:
            task = self._client.submit(fn, *map(self._shared, args), pure=False, **kwargs)
        except Exception as error:
            raise self._explained(error) from None
        loop = self._client.loop.asyncio_loop
        # The fetch is never cancelled: Dask shares it with other tasks, even with later ones.
        fetch = asyncio.run_coroutine_threadsafe(self._outcome(task), loop)
        fetch.add_done_callback(lambda _: task.release())
        future = _follower(fetch)
        future.add_done_callback(lambda _: task.done() or task.release())
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._watcher.cancel()
        self._client.close()

    def _shared(self, argument: Any) -> Any:
        """A game's task, which refers to its folders, so that each is sent once.

        A folder is a task's result: unlike scattered data, that survives the death of its worker.
        """
        if not isinstance(argument, GameTask) or not any(map(_is_folder, argument.entries)):
            return argument
        for entry in argument.entries:
            if isinstance(entry, FileEntry) and entry not in self._folders:
                with warnings.catch_warnings():
                    warnings.filterwarnings("ignore", "Sending large graph")
                    self._folders[entry] = self._client.submit(_same, entry, pure=False)
        entries = (
            self._folders[entry] if isinstance(entry, FileEntry) else entry
            for entry in argument.entries
        )
        bare = replace(argument, entries=())  # type: ignore[arg-type]
        return self._client.submit(_with_entries, bare, *entries, pure=False)

    async def _watch_workers(self, notify: Callable[[str], object]) -> None:
        """Says so each time that the cluster is found without workers."""
        had_workers = True
        with contextlib.suppress(OSError):  # The games report a lost scheduler.
            while True:
                has_workers = bool(await self._client.scheduler.ncores())
                if had_workers and not has_workers:
                    notify(
                        f"waiting for workers, as the scheduler at {self._address} has none: "
                        f"start one with `dask worker {self._address}`"
                    )
                had_workers = has_workers
                await asyncio.sleep(_POLL_SECONDS)

    async def _outcome(self, task: Awaitable[_T]) -> _T:
        try:
            return await task
        except Exception as error:
            raise self._explained(error) from None

    def _explained(self, error: Exception) -> Exception:
        if isinstance(error, ValueError):
            return error
        return ConnectionError(f"the Dask cluster at {self._address} failed: {error!r}")


def _follower(source: Future[_T]) -> Future[_T]:
    """A future that ends as `source` does, and can be cancelled without it."""
    follower: Future[_T] = Future()

    def follow(ended: Future[_T]) -> None:
        with contextlib.suppress(InvalidStateError):
            if ended.cancelled():
                follower.cancel()
            elif error := ended.exception():
                follower.set_exception(error)
            else:
                follower.set_result(ended.result())

    source.add_done_callback(follow)
    return follower


def _is_folder(entry: Entry) -> bool:
    return isinstance(entry, FileEntry) and entry.sources.is_folder


def _same(entry: FileEntry) -> FileEntry:
    return entry


def _with_entries(task: GameTask, first: Entry, second: Entry) -> GameTask:
    return replace(task, entries=(first, second))
