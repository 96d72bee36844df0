"""Checks that the models are installed and can run, without loading PyTorch in this process."""

from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from importlib.util import find_spec

from midrib.errors import ModelError
from midrib.processes import SPAWN, exit_with_parent

HOW_TO_INSTALL = "Install them with `pip install '.[models]'` in Midrib's folder."


def are_installed() -> bool:
    return all(find_spec(name) for name in ("timm", "torch", "torchvision", "transformers"))


def try_device(wanted: str) -> str:
    """Says where the models will run. Another process finds out, to keep torch out of this one."""
    try:
        with ProcessPoolExecutor(1, SPAWN, exit_with_parent) as process:
            return process.submit(_try_here, wanted).result()
    except (BrokenExecutor, ImportError, OSError) as error:
        raise ModelError(
            f"PyTorch does not start, so set MIDRIB_MODELS=false or install it again: {error}"
        ) from error


def _try_here(wanted: str) -> str:
    from midrib.models.devices import choose_device

    return choose_device(wanted).announcement
