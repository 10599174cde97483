"""The Muon optimiser (Jordan et al. 2024), in a precision of the caller's choice.

`torch.optim.Muon` always multiplies in bfloat16, which is many times slower on a processor without it.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.95
QUINTIC = (3.4445, -4.7750, 2.0315)  # the authors' polynomial; five rounds take every singular value near 1
ROUNDS = 5
ADAM_RMS = 0.2  # the usual size of Adam's update, so that one learning rate serves both


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, with each matrix's update made nearly orthogonal."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float, precision: torch.dtype) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})
        self._precision = precision

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                update = _orthogonalise(matrix.grad.lerp(momentum, MOMENTUM).to(self._precision))
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-group["lr"] * (ADAM_RMS * max(matrix.shape) ** 0.5))


def _orthogonalise(update: Tensor) -> Tensor:
    if update.shape[0] > update.shape[1]:  # the wide way round has the smaller Gram matrix
        return _orthogonalise(update.T).T
    linear, cubic, quintic = QUINTIC
    update = update / update.norm().clamp(min=1e-7)
    for _ in range(ROUNDS):
        gram = update @ update.T
        update = torch.addmm(update, torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic), update, beta=linear)
    return update
