"""Chooses the device by trying it: PyTorch calls a card available that it has no kernels for."""

import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch

from midrib.errors import ModelError

# Only CUDA's allocator raises a special class of error, so the messages are searched.
_NO_MEMORY = ("out of memory", "can't allocate memory", "not enough memory", "_ALLOC_FAILED")


class ChosenDevice(NamedTuple):
    device: torch.device
    announcement: str


def choose_device(wanted: str) -> ChosenDevice:
    """`auto` falls back on the CPU. A device that is named has to work."""
    on_cpu = "The models run on the CPU."
    if wanted == "cpu":
        return ChosenDevice(torch.device("cpu"), on_cpu)
    card = torch.device("cuda" if wanted == "auto" else wanted)
    with warnings.catch_warnings(action="ignore"):  # PyTorch's warnings repeat the fault at length.
        fault = _why_unusable(card)
    if fault is None:
        return ChosenDevice(card, f"The models run on {card}, {torch.cuda.get_device_name(card)}.")
    if wanted != "auto":
        raise ModelError(f"MIDRIB_DEVICE is {wanted}, which cannot be used: {fault}.")
    return ChosenDevice(torch.device("cpu"), f"{on_cpu} CUDA cannot be used: {fault}.")


@contextmanager
def explaining_out_of_memory(advice: str = "") -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        # The traceback's frames would keep alive the tensors that filled the memory.
        traceback.clear_frames(error.__traceback__)
        torch.cuda.empty_cache()  # for the other process on this card
        raise ModelError(f"The model ran out of memory. {advice}".strip()) from error


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in _NO_MEMORY)


def _why_unusable(card: torch.device) -> str | None:
    if not torch.backends.cuda.is_built():
        return "this PyTorch is built without it"
    if (card.index or 0) >= (count := torch.cuda.device_count()):
        return f"this machine shows {count or 'no'} NVIDIA GPU{'' if count in (0, 1) else 's'}"
    try:
        (torch.ones(1, device=card) + 1).item()
    except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
        if not is_out_of_memory(error):  # a card that is full now may have room later
            return str(error).strip().splitlines()[0].split(". ")[0].rstrip(".")
    return None
