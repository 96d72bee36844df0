"""BlumNet (Zhang et al., 2022): a deformable DETR that finds pieces of curve, and their nodes.

A prediction is a row: the x and y of its two ends, then a logit for each class. A node is a piece
whose ends are one point. As in two-stage deformable DETR, the queries start at the likeliest cells.
"""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from scipy.optimize import linear_sum_assignment
from torch import Tensor, nn
from torch.nn import functional

from midrib.models.detectors.architectures.backbone import Backbone
from midrib.models.detectors.architectures.base import (
    Architecture,
    OutputMaps,
    convolution,
    resized,
)
from midrib.models.detectors.architectures.deformable import HEADS, WIDTH, DeformableLayer
from midrib.models.detectors.training_example import TrainingExample, resample_line
from midrib.skeleton.arrays import Floats, Singles

_CELL = 8  # px, on the finest level
_PIECE, _OVERLAP = 10, 0.25  # px, and the share of a piece that the next one covers
_CELLS_A_PIECE, _CELLS_A_NODE = 4, 24  # for each query
_LAYERS = 2
_JOIN = 6  # px; ends that are this near to a node are joined to it


class _Queries(nn.Module):
    """One set of queries, with the decoder layers that refine them."""

    def __init__(self, strides: Sequence[int], classes: int, cells_each: int) -> None:
        super().__init__()
        self.cells_each = cells_each
        self.placing = nn.Linear(32, WIDTH)
        self.among = nn.ModuleList(
            nn.MultiheadAttention(WIDTH, HEADS, batch_first=True) for _ in range(_LAYERS)
        )
        self.layers = nn.ModuleList(DeformableLayer(strides) for _ in range(_LAYERS))
        self.heads = nn.ModuleList(_head(classes) for _ in range(_LAYERS + 1))

    def forward(self, cells: Tensor, positions: Tensor, levels: Sequence[Tensor]) -> list[Tensor]:
        stages = [_refined(positions.repeat(1, 1, 2), self.heads[0](cells))]
        best = stages[0][..., 4:].amax(dim=2).topk(max(cells.shape[1] // self.cells_each, 8))[1]
        queries, rows = (values.take_along_dim(best[..., None], 1) for values in (cells, stages[0]))
        for attention, layer, head in zip(self.among, self.layers, self.heads[1:], strict=True):
            ends = rows[..., :4].detach()
            middles = (ends[..., :2] + ends[..., 2:]) / 2
            # Positions enter only as periodic features and distances, so the picture's size does
            # not matter.
            phases = (ends[..., None] / ends.new_tensor([2.5, 5, 10, 20])).flatten(2)
            keys = queries + self.placing(torch.cat([phases.sin(), phases.cos()], dim=2))
            nearness = (-torch.cdist(middles, middles) / _PIECE).repeat_interleave(HEADS, 0)
            attended = attention(keys, keys, keys, attn_mask=nearness, need_weights=False)[0]
            queries = layer(queries + attended, middles, levels)
            stages.append(rows := _refined(ends, head(queries)))
        return stages


class BlumNet(Architecture):
    RATE = 1e-3

    def __init__(self, backbone: Backbone) -> None:
        super().__init__(backbone)
        strides = [stride for stride in backbone.strides if stride >= _CELL]
        self.entries = nn.ModuleList(
            convolution(channels, WIDTH, 1) for channels in backbone.channels[-len(strides) :]
        )
        self.encoder = DeformableLayer(strides)
        self.pieces = _Queries(strides, 1, _CELLS_A_PIECE)
        self.nodes = _Queries(strides, 2, _CELLS_A_NODE)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Returns each stage's predictions for the pieces, and then those for the nodes."""
        levels: list[Tensor] = []
        for entry, feature_map in zip(
            self.entries[::-1], self.backbone(pictures)[::-1], strict=False
        ):
            levels.insert(
                0, entry(feature_map) + (resized(levels[0], feature_map) if levels else 0)
            )
        count, _, height, width = levels[0].shape
        steps = (torch.arange(side, device=pictures.device) for side in (width, height))
        grid = torch.stack(torch.meshgrid(*steps, indexing="xy"), dim=2).view(1, -1, 2)
        positions = (grid * _CELL + (_CELL - 1) / 2).expand(count, -1, -1)
        cells = self.encoder(levels[0].flatten(2).transpose(1, 2), positions, levels)
        levels[0] = cells.transpose(1, 2).reshape(levels[0].shape)
        return [*self.pieces(cells, positions, levels), *self.nodes(cells, positions, levels)]

    def loss(self, outputs: Sequence[Tensor], views: Sequence[TrainingExample]) -> Tensor:
        truths = [_true_pieces(view) for view in views], [_true_nodes(view) for view in views]
        losses = [
            _set_loss(output, truths[index > _LAYERS], views)
            for index, output in enumerate(outputs)
        ]
        return torch.stack(losses).view(2, -1).mean(dim=1) @ losses[0].new_tensor([1, 0.3])

    def predict(self, picture: Tensor) -> OutputMaps:
        outputs = self(picture)
        pieces, nodes = (outputs[index][0].double().cpu() for index in (_LAYERS, -1))
        likely = nodes[nodes[:, 4:].amax(dim=1) > 0, :2].numpy()
        drawn = _drawn(pieces[:, :4].numpy(), pieces[:, 4].sigmoid().numpy(), likely, picture.shape)
        return OutputMaps(torch.from_numpy(drawn))


def _head(classes: int) -> nn.Sequential:
    last = nn.Linear(WIDTH, 4 + classes)
    nn.init.zeros_(last.weight)
    last.bias = nn.Parameter(torch.tensor([0.0] * 4 + [-3.0] * classes))
    return nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), last)


