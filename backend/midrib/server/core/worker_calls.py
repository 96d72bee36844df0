"""The requests that the web process sends to an interactive worker, and the worker's reply."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter

from midrib.choices import Holes
from midrib.formats.files.rle import Rle
from midrib.formats.stored.outlines import Prompt
from midrib.server.core.errors import InvalidError, UnavailableError
from midrib.server.core.items.mending import MendOutlook, Stroke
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


class MendRequest(BaseModel):
    kind: Literal["mend"] = "mend"
    item_id: int
    position: int
    strokes: list[Stroke]


class WorkerReply(BaseModel):
    shape: Rle | None = None
    skeleton: str | None = None
    mend: MendOutlook | None = None
    input_error: str | None = None  # the request is at fault
    failure: str | None = None  # the worker is at fault


WorkerRequest = EmbedRequest | ClickRequest | PreviewRequest | MendRequest
WORKER_REQUEST: TypeAdapter[WorkerRequest] = TypeAdapter(
    Annotated[WorkerRequest, Field(discriminator="kind")]
)


async def call_worker(rpc: Rpc, alive: set[Service], request: WorkerRequest) -> WorkerReply:
    service: Service = "previews" if isinstance(request, PreviewRequest | MendRequest) else "clicks"
    if service not in alive:
        raise UnavailableError(f"No worker for {service} is running on the server.")
    try:
        raw_reply = await rpc.call(service, request.model_dump_json().encode())
    except OSError as error:
        raise UnavailableError("The worker did not answer. Try again.") from error
    reply = WorkerReply.model_validate_json(raw_reply)
    if reply.input_error:
        raise InvalidError(reply.input_error)
    if reply.failure:
        raise UnavailableError(reply.failure)
    return reply
