"""Saves and restores an unfinished run: its weights, optimizer and progress, in one file."""

from collections import defaultdict
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from midrib.errors import InputError
from midrib.formats.files.documents import parse_json, validated
from midrib.formats.stored.model_card import TrainingRun
from midrib.models.detectors.training import Trainer

_OPTIMIZER = "optimizer/"


def save_tensors(tensors: dict[str, Tensor], path: Path, **metadata: str) -> None:
    """Writes atomically, so a killed process leaves either the old file or the new one."""
    partial = path.with_suffix(".partial")
    save_file(
        {name: tensor.contiguous().cpu() for name, tensor in tensors.items()}, partial, metadata
    )
    partial.replace(path)


def save_checkpoint(trainer: Trainer, path: Path) -> None:
    tensors = dict(trainer.architecture.state_dict())
    for index, state in trainer.optimizer.state_dict()["state"].items():
        tensors |= {f"{_OPTIMIZER}{index}/{name}": tensor for name, tensor in state.items()}
    save_tensors(tensors, path, run=trainer.run.model_dump_json())


def read_run(path: Path) -> TrainingRun:
    try:
        with safe_open(path, "pt") as file:
            record = (file.metadata() or {}).get("run", "{}")
    except SafetensorError as error:
        raise InputError(f"{path} is damaged. Delete it, to train from the start.") from error
    return validated(TrainingRun, parse_json(record.encode()), "as a checkpoint")


def restore(trainer: Trainer, path: Path) -> None:
    tensors = load_file(path)
    parameters = [
        parameter for group in trainer.optimizer.param_groups for parameter in group["params"]
    ]
    states = defaultdict[int, dict[str, Tensor]](dict)
    for key in [key for key in tensors if key.startswith(_OPTIMIZER)]:
        _, index, name = key.split("/")
        values = tensors.pop(key)
        # The fused optimizer needs each moment to have the same memory layout as its parameter.
        laid_out = parameters[int(index)].detach().clone() if values.ndim else values.clone()
        states[int(index)][name] = laid_out.copy_(values)
    trainer.architecture.load_state_dict(tensors)
    trainer.optimizer.load_state_dict(trainer.optimizer.state_dict() | {"state": states})
