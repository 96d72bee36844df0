"""What the web process asks an interactive worker."""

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
    """Make ready for clicks. The reply does not wait for that."""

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
    outlook: MendOutlook | None = None
    refusal: str | None = None  # the question is at fault
    failure: str | None = None  # the worker is


WorkerRequest = EmbedRequest | ClickRequest | PreviewRequest | MendRequest
WORKER_REQUEST: TypeAdapter[WorkerRequest] = TypeAdapter(
    Annotated[WorkerRequest, Field(discriminator="kind")]
)


async def call_worker(rpc: Rpc, alive: set[Service], question: WorkerRequest) -> WorkerReply:
    service: Service = (
        "previews" if isinstance(question, PreviewRequest | MendRequest) else "clicks"
    )
    if service not in alive:
        raise UnavailableError(f"No worker that answers {service} is running.")
    try:
        answer = await rpc.call(service, question.model_dump_json().encode())
    except OSError as error:
        raise UnavailableError("The worker did not answer. Try again.") from error
    reply = WorkerReply.model_validate_json(answer)
    if reply.refusal:
        raise InvalidError(reply.refusal)
    if reply.failure:
        raise UnavailableError(reply.failure)
    return reply