def _refined(ends: Tensor, changes: Tensor) -> Tensor:
    return torch.cat([ends + _CELL * changes[..., :4].float(), changes[..., 4:].float()], dim=2)


def _true_pieces(view: TrainingExample) -> Floats:
    """Returns a row for each piece, with its two ends and its class."""
    rows = [np.zeros((0, 4))]
    for branch in view.branches:
        points = resample_line(branch[:, :2], _PIECE * _OVERLAP)
        span = min(round(1 / _OVERLAP), len(points) - 1)
        last = len(points) - 1 - span
        starts = np.linspace(0, last, -(-last // max(span - 1, 1)) + 1).round().astype(int)
        rows.append(np.hstack([points[starts], points[starts + span]]))
    pieces = np.vstack(rows)
    return np.pad(pieces[view.contains(_middles(pieces))], ((0, 0), (0, 1)))


def _middles(pieces: Floats) -> Floats:
    return (pieces[:, :2] + pieces[:, 2:4]) / 2


def _true_nodes(view: TrainingExample) -> Floats:
    kinds = enumerate(points[view.contains(points)] for points in (view.endpoints, view.junctions))
    return np.vstack(
        [np.column_stack([points, points, np.full(len(points), index)]) for index, points in kinds]
    )


def _set_loss(
    predicted: Tensor, truths: Sequence[Floats], views: Sequence[TrainingExample]
) -> Tensor:
    """Matches each truth to one prediction.

    All other predictions are trained towards a score of 0, unless they lie in an ignore region.
    """
    logits, errors = predicted[..., 4:], []
    wanted, counted = torch.zeros_like(logits), torch.ones_like(logits)
    for index, (rows, truth, view) in enumerate(zip(predicted, truths, views, strict=True)):
        true = rows.new_tensor(truth[~view.ignores(_middles(truth))])
        classes, both_directions = (
            true[:, 4].long(),
            torch.stack([true[:, :4], true[:, [2, 3, 0, 1]]]),
        )
        with torch.no_grad():
            distances, directions = torch.cdist(rows[None, :, :4], both_directions, p=1).min(dim=0)
            costs = distances / _CELL - 2 * rows[:, 4:].sigmoid()[:, classes]
        ours, theirs = linear_sum_assignment(costs.nan_to_num().cpu().numpy())
        wanted[index, ours, classes[theirs]] = 1
        if view.ignored is not None:
            is_ignored = view.ignores(_middles(rows.detach().nan_to_num().double().cpu().numpy()))
            is_ignored[ours] = False
            counted[index, np.flatnonzero(is_ignored)] = 0
        errors.append(
            (rows[ours, :4] - both_directions[directions[ours, theirs], theirs]).abs().sum() / _CELL
        )
    cross_entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
    focal = counted * cross_entropy * (logits.sigmoid() - wanted) ** 2
    return (2 * focal.sum() + torch.stack(errors).sum() / 2) / wanted.sum().clamp(min=1)


def _drawn(pieces: Floats, scores: Floats, nodes: Floats, extent: Sequence[int]) -> Singles:
    """Draws the pieces wide and blurred, so that pieces side by side make one ridge."""
    lines = np.zeros(extent[-2:], np.float32)
    for index in np.argsort(scores):
        first, last = pieces[index].reshape(2, 2)
        strokes = [(first, last)]
        for node in nodes:
            nearer = min(first, last, key=lambda end: float(np.hypot(*(end - node))))
            strokes += [(nearer, node)] * bool(np.hypot(*(nearer - node)) <= _JOIN)
        cv2.polylines(
            lines, list(np.rint(strokes).astype(np.int32)), False, float(scores[index]), 2
        )
    return np.asarray(cv2.GaussianBlur(lines, (0, 0), 1.5), np.float32)


ARCHITECTURE = BlumNet
