"""The settings of the models, read from the environment as `MIDRIB_*`."""

import re
from typing import Annotated

from pydantic import AfterValidator
from pydantic_core import PydanticCustomError
from pydantic_settings import BaseSettings, SettingsConfigDict


def _known_device(name: str) -> str:
    if not re.fullmatch(r"auto|cpu|cuda(:(0|[1-9][0-9]?))?", name.lower()):
        raise PydanticCustomError("device", "Input should be auto, cpu, cuda or one such as cuda:1")
    return name.lower()


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="MIDRIB_", env_ignore_empty=True, frozen=True)

    proposal_model: str = "facebook/detr-resnet-50"
    sam_model: str = "facebook/sam2.1-hiera-tiny"
    device: Annotated[str, AfterValidator(_known_device)] = "auto"
