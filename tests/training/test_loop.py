"""The loop itself, on a toy recipe."""

import json
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import pytest

from challenge import go
from challenge.records import _text
from challenge.training import train
from tests.training.toy import HIDDEN, Toy, vector_of, weights_of


class Stop(BaseException):
    pass


def best(folder):
    return (folder / "best.weights").read_bytes()


def contents(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and path.name != "history.json"  # It has times.
    }


@pytest.mark.usefixtures("torch")
def test_it_learns_reports_and_plots(tmp_path):
    stages, reported = {}, []
    history = train(
        Toy(),
        tmp_path,
        progress=lambda stage, *work: stages.update({stage: work}),
        report=reported.append,
    )
    assert reported == history
    assert [each.number for each in history] == list(range(11))
    assert np.abs(vector_of(best(tmp_path)) - HIDDEN).max() < 0.5
    assert history[-1].loss["error"] < history[1].loss["error"] / 4
    assert (stages["generation 4: self-play"], stages["generation 4: fit"]) == ((3, 3), (4, 4))
    promoted = [f"{each.number:05}.weights" for each in history if each.promoted]
    assert sorted(path.name for path in (tmp_path / "weights").iterdir()) == promoted
    assert best(tmp_path) == (tmp_path / "weights" / promoted[-1]).read_bytes()
    assert len(list((tmp_path / "replay").iterdir())) == 5  # 45 samples, 10 to a file
    assert list((tmp_path / "gates").iterdir()) == []
    assert ElementTree.parse(tmp_path / "curve.svg").getroot().tag.endswith("svg")
    assert "Loss: error" in (tmp_path / "curve.svg").read_text("utf-8")


@pytest.mark.usefixtures("undrawn")
class TestTheGate:
    def test_worse_weights_never_replace_the_best(self, tmp_path):
        history = train(Toy(misleads=True), tmp_path, generations=3)
        assert [each.promoted for each in history] == [True, False, False, False]
        assert best(tmp_path) == (tmp_path / "weights" / "00000.weights").read_bytes()
        assert history[-1].gate_pairs < Toy().gate_pairs

    def test_a_lead_that_is_not_proved_is_not_enough(self, tmp_path):
        last = train(Toy(gate_pairs=2), tmp_path, generations=1)[-1]
        assert (last.gate_score, last.promoted) == (1, False)

    def test_without_one_every_generation_is_the_best(self, tmp_path):
        history = train(Toy(misleads=True, gate_pairs=0), tmp_path, generations=2)
        assert [(each.promoted, each.gate_pairs) for each in history[1:]] == [(True, 0)] * 2
        assert best(tmp_path) == (tmp_path / "weights" / "00002.weights").read_bytes()

    def test_the_same_weights_need_no_games(self, tmp_path):
        last = train(Toy(rows=0), tmp_path, generations=2)[-1]
        assert (last.samples, last.loss, last.gate_pairs, last.promoted) == (0, {}, 0, False)


@pytest.mark.usefixtures("undrawn")
class TestItIsSeeded:
    @pytest.fixture
    def expected(self, tmp_path):
        return train(Toy(), tmp_path / "plain", generations=2, jobs=1), contents(tmp_path / "plain")

    def test_for_any_workers(self, tmp_path, expected, torch):
        state, folder = torch.manual_seed(5).get_state(), tmp_path / "many"
        with ThreadPoolExecutor(7) as pool:
            assert (
                train(Toy(), folder, generations=2, executor=pool),
                contents(folder),
            ) == expected
        assert torch.get_rng_state().equal(state)
        assert train(Toy(), tmp_path / "other", generations=2, seed=1) != expected[0]

    def test_in_two_sittings_and_two_places(self, tmp_path, expected):
        train(Toy(), tmp_path / "here", generations=1)
        folder = (tmp_path / "here").rename(tmp_path / "there")
        assert (train(Toy(), folder, generations=2), contents(folder)) == expected

    def test_whichever_write_is_the_last(self, tmp_path, expected, monkeypatch):
        """Each sitting gets one new file further, so the run stops between every two writes."""
        replace, written, folder = _text._replace, set(), tmp_path / "stopped"

        def write_and_stop(path, data):
            replace(path, data)
            if (path, data) not in written:
                written.add((path, data))
                raise Stop

        monkeypatch.setattr(_text, "_replace", write_and_stop)
        monkeypatch.setattr("challenge.training._fit.CHECKPOINT_SECONDS", 0)
        monkeypatch.setattr("challenge.training._gate.SAVE_SECONDS", 0)
        history, work = None, []
        while history is None:
            try:
                history = train(Toy(), folder, generations=2, progress=lambda *at: work.append(at))
            except Stop:
                assert len(written) < 100
        assert len(written) > 30
        assert (history, contents(folder)) == expected
        assert not any(done < 4 for stage, done, _ in work if "fit" in stage), "a step was redone"


