"""Answers the questions that a person is waiting on: clicks, and previews of skeletons."""

import logging
from concurrent.futures import CancelledError
from typing import TYPE_CHECKING

from midrib.errors import InputError, ModelError
from midrib.formats.files.pictures import open_photograph
from midrib.formats.files.rle import Rle
from midrib.server.core.page_wording import without_paths
from midrib.server.core.worker_calls import QUESTION, Embed, Mend, Preview, Question, Reply
from midrib.server.site import Site
from midrib.skeleton.shapes.cleaning import clean_shape, without_noise
from midrib_workers.embeddings import Embeddings

if TYPE_CHECKING:
    from midrib.models.segmentation.sam import Sam, SamEmbedding

_log = logging.getLogger(__name__)


class Answerer:
    """Loads the kernels and the model only once a question needs them."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._embeddings = Embeddings(self._embed, site.settings.cached_embeddings)

    def __call__(self, question: bytes) -> bytes:
        try:
            reply = self._answer(QUESTION.validate_json(question))
        except InputError as error:
            reply = Reply(refusal=str(error))
        except ModelError as error:
            _log.error("%s", error)
            reply = Reply(failure=without_paths(str(error)))
        except CancelledError:
            reply = Reply(failure="Too many photographs are open at once. Try again.")
        except Exception:
            _log.exception("A question could not be answered.")
            reply = Reply(failure="The worker met an error. Its log has the details.")
        return reply.model_dump_json().encode()

    def _answer(self, question: Question) -> Reply:
        if isinstance(question, Mend):
            from midrib.server.core.items.geometry.mend_preview import foresee

            return Reply(outlook=foresee(self._site, question))
        if isinstance(question, Preview):
            return Reply(skeleton=_sketch_suggestion(question))
        embedding = self._embeddings.of(question.picture)
        if isinstance(question, Embed):
            return Reply()
        ready = embedding.result()
        return Reply(shape=Rle.of(without_noise(self._sam().shape_at(ready, question.prompt))))

    def _embed(self, picture: str) -> "SamEmbedding":
        return self._sam().embed([open_photograph(self._site.storage.read(picture))])[0]

    def _sam(self) -> "Sam":
        from midrib.models.segmentation import model_cache

        return model_cache.sam(self._site.settings.sam_model)


def _sketch_suggestion(question: Preview) -> str:
    from midrib.server.core.items.geometry.sketches import sketch_skeleton
    from midrib.skeleton.automatic import skeletonize

    shape = clean_shape(question.shape.decode(), question.holes).shape
    return sketch_skeleton(skeletonize(shape))
