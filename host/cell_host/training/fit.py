"""The training loop: seeded, resumable, and validated on speakers that it never trains on."""

import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from cell.hearing.phonemes import PHONEMES
from cell_host.training.augment import Augmenter
from cell_host.training.corpus import PHONEME

BATCH_FRAMES = 9600
LEARNING_RATE = 3e-3
WEIGHT_DECAY = 0.05
WARM_UP_STEPS = 100
COOL_DOWN_SHARE = 0.7
CHECKPOINT_STEPS = 500
VALIDATION_RECORDINGS = 80


def frame_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """Cross-entropy of the phonemes, and of the edges where the network predicts them."""
    count = len(PHONEMES)
    loss = functional.cross_entropy(logits[..., :count].flatten(0, 1), labels[..., PHONEME].flatten().long())
    if logits.shape[-1] > count:
        loss = loss + 4 * functional.binary_cross_entropy_with_logits(logits[..., count:], labels[..., 1:].float())
    return loss


def _optimisers(network: nn.Module) -> list[torch.optim.Optimizer]:
    """Muon for the inner matrices, since it needs few steps; AdamW for the rest."""
    inner = {name for name, p in network.named_parameters() if p.ndim == 2 and not name.startswith("last")}
    matrices = [p for name, p in network.named_parameters() if name in inner]
    others = [p for name, p in network.named_parameters() if name not in inner]
    return [
        torch.optim.Muon(matrices, LEARNING_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, LEARNING_RATE, weight_decay=0),
    ]


@torch.no_grad()
def frames_right(network: nn.Module, data: Augmenter) -> float:
    right = []
    spans = data.corpus.spans[data.corpus.held_out]
    for first, count in spans[:: max(1, len(spans) // VALIDATION_RECORDINGS)]:
        part = slice(first, first + count // 2 * 2)
        features = data.front_end(data.corpus.samples[part].ravel().astype(np.float32) / 32_768)
        best = network(torch.from_numpy(features)[None])[0, :, : len(PHONEMES)].argmax(dim=1)
        right.append(best.numpy() == data.corpus.labels[part, PHONEME])
    return 100 * float(np.concatenate(right).mean())


def fit(network: nn.Module, data: Augmenter, checkpoint: Path, steps: int, seed: int) -> None:
    optimisers, done = _optimisers(network), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["network"])
        for optimiser, state in zip(optimisers, saved["optimisers"], strict=True):
            optimiser.load_state_dict(state)
        done = saved["step"]
    began, losses = time.monotonic(), []
    for step in range(done + 1, steps + 1):
        features, labels = data.batch(np.random.default_rng([seed, step]), BATCH_FRAMES)
        with torch.autocast("cpu", torch.bfloat16):
            logits = network(torch.from_numpy(features))
        loss = frame_loss(logits.float(), torch.from_numpy(labels))
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        rate = LEARNING_RATE * min(1, step / WARM_UP_STEPS, (steps + 1 - step) / (COOL_DOWN_SHARE * steps))
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        losses.append(loss.item())
        if step % CHECKPOINT_STEPS == 0 or step in (steps, 50):
            states = [optimiser.state_dict() for optimiser in optimisers]
            torch.save({"network": network.state_dict(), "optimisers": states, "step": step}, f"{checkpoint}.new")
            Path(f"{checkpoint}.new").replace(checkpoint)
            print(
                f"step {step}/{steps}  loss {np.mean(losses):.3f}  frames right {frames_right(network, data):.1f}%"
                f"  {time.monotonic() - began:.0f} s",
                file=sys.stderr,
            )
            losses.clear()
