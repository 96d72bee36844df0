"""Where the models run, and what is said when they cannot."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers.utils import logging as transformers_logging

from midrib.errors import ModelError
from midrib.server.settings import ModelSettings
from midrib_workers.models.choosing import choose_device, is_out_of_memory

DEVICE, ANNOUNCEMENT = choose_device(ModelSettings().device)
# Photographs at a time. A CPU gains nothing from more than one.
BATCH = 8 if DEVICE.type == "cuda" else 1

logging.getLogger(__name__).info(ANNOUNCEMENT)
transformers_logging.set_verbosity_error()
transformers_logging.disable_progress_bar()


@contextmanager
def inferring() -> Iterator[None]:
    """With no gradients, and on CUDA in half precision."""
    try:
        with torch.inference_mode(), torch.autocast("cuda", enabled=DEVICE.type == "cuda"):
            yield
    except (MemoryError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        # Its frames hold the tensors that filled the memory, for as long as anyone holds it.
        traceback.clear_frames(error.__traceback__)
        torch.cuda.empty_cache()  # for the other process on this card
        raise ModelError("The model ran out of memory.") from error


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, the file system and each loader have kinds of their own
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
        raise ModelError(f"The model {name} could not be loaded. {cause}") from error
