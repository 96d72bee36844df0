"""Takes a model from one dataset, or from an upload, to another dataset."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from typing import NamedTuple, get_args

from sqlalchemy.orm import Session

from midrib.choices import OfferedBackbone, Structure
from midrib.errors import InputError
from midrib.formats.files.file_listing import FileEntry
from midrib.formats.files.names import is_junk
from midrib.formats.files.zip_writer import stream_zip
from midrib.formats.stored.model_card import CARD, WEIGHTS, ModelCard, read_model_card
from midrib.formats.stored.model_files import check_weights, find_model_files
from midrib.limits import MAX_MODEL_BYTES, MAX_MODEL_CARD_BYTES
from midrib.server.core.access.permissions import lock_dataset
from midrib.server.core.dataset_model.models import current_model, give_model, models_with_files
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.store.storage import Storage, StoredFiles
from midrib.server.store.tables import Dataset, DatasetModel


class ModelZip(NamedTuple):
    digest: str
    size: int
    picture_keys: list[str]


def zip_of_current(db: Session, dataset: Dataset) -> ModelZip:
    if (model := current_model(db, dataset.id)) is None or model.file is None:
        raise ConflictError("The dataset has no model yet.")
    return ModelZip(model.file, model.size, model.picture_keys or [])


def give_from(db: Session, source: Dataset, receiver: Dataset) -> DatasetModel:
    if source.id == receiver.id:
        raise InvalidError("Choose another dataset.")
    require_photographs(receiver)
    if _kind_of(source.structure) != _kind_of(receiver.structure):
        raise InvalidError(
            f"This model finds {_kind_of(source.structure)}, and that dataset has "
            f"{_kind_of(receiver.structure)}."
        )
    # Its row then holds on to the file, even if the other dataset is discarding it just now.
    for dataset_id in sorted((source.id, receiver.id)):
        lock_dataset(db, dataset_id)
    return give(db, receiver, zip_of_current(db, source))


def give(db: Session, receiver: Dataset, model: ModelZip) -> DatasetModel:
    """Giving a model that the dataset has already changes nothing."""
    lock_dataset(db, receiver.id)
    for earlier in models_with_files(db, receiver.id):
        if earlier.file == model.digest and earlier.state in ("current", "candidate"):
            return earlier
    return give_model(
        db, receiver.id, file=model.digest, size=model.size, picture_keys=model.picture_keys
    )


def require_photographs(dataset: Dataset) -> None:
    if dataset.is_study or not dataset.shows_photographs:
        raise InvalidError("A model needs a dataset in which people outline photographs.")


def store_uploaded(storage: Storage, files: StoredFiles, structure: Structure) -> ModelZip:
    """Checks a model's zip, or its folder's files. What is stored has only its card and weights."""
    with ExitStack() as stack:
        entries = [entry for file in files for entry in _entries_in(stack, storage, *file)]
        found = find_model_files([each for each in entries if not is_junk(each.path)], "The upload")
        card_data = _read(found.card, MAX_MODEL_CARD_BYTES)
        _check_fit(card := read_model_card(card_data), structure)
        check_weights(weights := _read(found.weights, MAX_MODEL_BYTES))
    data = b"".join(stream_zip([(CARD, card_data), (WEIGHTS, io.BytesIO(weights))]))
    return ModelZip(storage.put(data), len(data), card.data.picture_keys)


def _entries_in(stack: ExitStack, storage: Storage, name: str, digest: str) -> Iterator[FileEntry]:
    """Unlike a `FileListing`, it unpacks no archive within a zip, which could take long."""
    if not name.lower().endswith(".zip"):
        yield FileEntry(name, partial(storage.open, digest))
        return
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(storage.open(digest))))
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise InputError(f"{name} is damaged, or is no zip.") from error
    for member in archive.infolist():
        yield FileEntry(member.filename, partial(archive.open, member), size=member.file_size)


def _read(entry: FileEntry, limit: int) -> bytes:
    if entry.size > limit or len(data := entry.read()) > limit:
        raise InputError(f"{entry.path} is over the limit of {limit >> 20} MB.")
    return data


def _check_fit(card: ModelCard, structure: Structure) -> None:
    wanted, settings = "midrib" if structure == "shape" else "thin", card.settings
    if settings.model != wanted:
        raise InputError(
            f"A dataset of {_kind_of(structure)} needs a model from `midrib train --model "
            f"{wanted}`, and this one is {settings.model}."
        )
    # A worker builds the backbone before it reads a weight, and timm knows some that fill memory.
    if settings.backbone and settings.backbone not in (offered := get_args(OfferedBackbone)):
        raise InputError(f"A server runs only the backbones {', '.join(offered)}.")


def _kind_of(structure: Structure) -> str:
    return "shapes" if structure == "shape" else "networks or trees"
