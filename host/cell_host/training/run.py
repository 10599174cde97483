"""One run of training, from a corpus to a checkpoint: start or resume, report, save."""

import os
import sys
import zlib
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from cell.arrays import Floats
from cell.errors import CellError
from cell_host.networks.checkpoint import SAMPLE_FRAMES, SAMPLES, Trained, load_checkpoint, save_checkpoint
from cell_host.networks.held_out import Statistics
from cell_host.networks.recipes import RECIPES
from cell_host.training.augment import Augmenter
from cell_host.training.corpus import Corpus
from cell_host.training.fit import Schedule, Trainer
from cell_host.training.processes import Team

MOST_WORKERS = 8  # enough to keep a GPU fed with so small a network


@dataclass(frozen=True)
class Start:
    """The network that a run begins with, and the counts of the speech that it has already learned from."""

    network: torch.nn.Module
    statistics: Statistics | None = None


def starting_point(profile: str, seed: int, base: Path | None) -> Start:
    """Random weights, or those of `base`: a checkpoint, or an exported model's folder."""
    torch.manual_seed(seed)
    if base is None:
        return Start(RECIPES[profile].network())
    if base.is_dir():
        from cell_host.training.dequantise import load_exported

        return Start(*load_exported(base, profile))
    trained = load_checkpoint(base)
    if trained.profile != profile:
        raise CellError(f"{base}: this is the {trained.profile} network; add --profile {trained.profile}")
    return Start(trained.network, trained.statistics)


@dataclass(frozen=True)
class Run:
    profile: str
    start: Start
    corpus: Corpus
    noises: list[Floats]
    rooms: list[Floats]
    schedule: Schedule
    command: str

    def train(self, path: Path, team: Team, save_every: int) -> Iterator[dict[str, Any]]:
        """Go on from `path` if it exists. In the leading process, gives a report each time that it is saved."""
        trained = self._resumed(path) if path.exists() else self._fresh()
        done, steps = trained.provenance["steps"], trained.provenance["planned_steps"]
        team.agree(zlib.crc32(repr(trained.settings).encode()), "their corpus or options")
        team.agree(done, f"their copies of {path}")
        first_weights = [parameter.detach().clone() for parameter in self.start.network.parameters()]
        data = Augmenter(self.corpus, RECIPES[self.profile].front_end, self.noises, self.rooms)
        trainer = Trainer(trained.network, data, self.schedule, team, trained.optimisers)
        if team.leads:
            frames_right = round(trainer.frames_right(), 1)
            yield {"step": done, "steps": steps, "loss": None, "frames_right": frames_right}
        if done == steps:
            return
        forks = team.device.type == "cuda" and sys.platform == "linux"
        workers = min(MOST_WORKERS, (os.cpu_count() or 1) // max(1, torch.cuda.device_count())) if forks else 0
        hidden = None if team.leads else True  # None: shown on a terminal
        losses = []
        taken = trainer.steps(done, trained.provenance.get("elapsed_s", 0), workers)
        for step in tqdm(taken, "training", steps, False, initial=done, disable=hidden):
            losses.append(step.loss)
            if step.is_last and self.schedule.keep_share:
                for parameter, first in zip(trained.network.parameters(), first_weights, strict=True):
                    parameter.detach().lerp_(first.to(team.device), self.schedule.keep_share)
            if team.leads and (step.number % save_every == 0 or step.is_last):
                frames_right, steps = round(trainer.frames_right(), 1), step.number if step.is_last else steps
                progress = {"steps": step.number, "planned_steps": steps, "elapsed_s": step.elapsed_s}
                provenance = trained.provenance | progress | {"frames_right": frames_right}
                states = () if step.is_last else trainer.states()
                save_checkpoint(replace(trained, provenance=provenance, optimisers=states), path)
                mean_loss = round(float(np.mean(losses)), 3)
                yield {"step": step.number, "steps": steps, "loss": mean_loss, "frames_right": frames_right}
                losses.clear()

    def _settings(self) -> dict[str, Any]:
        weights = b"".join(parameter.detach().numpy().tobytes() for parameter in self.start.network.parameters())
        return {
            "profile": self.profile,
            **asdict(self.schedule),
            "corpus": self.corpus.fingerprint(),
            "noise": sum(map(len, self.noises)),
            "rooms": sum(map(len, self.rooms)),
            "network to fine-tune": zlib.crc32(weights) if self.start.statistics else None,
        }

    def _fresh(self) -> Trained:
        statistics = self.corpus.statistics()
        if self.start.statistics:  # a few minutes of speech are too few to count on their own
            statistics = {name: np.add(own, self.start.statistics[name]).tolist() for name, own in statistics.items()}
        provenance = {
            "command": self.command,
            "seed": self.schedule.seed,
            "steps": 0,
            "planned_steps": self.schedule.steps,
            "hours": round(self.corpus.hours(held_out=False), 2),
        }
        samples = list(self.corpus.held_out_samples(SAMPLES, SAMPLE_FRAMES))
        return Trained(self.start.network, self.profile, statistics, samples, provenance, self._settings())

    def _resumed(self, path: Path) -> Trained:
        trained = load_checkpoint(path)
        for name, value in self._settings().items():
            if trained.settings.get(name) != value:
                raise CellError(
                    f"{path}: it is from a run that differs in its {name.replace('_', ' ')}; to go on with that run,"
                    " repeat its command, and to start anew, give another --out"
                )
        return trained
