"""Answers the calls that a person is waiting on: clicks, previews, new axes and fixes."""

import logging
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from midrib.errors import InputError, ModelError
from midrib.formats.files.pictures import open_photograph
from midrib.formats.files.rle import Rle
from midrib.models.segmentation.embedding_cache import EmbeddingCache
from midrib.server.core.errors import ActionError
from midrib.server.core.fixing.schemas import AcceptFixRequest, FixRequest
from midrib.server.core.items.lifecycle import AXIS
from midrib.server.core.page_wording import without_paths
from midrib.server.core.worker_calls import (
    WORKER_REQUEST,
    EmbedRequest,
    FixingRequest,
    MendRequest,
    PrepareRequest,
    PreviewRequest,
    Refusal,
    WorkerReply,
    WorkerRequest,
)
from midrib.server.jobs.claiming import claim_about
from midrib.server.jobs.run import load_handler
from midrib.server.site import Site
from midrib.server.store.tables import Dataset, Item
from midrib.skeleton.shapes.cleaning import without_noise
from midrib_workers.runner import run_job

if TYPE_CHECKING:
    from midrib.models.segmentation.sam import Sam, SamEmbedding

_WARM_UP_POLL_SECONDS = 2
_PREPARED_POLL_SECONDS, _LONGEST_WAIT_SECONDS = 0.02, 5

_log = logging.getLogger(__name__)


class InteractiveWorker:
    """Loads the kernels and the model only once a call needs them."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._embeddings = EmbeddingCache(self._embed, site.settings.cached_embeddings)
        self._preparing = threading.Lock()

    def __call__(self, request: bytes) -> bytes:
        try:
            reply = self._answer(WORKER_REQUEST.validate_json(request))
        except ActionError as error:
            reply = WorkerReply(refusal=Refusal.of(error))
        except InputError as error:
            reply = WorkerReply(input_error=str(error))
        except ModelError as error:
            _log.error("%s", error)
            reply = WorkerReply(failure=without_paths(str(error)))
        except CancelledError:
            reply = WorkerReply(failure="Too many photographs are open at once. Try again.")
        except Exception:
            _log.exception("A call could not be answered.")
            reply = WorkerReply(failure="The worker met an error. Its log has the details.")
        return reply.model_dump_json().encode()

    def _answer(self, request: WorkerRequest) -> WorkerReply:
        if isinstance(request, FixingRequest):
            with self._site.storage.pins.scope():
                return _answer_fixing(self._site, request)
        if isinstance(request, MendRequest):
            from midrib.server.core.items.geometry.mend_preview import preview_mend

            mend = preview_mend(self._site, request.item_id, request.position, request.strokes)
            return WorkerReply(mend=mend)
        if isinstance(request, PrepareRequest):
            self._prepare(request.item_id)
            return WorkerReply()
        if isinstance(request, PreviewRequest):
            return WorkerReply(skeleton=_sketch_suggestion(self._site, request))
        embedding = self._embeddings.of(request.picture)
        if isinstance(request, EmbedRequest):
            return WorkerReply()
        ready = embedding.result()
        return WorkerReply(shape=Rle.of(without_noise(self._sam().shape_at(ready, request.prompt))))

    def _prepare(self, item_id: int) -> None:
        """Runs the item's job here, since every job worker may be in the middle of a long one.

        It takes one at a time, so that a crowd of outliners does not hold up the other calls.
        """
        site, deadline = self._site, time.monotonic() + _LONGEST_WAIT_SECONDS
        if self._preparing.acquire(blocking=False):
            threading.Thread(target=self._run_axis_job, args=(item_id,), daemon=True).start()
        while time.monotonic() < deadline:
            time.sleep(_PREPARED_POLL_SECONDS)
            with site.read() as db:
                if db.scalar(select(Item.state).filter_by(id=item_id)) != "preparing":
                    return

    def _run_axis_job(self, item_id: int) -> None:
        site = self._site
        try:
            if job := claim_about(site.database, AXIS, item_id, site.settings.job_hold):
                run_job(site, job)
        finally:
            self._preparing.release()

    def _embed(self, picture: str) -> "SamEmbedding":
        return self._sam().embed([open_photograph(self._site.storage.read(picture))])[0]

    def _sam(self) -> "Sam":
        from midrib.models.segmentation import model_cache

        return model_cache.sam(self._site.settings.sam_model)


def warm_up_for_fixes(site: Site) -> None:
    """Loads the kernels once someone could come to wait for them, so that the first wait is short.

    By then a job worker has compiled them, and a site that needs none here is spared their memory.
    """
    is_fixable = Dataset.allows_fixes & (Item.state == "open")
    leads_to_pruning = Dataset.outliner_prunes & (Item.state == "outlining")
    awaited = select(Item.id).join(Dataset).where(is_fixable | leads_to_pruning)
    while True:
        with suppress(SQLAlchemyError), site.read() as db:
            if db.scalar(awaited.limit(1)):
                break
        time.sleep(_WARM_UP_POLL_SECONDS)
    from midrib.skeleton.warmup import compile_kernels

    import_module("midrib.server.core.fixing.fix_shape")
    load_handler(AXIS)
    compile_kernels()


def _answer_fixing(site: Site, request: FixingRequest) -> WorkerReply:
    from midrib.server.core.fixing import accepting, fix_shape

    if isinstance(request, FixRequest):
        return WorkerReply(task_id=fix_shape.fix_shape(site, request))
    if isinstance(request, AcceptFixRequest):
        accepting.accept(site, request)
        return WorkerReply()
    return WorkerReply(fix_costs=accepting.costs_of_proposals(site, request.item_id))


def _sketch_suggestion(site: Site, request: PreviewRequest) -> str:
    from midrib.formats.importing.samples import RawTarget
    from midrib.formats.items.target_shape import TargetShape
    from midrib.server.core.items.geometry.sketches import sketch_skeleton
    from midrib.skeleton.automatic import skeletonize
    from midrib.skeleton.pruned_skeleton import Skeleton

    with site.read() as db:
        dataset = db.get_one(Dataset, request.dataset_id)
    raw, structure = RawTarget("", request.shape.decode()), dataset.structure
    target = TargetShape.clean(raw, request.holes, structure, strands_cross=dataset.strands_cross)
    if structure == "shape":  # this spares it the other methods' ladders
        return sketch_skeleton(skeletonize(target.cleaned.shape))
    axis, choice, _ = target.prepare(structure).suggestion
    return sketch_skeleton(Skeleton.of(axis, choice))
