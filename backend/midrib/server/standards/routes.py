from fastapi import APIRouter, Response

from midrib.formats.standard import Standard
from midrib.server.caller import Caller
from midrib.server.datasets.access import managed_dataset, watched_dataset
from midrib.server.downloads import saved_as
from midrib.server.fields import PathId
from midrib.server.problems import ConflictError
from midrib.server.standards import actions
from midrib.server.standards.schemas import Learning

router = APIRouter(prefix="/datasets/{dataset_id}", tags=["standards"])


@router.get("/learning")
def read_learning(dataset_id: PathId, caller: Caller) -> Learning:
    """What the editor opens with, and why."""
    with caller.reading() as (db, user):
        return actions.view_learning(watched_dataset(db, user, dataset_id))


@router.get("/standard", response_model=Standard)
def download_standard(dataset_id: PathId, caller: Caller) -> Response:
    """The fitted one, unless a given one is in use. `midrib skeletonize --standard` takes it."""
    with caller.reading() as (db, user):
        dataset = watched_dataset(db, user, dataset_id)
        learning, headers = (
            actions.view_learning(dataset),
            saved_as(f"{dataset.name} standard", "json"),
        )
    fitted = learning.fit.standard if learning.fit else None
    if (standard := learning.given if learning.in_use == "given" else fitted) is None:
        raise ConflictError(f"A standard takes {learning.decisions_needed} decisions to learn.")
    return Response(standard.model_dump_json(indent=1), 200, headers, "application/json")


@router.put("/standard", status_code=204)
def give_standard(dataset_id: PathId, body: Standard, caller: Caller) -> None:
    """It is used until the dataset's own decisions teach a better one."""
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        dataset.given_standard = body.model_dump()
        actions.learn_anew(db, dataset)


@router.delete("/standard", status_code=204)
def take_standard_back(dataset_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        dataset = managed_dataset(db, user, dataset_id)
        dataset.given_standard = None
        actions.learn_anew(db, dataset)
