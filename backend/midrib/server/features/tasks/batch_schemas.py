"""The bodies and replies of the requests that handle many tasks at once."""

from typing import Annotated, Any, NamedTuple

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from midrib.server.core.fields import Count, Schema
from midrib.server.core.schemas import Workload
from midrib.server.core.tasks.answer_schemas import VersionedAnswer
from midrib.server.core.tasks.batches.leasing import MAX_TARGETS, MAX_TASKS, EditorWork
from midrib.server.features.tasks.schemas import TaskView

TaskIds = Annotated[list[Count], Field(max_length=MAX_TASKS)]


class BatchRequest(Schema):
    count: int = Field(
        ge=1, description=f"The most tasks that are wanted. A reply has at most {MAX_TASKS}."
    )
    max_targets: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TARGETS,
        description="The most targets in all. Only a task that comes alone can have more.",
    )
    without: TaskIds = Field(
        default_factory=list,
        description="Tasks that are on screen, or whose answers are on their way.",
    )


class Batch(Schema):
    tasks: list[TaskView]
    workload: Workload
    editor_only: EditorWork | None = Field(
        description="The caller's next work, if it is none for a grid. "
        "Only `guidelines` comes together with tasks."
    )


class Tasks(Schema):
    task_ids: TaskIds


class TaskAnswer(VersionedAnswer):
    task_id: Count


class MalformedAnswer(NamedTuple):
    task_id: Any
    error: ValidationError


def _keep_malformed(given: object, check: ValidatorFunctionWrapHandler) -> object:
    """A malformed answer must not spoil the others."""
    try:
        return check(given)
    except ValidationError as error:
        return MalformedAnswer(given.get("task_id") if isinstance(given, dict) else None, error)


class Submissions(Schema):
    answers: list[Annotated[TaskAnswer, WrapValidator(_keep_malformed)]] = Field(
        max_length=MAX_TASKS
    )


class TaskResult(Schema):
    """The reply that the route for one task would have given."""

    task_id: int | None = Field(description="Null if the answer has no whole number as its id.")
    status: int
    detail: str | None = None
    code: str | None = None
    version: int | None = Field(default=None, description="The task's, if an answer was accepted.")


class Results(Schema):
    results: list[TaskResult] = Field(description="In the order of the request.")


class Submitted(Results):
    workload: Workload
