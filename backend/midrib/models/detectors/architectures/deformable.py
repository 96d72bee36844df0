"""A layer of a deformable transformer (Zhu et al., 2021): each query samples a few places."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS = 128, 4
_SAMPLES = 4  # for each head on each level


class DeformableLayer(nn.Module):
    def __init__(self, strides: Sequence[int]) -> None:
        super().__init__()
        self.strides = strides
        self.offsets = nn.Linear(WIDTH, HEADS * len(strides) * _SAMPLES * 2)
        self.weights = nn.Linear(WIDTH, HEADS * len(strides) * _SAMPLES)
        self.values, self.out = nn.Conv2d(WIDTH, WIDTH, 1), nn.Linear(WIDTH, WIDTH)
        self.feed = nn.Sequential(
            nn.Linear(WIDTH, 2 * WIDTH), nn.ReLU(), nn.Linear(2 * WIDTH, WIDTH)
        )
        self.norms = nn.ModuleList(nn.LayerNorm(WIDTH) for _ in range(2))
        # At first each head samples in its own direction, and each sample lies one cell farther
        # out.
        angles = 2 * math.pi * torch.arange(HEADS) / HEADS
        directions = torch.stack([angles.cos(), angles.sin()], dim=1)[:, None, None]
        first = directions * torch.arange(_SAMPLES)[:, None].expand(len(strides), -1, -1)
        self.offsets.bias = nn.Parameter(first.flatten())
        for values in (self.offsets.weight, *self.weights.parameters()):
            nn.init.zeros_(values)

    def forward(self, queries: Tensor, positions: Tensor, levels: Sequence[Tensor]) -> Tensor:
        """`positions` is N x Q x 2, the x and y of each query in the picture's pixels."""
        count, length, _ = queries.shape
        layout = count, length, HEADS, len(levels), _SAMPLES
        offsets = self.offsets(queries).float().view(*layout, 2).transpose(1, 2)
        weights = self.weights(queries).float().view(count, length, HEADS, -1).softmax(dim=3)
        weights = weights.view(layout).transpose(1, 2).flatten(0, 1)
        found = []
        for index, (level, stride) in enumerate(zip(levels, self.strides, strict=True)):
            cells = (positions[:, None, :, None] + 0.5) / stride + offsets[:, :, :, index]
            grid = 2 * cells.flatten(0, 1) / cells.new_tensor(level.shape[:1:-1]) - 1
            values = self.values(level).float().reshape(count * HEADS, -1, *level.shape[2:])
            samples = functional.grid_sample(values, grid, align_corners=False)
            found.append((samples * weights[:, None, :, index]).sum(dim=3))
        gathered = torch.stack(found).sum(dim=0).view(count, WIDTH, length).transpose(1, 2)
        queries = self.norms[0](queries + self.out(gathered))
        refined: Tensor = self.norms[1](queries + self.feed(queries))
        return refined
