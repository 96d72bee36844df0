"""What the commands that run models share."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from midrib.cli.console import SOME_REFUSED, console, stop, stop_at_settings
from midrib.errors import InputError, ModelError
from midrib.models import availability

if TYPE_CHECKING:
    import torch

    from midrib.models.settings import ModelSettings

Gt = Annotated[Path, typer.Argument(metavar="GT", exists=True, help="A GT folder, or its zip.")]
BackboneOption = Annotated[
    str | None, typer.Option(help="A model of timm.  [default: the model's published one]")
]
Minutes = Annotated[float | None, typer.Option(help="Train for this long.  [default: 10]")]
Epochs = Annotated[
    int | None,
    typer.Option(
        min=1, help="Train for this many passes over the pictures (thin: times 50 steps), instead."
    ),
]
SizeOption = Annotated[
    int | None,
    typer.Option(help="Pictures are scaled to this longer side.  [default: 320; unet: 256]"),
]
Turn = Annotated[
    int | None,
    typer.Option(
        help="Rotate the training pictures by up to this many degrees.  "
        "[default: 15; unet, thin: 180]"
    ),
]
Seed = Annotated[
    int, typer.Option(help="The seed for the initial weights and all other random choices.")
]


def check_budget(minutes: float | None, epochs: int | None) -> None:
    if minutes is not None and epochs is not None:
        stop("The budget is --minutes or --epochs. Give one of them.")


def model_settings() -> "ModelSettings":
    """Ends the command if the models are not installed, or if one of their settings is wrong."""
    from pydantic import ValidationError

    from midrib.models.settings import ModelSettings

    if not availability.are_installed():
        stop(f"This needs the models. {availability.HOW_TO_INSTALL}")
    try:
        return ModelSettings()
    except ValidationError as error:
        stop_at_settings(error)


@contextmanager
def using_device() -> Iterator["torch.device"]:
    """Yields the device, and ends the command with the reason if the block fails for one."""
    settings = model_settings()
    from midrib.models.devices import choose_device, explaining_out_of_memory

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        device, announcement = choose_device(settings.device)
    except ModelError as error:
        stop(str(error))
    console.print(announcement)
    try:
        with explaining_out_of_memory("Choose a smaller --backbone or --size."):
            yield device
    except (InputError, OSError) as error:
        stop(str(error))
    except ModelError as error:
        stop(str(error), SOME_REFUSED)
