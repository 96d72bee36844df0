"""The routes by which the outlining editor asks the workers for help."""

from collections.abc import Callable

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool

from midrib.formats.stored.outlines import Prompt
from midrib.server.core.access.permissions import managed_dataset
from midrib.server.core.errors import ConflictError, InvalidError
from midrib.server.core.items.outlines import check_shape
from midrib.server.core.worker_calls import (
    ClickRequest,
    EmbedRequest,
    PreviewRequest,
    WorkerReply,
    WorkerRequest,
    call_worker,
)
from midrib.server.features.outlining import actions
from midrib.server.features.outlining.schemas import (
    Assistance,
    ProposalChoice,
    ProposalProgress,
    ShapeBody,
    SkeletonPreview,
)
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Dataset, Item, Service
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["outlines"])


@router.get("/tasks/{task_id}/assistance")
def read_assistance(task_id: PathId, caller: Caller) -> Assistance:
    """Returns an outline task's proposals, and says what else the workers can do for it."""
    with caller.reading() as (db, user):
        item = actions.outlined_item(db, user, task_id)
        return actions.view_assistance(db, caller.site.storage, item, task_id)


@router.put("/tasks/{task_id}/proposals", status_code=204)
def choose_newer_proposals(task_id: PathId, body: ProposalChoice, caller: Caller) -> None:
    """Makes the `newer` proposals the task's own. Its draft is not changed."""
    with caller.writing() as (db, user):
        actions.choose_proposals(db, user, task_id, body.id)


@router.post("/tasks/{task_id}/proposals", status_code=204)
def retry_task_proposals(task_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        actions.retry_proposals(db, Item.id == actions.outlined_item(db, user, task_id).id)


@router.post("/tasks/{task_id}/embedding", status_code=202)
async def prepare_clicks(task_id: PathId, caller: Caller, request: Request) -> None:
    """Prepares the photograph for clicks, so that the first click is not slow."""
    await _call_for_task(
        request, caller, task_id, lambda item: EmbedRequest(picture=item.shown_picture)
    )


@router.post("/tasks/{task_id}/clicks")
async def segment_at(task_id: PathId, body: Prompt, caller: Caller, request: Request) -> ShapeBody:
    """Returns the shape that a model finds at the points or in the box.

    The reply is 503 if no worker that has the models answers.
    """
    reply = await _call_for_task(
        request, caller, task_id, lambda item: ClickRequest(picture=item.shown_picture, prompt=body)
    )
    return ShapeBody.model_validate(reply)


@router.post("/tasks/{task_id}/preview")
async def preview_skeleton(
    task_id: PathId, body: ShapeBody, caller: Caller, request: Request
) -> SkeletonPreview:
    """Returns the automatic skeleton that this outline would give."""

    def make_request(item: Item) -> PreviewRequest:
        if not check_shape(item.width, item.height, body.shape):
            raise InvalidError("The shape has no pixel.")
        return PreviewRequest(shape=body.shape, holes=item.holes, dataset_id=item.dataset_id)

    return SkeletonPreview.model_validate(
        await _call_for_task(request, caller, task_id, make_request)
    )


@router.get("/datasets/{dataset_id}/proposals")
def read_proposal_progress(dataset_id: PathId, caller: Caller) -> ProposalProgress:
    with caller.reading() as (db, user):
        return actions.count_proposals(db, managed_dataset(db, user, dataset_id))


@router.post("/datasets/{dataset_id}/proposals", status_code=204)
def retry_proposals(dataset_id: PathId, caller: Caller) -> None:
    """Tries again to make proposals for each item on which that failed."""
    with caller.writing() as (db, user):
        actions.retry_proposals(db, Item.dataset_id == managed_dataset(db, user, dataset_id).id)


async def _call_for_task(
    request: Request, caller: Caller, task_id: int, make_request: Callable[[Item], WorkerRequest]
) -> WorkerReply:
    """Calls a worker about the task's item. It holds no thread or connection while it waits."""

    def prepare() -> tuple[set[Service], WorkerRequest]:
        with caller.reading() as (db, user):
            item = actions.outlined_item(db, user, task_id)
            call = make_request(item)
            is_of_strands = db.get_one(Dataset, item.dataset_id).structure != "shape"
            if is_of_strands and isinstance(call, EmbedRequest | ClickRequest):
                raise ConflictError("Strands are traced on the ridge map, and not clicked.")
            return live_services(db), call

    return await call_worker(request.app.state.rpc, *await run_in_threadpool(prepare))
