from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Response

from midrib.server.caller import Caller
from midrib.server.datasets.access import working_seat
from midrib.server.fields import Count, PageSize, PathId
from midrib.server.items.tables import Item
from midrib.server.tasks import answers, queue
from midrib.server.tasks.access import hold_task, own_task
from midrib.server.tasks.lane import in_lane
from midrib.server.tasks.schemas import (
    Flag,
    Saved,
    TaskSummary,
    TaskView,
    VersionedAnswer,
    Workload,
)
from midrib.server.tasks.views import gather_task, view_item
from midrib.server.tasks.workload import count_workload
from midrib.server.training.actions import awaits_score

# A task that is only loaded ahead must not keep its place from others for long.
AHEAD_LEASE = timedelta(seconds=30)

router = APIRouter(tags=["tasks"])


@router.post(
    "/datasets/{dataset_id}/tasks/next",
    response_model=TaskView,
    responses={202: {"description": "Ask again soon."}, 204: {"description": "There is none."}},
)
@in_lane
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
        seat = working_seat(db, user, dataset_id)
        if outlined is not None and own_task(db, user, outlined).item.state == "preparing":
            return Response(status_code=202)
        if (task := queue.next_task(db, seat, lease, after)) is None:
            return Response(status_code=202 if awaits_score(db, seat) else 204)
        view = gather_task(db, task, seat.dataset, is_lease=True)
    return view(caller.site.storage)


@router.get("/datasets/{dataset_id}/workload")
def read_workload(dataset_id: PathId, caller: Caller) -> Workload:
    with caller.reading() as (db, user):
        return count_workload(db, working_seat(db, user, dataset_id))


@router.get("/datasets/{dataset_id}/tasks")
def list_answered_tasks(
    dataset_id: PathId,
    caller: Caller,
    offset: Count = 0,
    limit: PageSize = 50,
) -> list[TaskSummary]:
    """The tasks that the caller has answered, latest first."""
    with caller.reading() as (db, user):
        dataset = working_seat(db, user, dataset_id).dataset
        answered = queue.answered_tasks(user, dataset).add_columns(Item)
        return [
            TaskSummary(
                id=task.id, kind=task.shown_kind, item=view_item(item, dataset), state=task.state
            )
            for task, item in db.execute(answered.offset(offset).limit(limit))
        ]


@router.delete("/datasets/{dataset_id}/skips", status_code=204)
def forget_skips(dataset_id: PathId, caller: Caller) -> None:
    """Offers the caller the items that they skipped again."""
    with caller.writing() as (db, user):
        queue.reopen_skipped(db, user, working_seat(db, user, dataset_id).dataset)


@router.get("/tasks/{task_id}")
def read_task(task_id: PathId, caller: Caller) -> TaskView:
    with caller.reading() as (db, user):
        held = own_task(db, user, task_id)
        view = gather_task(db, held.task, held.dataset)
    return view(caller.site.storage)


@router.get("/tasks/{task_id}/picture", response_class=Response)
def read_picture(task_id: PathId, caller: Caller) -> Response:
    """The item's picture, upright, as PNG or JPEG."""
    with caller.reading() as (db, user):
        item = own_task(db, user, task_id).item
    data = caller.site.storage.read(item.shown_picture)
    return Response(data, media_type=item.picture_type, headers={"Cache-Control": "private"})


@router.put("/tasks/{task_id}/lease", status_code=204)
@in_lane
def renew_lease(task_id: PathId, caller: Caller) -> None:
    """409 if an answer could no longer count."""
    with caller.writing() as (db, user):
        answers.renew(db, hold_task(db, user, task_id), caller.site.settings.lease)


@router.put("/tasks/{task_id}/draft")
@in_lane
def save_draft(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """Also renews the lease."""
    with caller.writing() as (db, user):
        held = hold_task(db, user, task_id)
        answers.save_draft(db, held, body, caller.site.settings.lease)
    return Saved(version=held.task.version)


@router.put("/tasks/{task_id}/submission")
@in_lane
def submit(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """The same body again changes nothing, and a different one is a correction.

    With a 409 whose code is `full`, `changed` or `excluded`, the answer is kept but not counted.
    """
    with caller.writing() as (db, user):
        held = hold_task(db, user, task_id)
        refusal = answers.submit(db, caller.site.storage, held, body)
    if refusal:
        raise refusal
    return Saved(version=held.task.version)


@router.put("/tasks/{task_id}/skip", status_code=204)
def skip_task(task_id: PathId, caller: Caller) -> None:
    with caller.writing() as (db, user):
        answers.put_aside(db, hold_task(db, user, task_id))


@router.put("/tasks/{task_id}/flag", status_code=204)
def flag_task(task_id: PathId, body: Flag, caller: Caller) -> None:
    """Says that the shape is wrong, in place of a vote. A photograph goes back to outlining."""
    with caller.writing() as (db, user):
        answers.put_aside(db, hold_task(db, user, task_id), body.reason)
