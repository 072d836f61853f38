"""No process outlives a run, however the run ends."""

import os
import select
import signal
import subprocess
import sys
import time

import psutil
import pytest

from challenge import arena
from tests.arena.support import c_entry, courses, needs_linux, play, python_entry
from tests.support import ROOT

PATIENCE_SECONDS = 60


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def start():
    """Starts the command, in a session of its own as a terminal would."""
    started = []

    def start(*arguments):
        started.append(
            subprocess.Popen(
                [sys.executable, "-m", "challenge", "tournament", *map(str, arguments)],
                cwd=ROOT,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
        )
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


@needs_linux
def test_a_game_leaves_no_process_and_no_descriptor(tmp_path):
    note = tmp_path / "pid"
    deed = f"""
        if newGame:
            with open({str(note)!r}, "w") as note:
                run("sleep 1000 & echo $!", shell=True, stdout=note, start_new_session=True)
    """
    me = psutil.Process()
    children, descriptors = set(me.children()), me.num_fds()
    assert play(python_entry(tmp_path, deed, top="from subprocess import run")).forfeit is None
    assert not psutil.pid_exists(int(note.read_text()))
    # What earlier tests left to the garbage collector may go meanwhile.
    assert set(me.children()) <= children
    assert me.num_fds() <= descriptors


@needs_linux
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_no_process_and_no_false_forfeit(tmp_path, start, stop):
    deed = 'if (fork()) for (;;) pause(); setsid(); fclose(fopen(getenv("SIGN"), "w")); pause();'
    sign, out = tmp_path / "sign", tmp_path / "out"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SIGN", str(sign))
        entries = c_entry(tmp_path, deed), "engine:nodes=100000000000"
        run = start("hex", *entries, "--sizes=19", "--time-limit=9999", "--jobs=2", "--out", out)
    wait_until(sign.exists)
    descendants = psutil.Process(run.pid).children(recursive=True)
    assert len(descendants) >= 3
    os.killpg(run.pid, stop)
    errors = run.communicate(timeout=PATIENCE_SECONDS)[1]
    if stop == signal.SIGINT:
        assert (run.returncode, errors) == (130, "challenge: interrupted\n")
    wait_until(lambda: all(map(is_gone, descendants)))
    assert arena.load(out).games == ()


def test_a_killed_run_goes_on_and_keeps_others_out_meanwhile(tmp_path, start, monkeypatch):
    hold, out = tmp_path / "hold", tmp_path / "out"
    hold.touch()
    monkeypatch.setenv("HOLD", str(hold))  # A file that the source names would be its data.
    deed = 'while (boardSize == 9 && !access(getenv("HOLD"), F_OK)) sleep(1);'
    terms = {"entries": [c_entry(tmp_path, deed), "random"], "sizes": [8, 9], "time_limit": 999}
    run = start("hex", *terms["entries"], "--sizes=8,9", "--time-limit=999", "--out", out)
    wait_until(lambda: (out / "contest.json").exists() and len(arena.load(out).games) == 2)
    with pytest.raises(ValueError, match="in use"):
        arena.tournament("hex", **terms, out=out)
    run.kill()
    run.wait()
    kept = arena.load(out).games
    hold.unlink()
    result = arena.tournament("hex", **terms, out=out)
    assert result.games[:2] == kept
    assert courses(result) == courses(arena.tournament("hex", **terms))


def test_dask_gets_the_sources_and_survives_a_killed_worker(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    folder = tmp_path / "entries"
    folder.mkdir()
    (folder / "pause.h").write_text("#include <unistd.h>\n#define PAUSE usleep(100000 * newGame);")
    (folder / "helper.py").write_text("")
    (folder / "ann").mkdir()
    (folder / "ann" / "book.txt").write_text("")
    c_entry(folder / "ann", 'return fopen("book.txt", "r") != 0;')
    field = [
        c_entry(folder, "PAUSE", top='#include "pause.h"'),
        python_entry(folder, top="import helper"),
        folder / "ann",
    ]
    expected = courses(arena.tournament("hex", field, sizes=[8], rounds=2, jobs=8))
    killed = []

    def meddle(played, total):
        if played == 0:
            folder.rename(tmp_path / "out of reach")
        elif not killed:
            killed.append(cluster.workers[0].pid)
            os.kill(killed[0], signal.SIGKILL)

    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path / "dask",
        env={"XDG_CACHE_HOME": str(tmp_path / "the workers' cache")},
    ) as cluster:
        address = cluster.scheduler_address
        result = arena.tournament(
            "hex", field, sizes=[8], rounds=2, scheduler=address, progress=meddle
        )
    assert killed
    assert courses(result) == expected
    assert list((tmp_path / "the workers' cache").rglob("pause.h"))


def test_a_scheduler_without_workers_is_said_to_be_waited_for(tmp_path, start):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=0,
        processes=False,
        protocol="tcp://",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=tmp_path,
    ) as cluster:
        run = start("hex", "random", "greedy", "--scheduler", cluster.scheduler_address)
        assert select.select([run.stderr], [], [], PATIENCE_SECONDS)[0]
        assert run.stderr.readline().startswith("challenge: waiting for workers")
        cluster.scale(1)
        assert run.communicate(timeout=PATIENCE_SECONDS)[1] == ""
        assert run.returncode == 0
