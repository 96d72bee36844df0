from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response

from midrib.server.caller import Caller
from midrib.server.datasets.access import member_dataset
from midrib.server.fields import Count, PathId
from midrib.server.items.tables import Item
from midrib.server.tasks import answers, queue
from midrib.server.tasks.schemas import (
    Flag,
    Saved,
    TaskSummary,
    TaskView,
    VersionedAnswer,
    Workload,
)
from midrib.server.tasks.views import gather_task, view_item

# A task that is only loaded ahead must not keep its place from others for long.
AHEAD_LEASE = timedelta(seconds=30)

router = APIRouter(tags=["tasks"])


@router.post(
    "/datasets/{dataset_id}/tasks/next",
    response_model=TaskView,
    responses={202: {"description": "Ask again soon."}, 204: {"description": "There is none."}},
)
def next_task(
    dataset_id: PathId,
    caller: Caller,
    after: Annotated[
        Count | None, Query(description="Load ahead: the task after this one, on a short lease.")
    ] = None,
    outlined: Annotated[
        Count | None,
        Query(description="An outline task. The answer is 202 until its item can be pruned."),
    ] = None,
) -> TaskView | Response:
    """The caller's open task, or a new one."""
    lease = (
        caller.site.settings.lease
        if after is None
        else min(AHEAD_LEASE, caller.site.settings.lease)
    )
    with caller.writing() as (db, user):
        dataset = member_dataset(db, user, dataset_id)
        if outlined is not None:
            item_id = answers.own_task(db, user, outlined)[0].item_id
            if db.get_one(Item, item_id).state == "preparing":
                return Response(status_code=202)
        task = queue.next_task(db, user, dataset, lease, after)
        view = gather_task(db, task, dataset) if task else None
    return view(caller.site.storage) if view else Response(status_code=204)


@router.get("/datasets/{dataset_id}/workload")
def read_workload(dataset_id: PathId, caller: Caller) -> Workload:
    with caller.reading() as (db, user):
        return queue.count_workload(db, user, member_dataset(db, user, dataset_id))


@router.get("/datasets/{dataset_id}/tasks")
def list_answered_tasks(
    dataset_id: PathId,
    caller: Caller,
    offset: Count = 0,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
) -> list[TaskSummary]:
    """The tasks that the caller has answered, latest first."""
    with caller.reading() as (db, user):
        dataset = member_dataset(db, user, dataset_id)
        answered = queue.answered_tasks(user, dataset).add_columns(Item)
        return [
            TaskSummary(id=task.id, kind=task.kind, item=view_item(item, dataset), state=task.state)
            for task, item in db.execute(answered.offset(offset).limit(limit))
        ]


@router.delete("/datasets/{dataset_id}/skips", status_code=204)
def forget_skips(dataset_id: PathId, caller: Caller) -> None:
    """Offers the caller the items that they skipped again."""
    with caller.writing() as (db, user):
        queue.reopen_skipped(db, user, member_dataset(db, user, dataset_id))


@router.get("/tasks/{task_id}")
def read_task(task_id: PathId, caller: Caller) -> TaskView:
    with caller.reading() as (db, user):
        view = gather_task(db, *answers.own_task(db, user, task_id))
    return view(caller.site.storage)


@router.get("/tasks/{task_id}/picture", response_class=Response)
def read_picture(task_id: PathId, caller: Caller) -> Response:
    """The item's picture, upright, as PNG or JPEG."""
    with caller.reading() as (db, user):
        item = db.get_one(Item, answers.own_task(db, user, task_id)[0].item_id)
    data = caller.site.storage.read(item.shown_picture)
    return Response(data, media_type=item.picture_type, headers={"Cache-Control": "private"})


@router.put("/tasks/{task_id}/lease", status_code=204)
def renew_lease(task_id: PathId, caller: Caller) -> None:
    """409 if an answer could no longer count."""
    with caller.writing() as (db, user):
        answers.renew(db, answers.hold_task(db, user, task_id), caller.site.settings.lease)


@router.put("/tasks/{task_id}/draft")
def save_draft(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """Also renews the lease."""
    with caller.writing() as (db, user):
        held = answers.hold_task(db, user, task_id)
        answers.save_draft(db, held, body, caller.site.settings.lease)
    return Saved(version=held.task.version)


@router.put("/tasks/{task_id}/submission")
def submit(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """The same body again changes nothing, and a different one is a correction.

    409 with the code `full` or `changed` means that the answer is kept but does not count.
    """
    with caller.writing() as (db, user):
        held = answers.hold_task(db, user, task_id)
        refusal = answers.submit(db, caller.site.storage, held, body)
    if refusal:
        raise refusal
    return Saved(version=held.task.version)


@router.put("/tasks/{task_id}/skip", status_code=204)
def skip_task(task_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        answers.put_aside(db, answers.hold_task(db, user, task_id))


@router.put("/tasks/{task_id}/flag", status_code=204)
def flag_task(task_id: PathId, body: Flag, caller: Caller) -> None:
    """Says that the shape is wrong, in place of a vote. A photograph goes back to outlining."""
    with caller.writing() as (db, user):
        answers.put_aside(db, answers.hold_task(db, user, task_id), body.reason)
