"""The training loop: seeded, resumable, and validated on speakers that it never trains on."""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, Dataset

from cell.arrays import Floats
from cell.errors import CellError
from cell.hearing.phonemes import PHONEMES
from cell_host.corpora.recording import UNKNOWN
from cell_host.training.augment import Augmenter
from cell_host.training.corpus import PHONEME
from cell_host.training.muon import Muon
from cell_host.training.processes import Team

WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 100
MOST_WARM_UP_SHARE = 0.1
COOL_DOWN_SHARE = 0.7
EDGE_WEIGHT = 4  # edges are rare, so their loss is small beside the phonemes'
VALIDATION_STRETCHES = 80
VALIDATION_FRAMES = 1000


@dataclass(frozen=True)
class Schedule:
    steps: int | None  # None leaves the end to `minutes`
    seed: int
    learning_rate: float
    batch_frames: int  # over the whole team
    minutes: float | None = None  # by the clock; the run ends at its last step or its last minute
    keep_share: float | None = None  # of the starting weights, mixed back in after the last step

    def share_left(self, step: int, elapsed_s: float) -> float:
        """Of the run, before `step`. Steps count from 1."""
        by_steps = (self.steps + 1 - step) / self.steps if self.steps else 1
        return min(by_steps, 1 - elapsed_s / 60 / self.minutes if self.minutes else 1)

    def rate(self, step: int, elapsed_s: float = 0) -> float:
        """Up, level, then down to nothing."""
        rise = max(step / WARM_UP_STEPS, (1 - self.share_left(step + 1, elapsed_s)) / MOST_WARM_UP_SHARE)
        return self.learning_rate * max(0, min(1, rise, self.share_left(step, elapsed_s) / COOL_DOWN_SHARE))


@dataclass(frozen=True)
class Step:
    number: int
    loss: float
    elapsed_s: float  # since the run began, without the time for which it was stopped
    is_last: bool


def frame_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy of the phonemes, and of the edges where the network predicts them. Unknown labels cost nothing."""
    count = len(PHONEMES)
    phonemes, edges = labels[..., PHONEME].flatten().long(), labels[..., 1:]
    loss = functional.cross_entropy(logits[..., :count].flatten(0, 1), phonemes, ignore_index=UNKNOWN, reduction="sum")
    loss = loss / len(phonemes)
    if logits.shape[-1] > count:
        targets, known = (edges == 1).float(), (edges != UNKNOWN).float()
        loss = loss + EDGE_WEIGHT * functional.binary_cross_entropy_with_logits(logits[..., count:], targets, known)
    return loss


@dataclass(frozen=True)
class _Batches(Dataset[tuple[Floats, NDArray[np.uint8]]]):
    """A step's batch depends on nothing that came before, so a run can be resumed, or fed by several processes."""

    data: Augmenter
    schedule: Schedule
    team: Team

    def __getitem__(self, step: int) -> tuple[Floats, NDArray[np.uint8]]:
        rng = np.random.default_rng([self.schedule.seed, step, self.team.rank])
        return self.data.batch(rng, self.schedule.batch_frames // self.team.size)


class Trainer:
    def __init__(
        self, network: nn.Module, data: Augmenter, schedule: Schedule, team: Team, states: Sequence[dict[str, Any]] = ()
    ) -> None:
        """`states` are those of an earlier trainer, to go on from."""
        self._network, self._data, self._schedule, self._team = network.to(team.device), data, schedule, team
        self._shared = team.share(network)
        # Muon for the inner matrices, since it needs few steps; AdamW for the rest.
        named = dict(network.named_parameters())
        matrices = [named.pop(name) for name in list(named) if named[name].ndim == 2 and not name.startswith("last")]
        self._optimisers = [
            Muon(matrices, WEIGHT_DECAY, torch.bfloat16 if team.has_bfloat16 else torch.float32),
            torch.optim.AdamW(named.values(), weight_decay=0),
        ]
        for optimiser, state in zip(self._optimisers, states, strict=False):
            optimiser.load_state_dict(state)

    def states(self) -> list[dict[str, Any]]:
        return [optimiser.state_dict() for optimiser in self._optimisers]

    def steps(self, done: int, elapsed_s: float = 0, workers: int = 0) -> Iterator[Step]:
        """Take the steps after the first `done`, which took `elapsed_s`. `workers` processes make the batches."""
        began_s = time.monotonic() - elapsed_s
        steps = range(done + 1, sys.maxsize)
        batches = _Batches(self._data, self._schedule, self._team)
        # Only forked workers share the mapped corpus; others would each be sent a copy of it.
        context = "fork" if workers else None
        loader = DataLoader(batches, None, sampler=steps, num_workers=workers, multiprocessing_context=context)
        for step, batch in zip(steps, loader, strict=True):
            features, labels = (part.to(self._team.device) for part in batch)
            self._shared.train()
            with torch.autocast(self._team.device.type, torch.bfloat16, enabled=self._team.has_bfloat16):
                logits = self._shared(features)
            loss = frame_loss(logits.float(), labels)
            self._network.zero_grad()
            torch.autograd.backward(loss)
            if not nn.utils.clip_grad_norm_(self._network.parameters(), 1.0).isfinite():
                raise CellError(f"training diverged at step {step}; start anew with a lower --learning-rate")
            for optimiser in self._optimisers:
                optimiser.param_groups[0]["lr"] = self._schedule.rate(step, elapsed_s)
                optimiser.step()
            elapsed_s = time.monotonic() - began_s
            is_last = self._schedule.share_left(step + 1, elapsed_s) <= 0
            yield Step(step, loss.item(), elapsed_s, is_last)
            if is_last:
                return

    @torch.no_grad()
    def frames_right(self) -> float:
        """In percent, on held-out speech as it was recorded, with no decoder."""
        self._network.eval()
        right = known = 0
        for sample in self._data.corpus.held_out_samples(VALIDATION_STRETCHES, VALIDATION_FRAMES):
            features = torch.from_numpy(self._data.front_end(sample.samples)).to(self._team.device)
            best = self._network(features[None])[0, :, : len(PHONEMES)].argmax(dim=1).cpu().numpy()
            right += int((best == sample.labels).sum())
            known += int((sample.labels != UNKNOWN).sum())
        return 100 * right / max(1, known)
