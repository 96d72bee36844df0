"""The routes by which a grid, or a script, gets many tasks and answers them."""

from fastapi import APIRouter, Response
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import lock_working_membership
from midrib.server.core.errors import ActionError
from midrib.server.core.items.suggestions import with_suggestions
from midrib.server.core.members.workload import count_workload, record_outcome
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks import leases
from midrib.server.core.tasks.answers import Receipt
from midrib.server.core.tasks.batches import answering, leasing
from midrib.server.core.tasks.batches.picking import Size
from midrib.server.core.tasks.task_row import TaskRow
from midrib.server.features.tasks.batch_schemas import (
    Batch,
    BatchRequest,
    MalformedAnswer,
    Results,
    Submissions,
    Submitted,
    TaskAnswer,
    TaskResult,
    Tasks,
)
from midrib.server.features.tasks.replies import finish_views, json_response
from midrib.server.features.tasks.views import PendingView, prepare_view
from midrib.server.web.caller import Caller
from midrib.server.web.json_splicing import splice_json
from midrib.server.web.parameters import PathId
from midrib.server.web.problems import status_of
from midrib.server.web.validation_messages import as_sentence
from midrib.server.web.write_executor import run_write

router = APIRouter(tags=["tasks"])


@router.post("/datasets/{dataset_id}/tasks/batch", response_model=Batch)
async def next_batch(dataset_id: PathId, body: BatchRequest, caller: Caller) -> Response:
    """Returns up to `count` prune tasks: the caller's open ones, and then new ones by label."""
    size = Size(body.count, body.max_targets or leasing.MAX_TARGETS)

    def lease(db: Session, user: Identity) -> tuple[list[PendingView], dict[str, object]]:
        membership = record_outcome(db, lock_working_membership(db, user, dataset_id))
        membership, tasks, editor_only = leasing.next_batch(
            db, membership, size, caller.site.settings.lease, set(body.without)
        )
        views = [
            prepare_view(db, membership, task, is_lease=True) for task in _suggested(db, tasks)
        ]
        return views, {"workload": count_workload(db, membership), "editor_only": editor_only}

    views, fields = await run_write(caller, lease)
    tasks = b"[%b]" % await finish_views(caller, views)
    return json_response(splice_json(Batch, fields, tasks=tasks))


@router.post("/datasets/{dataset_id}/submissions")
async def submit_batch(dataset_id: PathId, body: Submissions, caller: Caller) -> Submitted:
    """Submits answers in order. Each has the result that it would have had alone."""
    well_formed = [(a.task_id, a) for a in body.answers if isinstance(a, TaskAnswer)]

    def store(db: Session, user: Identity) -> tuple[list[Receipt], Workload]:
        membership = lock_working_membership(db, user, dataset_id)
        receipts = answering.submit(db, caller.site.storage, membership, well_formed)
        return receipts, count_workload(db, membership)

    receipts, workload = await run_write(caller, store)
    in_order = iter(receipts)
    results = [
        _answer_result(answer.task_id, next(in_order))
        if isinstance(answer, TaskAnswer)
        else _malformed_result(answer)
        for answer in body.answers
    ]
    return Submitted(results=results, workload=workload)


@router.put("/datasets/{dataset_id}/leases")
async def renew_leases(dataset_id: PathId, body: Tasks, caller: Caller) -> Results:
    """Renews each task's lease. Its status is 204, or says why an answer could no longer count."""

    def renew(db: Session, user: Identity) -> list[ActionError | None]:
        membership = lock_working_membership(db, user, dataset_id)
        return answering.renew_leases(db, membership, body.task_ids, caller.site.settings.lease)

    errors = await run_write(caller, renew)
    return Results(
        results=[
            _refusal(task_id, error) if error else TaskResult(task_id=task_id, status=204)
            for task_id, error in zip(body.task_ids, errors, strict=True)
        ]
    )


@router.post("/datasets/{dataset_id}/leases/end", status_code=204)
async def end_leases(dataset_id: PathId, body: Tasks, caller: Caller) -> None:
    """Hands back the slots of open tasks, as if their leases had expired. Drafts stay."""
    await run_write(
        caller,
        lambda db, user: leases.hand_back(
            db, lock_working_membership(db, user, dataset_id), body.task_ids
        ),
    )


def _suggested(db: Session, tasks: list[TaskRow]) -> list[TaskRow]:
    """Stores the first suggestions together, which each view would do for itself."""
    new = with_suggestions(db, (target for task in tasks for target in task.targets), persist=True)
    return [task._replace(targets=[new.get(t.id, t) for t in task.targets]) for task in tasks]


def _answer_result(task_id: int, receipt: Receipt) -> TaskResult:
    if receipt.error:
        return _refusal(task_id, receipt.error)
    return TaskResult(task_id=task_id, status=200, version=receipt.version)


def _refusal(task_id: int, error: ActionError) -> TaskResult:
    return TaskResult(task_id=task_id, status=status_of(error), detail=str(error), code=error.code)


def _malformed_result(answer: MalformedAnswer) -> TaskResult:
    faults = [{**fault, "loc": ("answer", *fault["loc"])} for fault in answer.error.errors()[:5]]
    detail = " ".join(map(as_sentence, faults)).encode(errors="replace").decode()
    task_id = answer.task_id if type(answer.task_id) is int else None
    return TaskResult(task_id=task_id, status=422, detail=detail)
