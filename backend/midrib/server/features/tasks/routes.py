"""The routes by which a volunteer gets tasks and answers them."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session

from midrib.server.core.access.identity import Identity
from midrib.server.core.access.permissions import lock_working_membership, working_membership
from midrib.server.core.errors import ActionError, ConflictError, UnavailableError
from midrib.server.core.fields import Count
from midrib.server.core.members.workload import record_outcome
from midrib.server.core.schemas import TargetFlag, Workload
from midrib.server.core.tasks import answers, queue
from midrib.server.core.tasks.answer_schemas import VersionedAnswer
from midrib.server.core.tasks.answers import Receipt
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.core.worker_calls import PrepareRequest, call_worker
from midrib.server.features.tasks import actions, outcomes
from midrib.server.features.tasks.replies import finish_views, json_response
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
from midrib.server.features.tasks.views import PendingView, prepare_view, summary_of
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Dataset, Item, Service
from midrib.server.web.caller import Caller
from midrib.server.web.json_splicing import splice_json
from midrib.server.web.limited_sign_ins import without_earlier_answers
from midrib.server.web.parameters import PageSize, PathId
from midrib.server.web.pictures import (
    ChannelNumber,
    PictureResponse,
    channel_names,
    item_picture_response,
)
from midrib.server.web.write_executor import run_write

router = APIRouter(tags=["tasks"])


@router.post("/tasks/{task_id}/advance", response_model=Advanced)
async def advance(task_id: PathId, body: AdvancingAnswer, caller: Caller) -> Response:
    """Submits an answer, gives the task `taken_up` a full lease, and returns one to load ahead.

    So each item takes one request. An answer is refused as by `submission`, and then nothing else
    happens.
    """
    result = await run_write(
        caller, lambda db, user: actions.advance(db, caller.site, user, task_id, body)
    )
    if isinstance(result, ActionError):
        raise result
    lost = str(result.lost) if result.lost else None
    fields = {"version": result.version, "lost": lost, "workload": result.workload}
    following = await finish_views(caller, [result.next]) if result.next else b"null"
    return json_response(splice_json(Advanced, fields, next=following))


@router.put("/tasks/{task_id}/draft")
async def save_draft(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """Saves an unfinished answer, and renews the lease."""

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
    dataset_id: PathId, caller: Caller, query: Annotated[NextQuery, Query()], request: Request
) -> Response:
    """Returns the caller's open task, or leases a new one."""

    def lease(db: Session, user: Identity) -> PendingView | actions.Wait | None:
        membership = lock_working_membership(db, user, dataset_id)
        return actions.next_or_wait(db, caller.site.settings, membership, query)

    def services() -> set[Service]:
        with caller.site.read() as db:
            return live_services(db)

    task = await run_write(caller, lease)
    if isinstance(task, actions.Wait) and task.for_item:
        with suppress(UnavailableError):  # a job worker then prepares it, in its turn
            prepare = PrepareRequest(item_id=task.for_item)
            await call_worker(request.app.state.rpc, await run_in_threadpool(services), prepare)
            task = await run_write(caller, lease)
    if not callable(task):
        return Response(status_code=204 if task is None else 202)
    return json_response(await finish_views(caller, [task]))


@router.put("/tasks/{task_id}/submission")
async def submit(task_id: PathId, body: VersionedAnswer, caller: Caller) -> Saved:
    """Submits an answer. The same body again changes nothing, and another is a correction.

    With a 409 whose code is not `stale`, the answer is kept but not counted.
    """

    def store(db: Session, user: Identity) -> Receipt:
        membership, task = callers_task(db, user, task_id, locks=True)
        receipt = answers.submit(db, caller.site.storage, membership, task, body)
        record_outcome(db, membership)
        return receipt

    version, error = await run_write(caller, store)
    if error:
        raise error
    return Saved(version=version)


@router.put("/tasks/{task_id}/lease", status_code=204)
async def renew_lease(task_id: PathId, caller: Caller) -> None:
    """Renews the lease. The reply is 409 if an answer could no longer count."""

    def renew(db: Session, user: Identity) -> ConflictError | None:
        return answers.renew_lease(db, *callers_task(db, user, task_id), caller.site.settings.lease)

    if error := await run_write(caller, renew):
        raise error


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
    """Lists the tasks that the caller has answered, latest first."""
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
    """Returns the item's decision. After that, only a manager can still correct their answer."""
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
        view = prepare_view(db, *callers_task(db, user, task_id))
    return json_response(view(caller.site.storage))


@router.get("/tasks/{task_id}/picture", response_class=PictureResponse)
def read_picture(task_id: PathId, caller: Caller, channel: ChannelNumber = None) -> Response:
    """Returns the item's picture, upright, as PNG or JPEG."""
    with caller.reading() as (db, user):
        item = db.get_one(Item, callers_task(db, user, task_id)[1].item_id)
    return item_picture_response(caller.site.storage, item, channel=channel)


@router.get("/tasks/{task_id}/channels")
def read_channels(task_id: PathId, caller: Caller) -> list[str]:
    """Returns the names of the channels that the picture is blended from. A name may be empty."""
    with caller.reading() as (db, user):
        item = db.get_one(Item, callers_task(db, user, task_id)[1].item_id)
    return channel_names(caller.site.storage, item)


@router.put("/tasks/{task_id}/skip", status_code=204)
def skip_task(task_id: PathId, caller: Caller, version: Count | None = None) -> None:
    """Skips a task. If it is answered, this discards any draft that is no newer than `version`."""
    with caller.writing() as (db, user):
        answers.skip_or_flag(db, *callers_task(db, user, task_id, locks=True), version_seen=version)


@router.put("/tasks/{task_id}/flag", status_code=204)
def flag_task(task_id: PathId, body: Flag, caller: Caller) -> None:
    """Says that the shape is wrong, in place of a vote.

    Without a `target_id`, a photograph that was outlined here goes back to outlining.
    """
    with caller.writing() as (db, user):
        membership, task = callers_task(db, user, task_id, locks=True)
        if body.target_id is None:
            answers.skip_or_flag(db, membership, task, body.reason)
        else:
            flag = TargetFlag(reason=body.reason, point=body.point)
            answers.flag_target(db, membership, task, body.target_id, flag)
