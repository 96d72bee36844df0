"""Shows a dataset's standard, and gives it one from another dataset."""

from sqlalchemy.orm import Session

from midrib.formats.stored.standard import Standard, read_standard
from midrib.server.core.dataset_settings import read_fit
from midrib.server.core.errors import ConflictError
from midrib.server.core.items.suggestions import DECISIONS_NEEDED, discard_fit, fitted_standard
from midrib.server.features.standards.schemas import Learning
from midrib.server.store.tables import Dataset


def view_learning(dataset: Dataset) -> Learning:
    given, is_fitted = dataset.given_standard, dataset.learns and fitted_standard(dataset.fit)
    return Learning(
        decisions_needed=DECISIONS_NEEDED,
        fit=read_fit(dataset.fit),
        given=read_standard(given) if given else None,
        in_use="learned" if is_fitted else "given" if given else "default",
    )


def standard_of(dataset: Dataset) -> Standard:
    learning = view_learning(dataset)
    fitted = learning.fit.standard if learning.fit else None
    if (standard := learning.given if learning.in_use == "given" else fitted) is None:
        raise ConflictError(
            f"Midrib needs {DECISIONS_NEEDED} decisions before it can learn a standard."
        )
    return standard


def give_standard(db: Session, dataset: Dataset, standard: Standard | None) -> None:
    dataset.given_standard = standard.model_dump() if standard else None
    discard_fit(db, dataset)
