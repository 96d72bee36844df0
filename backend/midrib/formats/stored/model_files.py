"""Finds a trained model's two files, and checks them as far as can be done without PyTorch."""

import math
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

from midrib.errors import InputError
from midrib.formats.files.documents import parse_json
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.stored.model_card import CARD, CHECKPOINT, WEIGHTS

_LENGTH_BYTES = 8  # a safetensors file starts with the length of its JSON header
_MOST_HEADER_BYTES = 2**20
_BYTES_PER_NUMBER = {"F32": 4, "I64": 8}


class ModelFiles(NamedTuple):
    card: FileEntry
    weights: FileEntry


class _Tensor(BaseModel):
    dtype: Literal["F32", "I64"]
    shape: list[NonNegativeInt]
    data_offsets: tuple[NonNegativeInt, NonNegativeInt]


def find_model_files(entries: Sequence[FileEntry], source: object) -> ModelFiles:
    """`source` names the folder or the zip in a message."""
    files = {PurePosixPath(entry.path).name: entry for entry in entries}
    if sum(PurePosixPath(entry.path).name == CARD for entry in entries) > 1:
        raise InputError(f"{source} holds several models. Give the folder of one.")
    if CARD not in files and CHECKPOINT in files:
        raise InputError(f"{source} is not trained to the end. Run its `midrib train` again.")
    if missing := [name for name in (CARD, WEIGHTS) if name not in files]:
        raise InputError(f"{source} has no {missing[0]}. Give a folder that `midrib train` wrote.")
    return ModelFiles(files[CARD], files[WEIGHTS])


def check_weights(data: bytes) -> None:
    """Refuses a file unless it is a whole safetensors file, which can hold only numbers."""
    damaged = InputError(f"Its {WEIGHTS} is damaged, or was not written by Midrib.")
    length = int.from_bytes(data[:_LENGTH_BYTES], "little")
    if length > _MOST_HEADER_BYTES:
        raise damaged
    try:
        header = parse_json(data[_LENGTH_BYTES : _LENGTH_BYTES + length])
        entries = TypeAdapter(dict[str, object]).validate_python(header)
        entries.pop("__metadata__", None)
        tensors = [_Tensor.model_validate(entry) for entry in entries.values()]
    except (InputError, ValidationError) as error:
        raise damaged from error
    end = 0
    for tensor in sorted(tensors, key=lambda tensor: tensor.data_offsets):
        size = math.prod(tensor.shape) * _BYTES_PER_NUMBER[tensor.dtype]
        if tensor.data_offsets != (end, end := end + size):
            raise damaged
    if not tensors or _LENGTH_BYTES + length + end != len(data):
        raise damaged
