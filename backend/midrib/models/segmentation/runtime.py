"""Sets up PyTorch for the segmentation models. Importing this module chooses the device."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from midrib.errors import ModelError
from midrib.models.devices import choose_device, explaining_out_of_memory
from midrib.models.settings import ModelSettings

DEVICE, ANNOUNCEMENT = choose_device(ModelSettings().device)
# Photographs at a time. A CPU gains nothing from more than one.
BATCH = 8 if DEVICE.type == "cuda" else 1

logging.getLogger(__name__).info(ANNOUNCEMENT)


@contextmanager
def inference_mode() -> Iterator[None]:
    """Turns gradients off, and uses half precision on CUDA."""
    is_half = DEVICE.type == "cuda"
    with (
        explaining_out_of_memory(),
        torch.inference_mode(),
        torch.autocast("cuda", enabled=is_half),
    ):
        yield


@contextmanager
def explaining_load_errors(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The hub, the file system and the loaders raise many kinds.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
        raise ModelError(f"The model {name} could not be loaded. {cause}") from error
