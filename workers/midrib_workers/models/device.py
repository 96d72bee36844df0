"""Where the models run, and what is said when they cannot."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
from transformers.utils import logging as transformers_logging

from midrib.errors import ModelError

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# Photographs at a time. A CPU gains nothing from more than one.
BATCH = 8 if DEVICE.type == "cuda" else 1

transformers_logging.set_verbosity_error()
transformers_logging.disable_progress_bar()


@contextmanager
def inferring() -> Iterator[None]:
    """With no gradients, and on CUDA in half precision."""
    try:
        with torch.inference_mode(), torch.autocast("cuda", enabled=DEVICE.type == "cuda"):
            yield
    except (MemoryError, RuntimeError) as error:
        # On a CPU, torch has no class for this.
        is_memory = "can't allocate memory" in str(error)
        if not (is_memory or isinstance(error, MemoryError | torch.OutOfMemoryError)):
            raise
        torch.cuda.empty_cache()
        raise ModelError("The model ran out of memory.") from error


@contextmanager
def loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, the file system and each loader have kinds of their own
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
        raise ModelError(f"The model {name} could not be loaded. {cause}") from error
