import asyncio
import threading

import pytest

from challenge.arena._referee.dask_executor import DaskExecutor

distributed = pytest.importorskip("distributed")


def test_cancelling_a_task_while_results_are_fetched_spares_the_others(tmp_path, monkeypatch):
    """As at the end of an SPRT. Dask fetches the results that are ready in one request."""
    fetching, resume = threading.Event(), threading.Event()
    fetch = distributed.Client._gather_remote

    async def held_back(*arguments):
        fetching.set()
        while not resume.is_set():
            await asyncio.sleep(0.01)
        return await fetch(*arguments)

    monkeypatch.setattr(distributed.Client, "_gather_remote", held_back)
    with (
        distributed.LocalCluster(
            n_workers=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path,
        ) as cluster,
        DaskExecutor(cluster.scheduler_address, print) as executor,
    ):
        dropped = executor.submit(abs, -1)
        assert fetching.wait(60)
        assert dropped.cancel()
        kept = executor.submit(abs, -2)
        resume.set()
        assert kept.result(60) == 2
        assert executor.submit(abs, -3).result(60) == 3
