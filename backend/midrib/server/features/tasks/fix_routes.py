"""The route by which the holder of a task fixes the shape of one of its targets."""

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from midrib.server.core.errors import InvalidError
from midrib.server.core.fixing.schemas import FixRequest, NewFix
from midrib.server.core.tasks.lookup import callers_task
from midrib.server.core.worker_calls import call_worker
from midrib.server.features.tasks.routes import read_task
from midrib.server.features.tasks.schemas import TaskView
from midrib.server.jobs.presence import live_services
from midrib.server.store.tables import Service
from midrib.server.web.caller import Caller
from midrib.server.web.parameters import PathId

router = APIRouter(tags=["tasks"])


@router.post("/tasks/{task_id}/fixes", response_model=TaskView)
async def fix_shape(task_id: PathId, body: NewFix, caller: Caller, request: Request) -> Response:
    """Sets the caller's strokes on one target, and returns the task on which they go on.

    If nobody else has worked on that target, its shape changes, and the task is a new one with the
    draft carried over. Otherwise the strokes become a fix proposal, and the task stays. The same
    request again changes nothing.
    """

    def prepare() -> tuple[set[Service], FixRequest]:
        with caller.reading() as (db, user):
            _, task = callers_task(db, user, task_id)
            if body.target_id not in (target.id for target in task.targets):
                raise InvalidError("The task has no such target.")
            return live_services(db), FixRequest(caller=user, task_id=task_id, fix=body)

    reply = await call_worker(request.app.state.rpc, *await run_in_threadpool(prepare))
    return await run_in_threadpool(read_task, reply.task_id or task_id, caller)
