"""The routes for a dataset's standard."""

from fastapi import APIRouter, Response

from midrib.formats.release.control_group import ControlComparison
from midrib.formats.stored.standard import Standard
from midrib.server.core.access.permissions import managed_dataset, viewable_dataset
from midrib.server.features.standards import actions
from midrib.server.features.standards.control_group import compare_with_control
from midrib.server.features.standards.schemas import Learning
from midrib.server.web.caller import Caller
from midrib.server.web.downloads import attachment_headers
from midrib.server.web.parameters import PathId

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["standards"])


@router.get("/learning")
def read_learning(dataset_id: PathId, caller: Caller) -> Learning:
    """Says which rule makes the suggestions, and how well the learned one does."""
    with caller.reading() as (db, user):
        return actions.view_learning(viewable_dataset(db, user, dataset_id))


@router.get("/control-group")
def read_control_group(dataset_id: PathId, caller: Caller) -> ControlComparison | None:
    """Compares the GT that began as a learned suggestion with that which kept the default.

    It uses up to 4,000 targets, of the final items that were imported last. It is null if none of
    them was handed out while a learned standard was in use.
    """
    with caller.reading() as (db, user):
        return compare_with_control(db, viewable_dataset(db, user, dataset_id).id)


@router.get("/standard", response_model=Standard)
def download_standard(dataset_id: PathId, caller: Caller) -> Response:
    """Downloads the learned standard, or a given one if that is in use.

    `midrib skeletonize --standard` takes the file.
    """
    with caller.reading() as (db, user):
        dataset = viewable_dataset(db, user, dataset_id)
        standard, headers = (
            actions.standard_of(dataset),
            attachment_headers(f"{dataset.name} standard", "json"),
        )
    return Response(standard.model_dump_json(indent=1), 200, headers, "application/json")


@router.put("/standard", status_code=204)
def give_standard(dataset_id: PathId, body: Standard, caller: Caller) -> None:
    """Gives the dataset a standard, which is used until its own decisions teach a better one."""
    with caller.writing() as (db, user):
        actions.give_standard(db, managed_dataset(db, user, dataset_id), body)


@router.delete("/standard", status_code=204)
def take_standard_back(dataset_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.give_standard(db, managed_dataset(db, user, dataset_id), None)
