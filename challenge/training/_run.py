"""The loop of AlphaGo Zero (Silver and others, 2017): self-play, fit, quantise, gate."""

import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from challenge.records._text import write_bytes
from challenge.training._curve import draw_curve
from challenge.training._fit import Learner
from challenge.training._folder import Folder, read_weights
from challenge.training._gate import Gate, Trial, Verdict
from challenge.training._history import Generation
from challenge.training._seeds import seed_for
from challenge.training._workers import Workers
from challenge.training.recipe import Recipe


@dataclass(frozen=True)
class Run:
    recipe: Recipe
    seed: int
    folder: Folder
    learner: Learner
    gate: Gate
    workers: Workers
    progress: Callable[[str, int, int], object]

    def begin(self, weights: bytes) -> Generation:
        """Generation 0: the first best weights, and where they stand."""
        began = time.monotonic()
        write_bytes(self.folder.weights(0), weights)
        self.learner.save(self.folder.checkpoint)
        baseline = self._measure(0)
        return Generation(
            number=0, promoted=True, baseline=baseline, seconds=time.monotonic() - began
        )

    def generation(self, number: int) -> Generation:
        """Each step skips what an interrupted run has left of it in the folder."""
        began, folder, learner = time.monotonic(), self.folder, self.learner
        best = read_weights(folder.best())
        if not learner.has_fitted(number):
            self._self_play(number, best)
            learner.fit(
                number, folder.replay.load(number), folder.checkpoint, self._stage(number, "fit")
            )
        # A gate in progress keeps its file, which another machine might round differently.
        if not folder.weights(number).exists():
            write_bytes(folder.weights(number), learner.quantise())
        candidate = read_weights(folder.weights(number))
        verdict = Verdict(promoted=not self.recipe.gate_pairs, pairs=0, score=None)
        if candidate != best and self.recipe.gate_pairs:
            trial = self._trial(number, "gate", seed_for(self.seed, "gate", number))
            verdict = self.gate.decide(folder.weights(number), folder.best(), trial)
        return Generation(
            number=number,
            samples=folder.replay.count(number),
            new_loss=learner.new_loss,
            loss=learner.loss,
            gate_pairs=verdict.pairs,
            gate_score=verdict.score,
            promoted=verdict.promoted,
            baseline=self._measure(number) if verdict.promoted else None,
            seconds=time.monotonic() - began,
        )

    def draw(self) -> None:
        draw_curve(self.folder.history, self.recipe.name, self.gate.label, self.folder.curve)

    def _self_play(self, number: int, best: bytes) -> None:
        replay, total = self.folder.replay, self.recipe.tasks
        tasks = [
            (task, partial(self.recipe.play, best, number, seed_for(self.seed, number, task)))
            for task in range(total)
            if not replay.has(number, task)
        ]
        progress, kept = self._stage(number, "self-play"), total - len(tasks)
        progress(kept, total)
        with closing(self.workers.as_they_end(tasks)) as results:
            for done, (task, samples) in enumerate(results, kept + 1):
                replay.add(number, task, samples)
                progress(done, total)

    def _measure(self, number: int) -> float | None:
        if not self.recipe.baseline_pairs:
            return None
        # One seed for all generations: the same openings leave less noise between them.
        trial = self._trial(number, "baseline", seed_for(self.seed, "baseline"))
        return self.gate.measure(self.folder.weights(number), trial)

    def _trial(self, number: int, stage: str, seed: int) -> Trial:
        folder = self.folder.gate(number) / stage
        return Trial(seed, folder, self.workers, self._stage(number, stage))

    def _stage(self, number: int, stage: str) -> Callable[[int, int], object]:
        return partial(self.progress, f"generation {number}: {stage}")
