from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import lock_working_membership, working_membership
from midrib.server.core.errors import ConflictError
from midrib.server.core.fields import Count
from midrib.server.core.members.workload import record_outcome
from midrib.server.core.schemas import VersionedAnswer, Workload
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.answers import Receipt
from midrib.server.core.tasks.task_row import callers_task
from midrib.server.features.tasks import actions, outcomes
from midrib.server.features.tasks.schemas import (
    Advanced,
    AdvancingAnswer,
    AnsweredTask,
    Flag,
    NextQuery,
    Outcome,
    Saved,
    TaskView,
)
from midrib.server.features.tasks.views import Rendering, gather_task, summary_of, with_json
from midrib.server.store.tables import Dataset, Item
from midrib.server.web.caller import Caller
from midrib.server.web.limited_sign_ins import without_earlier_answers
from midrib.server.web.parameters import PageSize, PathId
from midrib.server.web.pictures import item_picture_response
from midrib.server.web.write_executor import run_write

router = APIRouter(tags=["tasks"])


@router.post("/tasks/{task_id}/advance", response_model=Advanced)
async def advance(task_id: PathId, body: AdvancingAnswer, caller: Caller) -> Response:
    """Submits, takes up the task held ahead, and leases the next: one request for each item.

    It refuses as `submission` does, and then does nothing else.
    """
    receipt, lost, following, workload = await run_write(
        caller, lambda db, user: actions.advance(db, caller.site, user, task_id, body)
    )
    if receipt.refusal:
        raise receipt.refusal
    fields = {"version": receipt.version, "lost": lost and str(lost), "workload": workload}
    task = await _render(caller, following) if following else b"null"
    return Response(with_json(fields, next=task), media_type="application/json")


@router.put("/tasks/{task_id}/draft")
async def save_draft(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """Also renews the lease."""

    def save(db: Session, user: Identity) -> int:
        return answers.save_draft(
            db, *callers_task(db, user, task_id), body, caller.site.settings.lease
        )

    return Saved(version=await run_write(caller, save))


@router.post(
    "/datasets/{dataset_id}/tasks/next",
    response_model=TaskView,
    responses={202: {"description": "Ask again soon."}, 204: {"description": "There is none."}},
)
async def next_task(
    dataset_id: PathId, caller: Caller, query: Annotated[NextQuery, Query()]
) -> Response:
    """The caller's open task, or a new one."""

    def lease(db: Session, user: Identity) -> Rendering | Literal["wait"] | None:
        membership = lock_working_membership(db, user, dataset_id)
        return actions.next_or_wait(db, caller.site.settings, membership, query)

    if not callable(task := await run_write(caller, lease)):
        return Response(status_code=202 if task == "wait" else 204)
    return Response(await _render(caller, task), media_type="application/json")


@router.put("/tasks/{task_id}/submission")
async def submit(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """The same body again changes nothing, and a different one is a correction.

    With a 409 whose code is not `stale`, the answer is kept but not counted.
    """

    def store(db: Session, user: Identity) -> Receipt:
        membership, task = callers_task(db, user, task_id, locks=True)
        receipt = answers.submit(db, caller.site.storage, membership, task, body)
        record_outcome(db, membership)
        return receipt

    version, refusal = await run_write(caller, store)
    if refusal:
        raise refusal
    return Saved(version=version)


@router.put("/tasks/{task_id}/lease", status_code=204)
async def renew_lease(task_id: PathId, caller: Caller) -> None:
    """409 if an answer could no longer count."""

    def keep(db: Session, user: Identity) -> ConflictError | None:
        return answers.renew_lease(db, *callers_task(db, user, task_id), caller.site.settings.lease)

    if refusal := await run_write(caller, keep):
        raise refusal


@router.get("/datasets/{dataset_id}/workload")
async def read_workload(dataset_id: PathId, caller: Caller) -> Workload:
    return await run_write(
        caller,
        lambda db, user: actions.fresh_workload(db, working_membership(db, user, dataset_id)),
    )


@router.get("/datasets/{dataset_id}/tasks")
def list_answered_tasks(
    dataset_id: PathId, caller: Caller, offset: Count = 0, limit: PageSize = 50
) -> list[AnsweredTask]:
    """The tasks that the caller has answered, latest first."""
    with caller.reading() as (db, user):
        membership = working_membership(db, user, dataset_id)
        answered = without_earlier_answers(
            db, user, queue.answered_tasks(db, membership, offset, limit)
        )
        dataset = db.get_one(Dataset, dataset_id)
        return [
            AnsweredTask(
                **summary_of(membership, task),
                version=task.version,
                has_draft=task.draft is not None,
                has_outcome=outcomes.has_outcome(dataset, membership, task),
                has_seen_outcome=task.has_seen_outcome,
            )
            for task in answered
        ]


@router.post("/tasks/{task_id}/outcome")
def see_outcome(task_id: PathId, caller: Caller) -> Outcome:
    """The decision on the item. Unless a manager asks, the answer can no longer be corrected."""
    with caller.writing() as (db, user):
        return outcomes.see_outcome(db, *callers_task(db, user, task_id, locks=True))


@router.delete("/datasets/{dataset_id}/skips", status_code=204)
def forget_skips(dataset_id: PathId, caller: Caller) -> None:
    """Offers the caller the items that they skipped again."""
    with caller.writing() as (db, user):
        queue.reopen_skipped(db, working_membership(db, user, dataset_id))


@router.get("/tasks/{task_id}", response_model=TaskView)
def read_task(task_id: PathId, caller: Caller) -> Response:
    with caller.reading() as (db, user):
        render = gather_task(db, *callers_task(db, user, task_id))
    return Response(render(caller.site.storage), media_type="application/json")


@router.get("/tasks/{task_id}/picture", response_class=Response)
def read_picture(task_id: PathId, caller: Caller) -> Response:
    """The item's picture, upright, as PNG or JPEG."""
    with caller.reading() as (db, user):
        item = db.get_one(Item, callers_task(db, user, task_id)[1].item_id)
    return item_picture_response(caller.site.storage, item)


@router.put("/tasks/{task_id}/skip", status_code=204)
def skip_task(task_id: PathId, caller: Caller, version: Count | None = None) -> None:
    """Of an answered task it discards the correction, unless that is newer than `version`."""
    with caller.writing() as (db, user):
        answers.skip_or_flag(db, *callers_task(db, user, task_id, locks=True), version_seen=version)


@router.put("/tasks/{task_id}/flag", status_code=204)
def flag_task(task_id: PathId, body: Flag, caller: Caller) -> None:
    """Says that the shape is wrong, in place of a vote. A photograph goes back to outlining."""
    with caller.writing() as (db, user):
        answers.skip_or_flag(db, *callers_task(db, user, task_id, locks=True), body.reason)


async def _render(caller: Caller, render: Rendering) -> bytes:
    """A local file is read in less time than it takes to change threads."""
    storage = caller.site.storage
    return render(storage) if storage.is_local else await run_in_threadpool(render, storage)