@pytest.mark.usefixtures("undrawn")
class TestStarting:
    def test_from_a_file(self, tmp_path):
        start = tmp_path / "start.weights"
        start.write_bytes(weights_of(HIDDEN))
        history = train(Toy(rate=0.001), tmp_path / "run", generations=1, start=start)
        assert history[0].baseline == 0
        assert history[1].new_loss["error"] < 1e-6
        assert best(tmp_path / "run") == start.read_bytes()
        with pytest.raises(ValueError, match=r"start: \w+ there, None here"):
            train(Toy(rate=0.001), tmp_path / "run")

    @pytest.mark.parametrize(
        ("data", "message"),
        [
            (weights_of(HIDDEN, "hex"), "are for hex, and the recipe's for toy"),
            (weights_of(HIDDEN)[:-1], "cut short"),
            (b"", "empty"),
        ],
        ids=["game", "short", "empty"],
    )
    def test_from_a_wrong_file(self, tmp_path, data, message):
        (tmp_path / "start.weights").write_bytes(data)
        with pytest.raises(ValueError, match=rf"start\.weights: .*{message}"):
            train(Toy(), tmp_path / "run", start=tmp_path / "start.weights")
        assert not (tmp_path / "run").exists()

    def test_for_so_many_minutes(self, tmp_path):
        assert len(train(Toy(), tmp_path, minutes=1e-9)) == 1


@pytest.mark.usefixtures("undrawn")
class TestItRefuses:
    @pytest.fixture
    def folder(self, tmp_path):
        train(Toy(), tmp_path, generations=1)
        return tmp_path

    def test_other_settings(self, folder):
        before = contents(folder)
        with pytest.raises(ValueError, match="seed: 0 there, 1 here; rows: 10 there, 11 here"):
            train(Toy(rows=11), folder, seed=1)
        assert contents(folder) == before

    def test_but_not_a_setting_that_is_new(self, folder):
        @dataclass(frozen=True, kw_only=True)
        class Later(Toy):
            novelty: int = 1

        with pytest.raises(ValueError, match="novelty: 1 there, 2 here"):
            train(Later(novelty=2), folder)
        assert len(train(Later(), folder, generations=2)) == 3

    def test_a_folder_in_use(self, tmp_path):
        def intrude(generation):
            with pytest.raises(ValueError, match="in use by a training run"):
                train(Toy(), tmp_path)

        assert len(train(Toy(), tmp_path, generations=1, report=intrude)) == 2

    def test_a_folder_with_files_of_its_names(self, tmp_path):
        (tmp_path / "best.weights").write_text("mine")
        with pytest.raises(ValueError, match=r"has best\.weights but no training\.json"):
            train(Toy(), tmp_path)
        assert best(tmp_path) == b"mine"

    def test_to_start_over_where_the_history_is_lost(self, folder):
        (folder / "history.json").unlink()
        before = contents(folder)
        with pytest.raises(ValueError, match=r"no history\.json"):
            train(Toy(), folder)
        assert contents(folder) == before

    @pytest.mark.parametrize(
        "name",
        ["training.json", "history.json", "checkpoint.npz", "replay/00001-00001.npz"],
    )
    def test_a_damaged_file(self, folder, name):
        (folder / name).write_bytes((folder / name).read_bytes()[:-30])
        with pytest.raises(ValueError, match=name):
            train(Toy(), folder)

    def test_an_old_checkpoint(self, folder):
        shutil.copy(folder / "checkpoint.npz", folder / "old")
        train(Toy(), folder, generations=2)
        (folder / "old").replace(folder / "checkpoint.npz")
        with pytest.raises(ValueError, match="not of the history's last generation"):
            train(Toy(), folder)

    @pytest.mark.parametrize("name", ["training.json", "history.json"])
    def test_a_newer_format(self, folder, name):
        (folder / name).write_text(json.dumps({"format": 2}))
        with pytest.raises(ValueError, match="newer release"):
            train(Toy(), folder)

    def test_a_fit_that_diverges(self, tmp_path):
        with pytest.raises(ValueError, match="diverged in generation 1"):
            train(Toy(rate=1e30), tmp_path)
        assert best(tmp_path) == (tmp_path / "weights" / "00000.weights").read_bytes()

    @pytest.mark.parametrize(
        "arguments", [{"generations": -1}, {"minutes": 0}, {"minutes": float("nan")}, {"jobs": 0}]
    )
    def test_wrong_arguments(self, tmp_path, arguments):
        with pytest.raises(ValueError, match=next(iter(arguments))):
            train(Toy(), tmp_path / "run", **arguments)
        assert not (tmp_path / "run").exists()


@pytest.mark.usefixtures("undrawn")
def test_tasks_run_side_by_side(tmp_path):
    meeting = threading.Barrier(3, timeout=60)

    class Meeting(Toy):
        def play(self, *arguments):
            meeting.wait()
            return super().play(*arguments)

    assert train(Meeting(), tmp_path, generations=1, jobs=3)[1].samples == 30


@pytest.mark.usefixtures("undrawn")
def test_a_failure_stops_the_other_workers_searches(tmp_path):
    meeting, finished = threading.Barrier(2, timeout=60), []

    class Failing(Toy):
        def play(self, *arguments):
            if meeting.wait():
                raise ValueError("a task has failed")
            finished.append(go.best_move(go.Board(19), seconds=20))

    with pytest.raises(ValueError, match="a task has failed"):
        train(Failing(tasks=2), tmp_path, jobs=2)
    assert not finished
