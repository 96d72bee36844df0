"""The requests that the web process sends to an interactive worker, and the worker's reply."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, TypeAdapter

from midrib.choices import Holes
from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Prompt
from midrib.server.core.errors import (
    ActionError,
    ConflictError,
    ForbiddenError,
    GoneError,
    InvalidError,
    NotFoundError,
    UnavailableError,
)
from midrib.server.core.fixing.schemas import AcceptFixRequest, FixCostsRequest, FixRequest
from midrib.server.core.items.mending import MendOutlook, Stroke, VoteOutlook
from midrib.server.jobs.rpc import Rpc
from midrib.server.store.tables import Service


class EmbedRequest(BaseModel):
    """Prepares a photograph for clicks. The reply does not wait for that."""

    kind: Literal["embed"] = "embed"
    picture: str


class ClickRequest(BaseModel):
    kind: Literal["click"] = "click"
    picture: str
    prompt: Prompt


class PreviewRequest(BaseModel):
    kind: Literal["preview"] = "preview"
    shape: Rle
    holes: Holes
    dataset_id: int


class MendRequest(BaseModel):
    kind: Literal["mend"] = "mend"
    item_id: int
    position: int
    strokes: list[Stroke]


class PrepareRequest(BaseModel):
    """Someone waits for this item's axis job. The reply comes when it is done, or after a while."""

    kind: Literal["prepare"] = "prepare"
    item_id: int


_REFUSALS = {
    error.__name__: error
    for error in (ConflictError, ForbiddenError, GoneError, InvalidError, NotFoundError)
}


class Refusal(BaseModel):
    """An error that an action raised in the worker, on its way to the web process."""

    name: str
    detail: str
    code: str | None

    @classmethod
    def of(cls, error: ActionError) -> Self:
        return cls(name=type(error).__name__, detail=str(error), code=error.code)

    @property
    def error(self) -> ActionError:
        return _REFUSALS.get(self.name, UnavailableError)(self.detail, self.code)


class WorkerReply(BaseModel):
    shape: Rle | None = None
    skeleton: str | None = None
    mend: MendOutlook | None = None
    task_id: int | None = None  # the task that follows a fix
    fix_costs: dict[int, list[VoteOutlook]] = {}  # by the id of the fix proposal
    refusal: Refusal | None = None
    input_error: str | None = None  # the request is at fault
    failure: str | None = None  # the worker is at fault


FixingRequest = FixRequest | AcceptFixRequest | FixCostsRequest
WorkerRequest = (
    EmbedRequest | ClickRequest | PreviewRequest | MendRequest | PrepareRequest | FixingRequest
)
WORKER_REQUEST: TypeAdapter[WorkerRequest] = TypeAdapter(
    Annotated[WorkerRequest, Field(discriminator="kind")]
)


async def call_worker(rpc: Rpc, alive: set[Service], request: WorkerRequest) -> WorkerReply:
    service: Service = "clicks" if isinstance(request, EmbedRequest | ClickRequest) else "previews"
    if service not in alive:
        work = "fixes" if isinstance(request, FixingRequest) else service
        raise UnavailableError(f"No worker for {work} is running on the server.")
    try:
        raw_reply = await rpc.call(service, request.model_dump_json().encode())
    except OSError as error:
        raise UnavailableError("The worker did not answer. Try again.") from error
    reply = WorkerReply.model_validate_json(raw_reply)
    if reply.refusal:
        raise reply.refusal.error
    if reply.input_error:
        raise InvalidError(reply.input_error)
    if reply.failure:
        raise UnavailableError(reply.failure)
    return reply
