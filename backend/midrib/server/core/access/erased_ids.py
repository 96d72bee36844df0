"""Remembers the IDs of erased participants who must not start in a dataset again.

They are one sorted list of keyed hashes on the dataset. Rows would have an order and a time, which
could tie each to a member and so to their votes. Each dataset has its own key, so two datasets'
lists cannot be compared.
"""

import hmac
import secrets
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from midrib.server.core.access.completion_codes import completion_sentence
from midrib.server.core.errors import ConflictError
from midrib.server.store.tables import Dataset, Invite


def record_erased_ids(dataset: Dataset, participant_keys: Collection[str]) -> None:
    """Adds IDs to the list. The caller has locked the dataset."""
    if participant_keys:
        dataset.erased_ids_key = key = dataset.erased_ids_key or secrets.token_hex(32)
        hashes = {_hash(key, participant_key) for participant_key in participant_keys}
        dataset.erased_ids = sorted(hashes.union(dataset.erased_ids))


def refuse_if_erased(db: Session, invite: Invite, participant_key: str) -> None:
    stored = select(Dataset.erased_ids_key, Dataset.erased_ids).filter_by(id=invite.dataset_id)
    key, hashes = db.execute(stored).one()
    if key and _hash(key, participant_key) in hashes:
        raise ConflictError(
            "This ID has taken part in this dataset, and its account was deleted. "
            f"It cannot take part again.{completion_sentence(invite, 'nothing_left')}",
            "erased",
        )


def _hash(key: str, participant_key: str) -> str:
    return hmac.new(bytes.fromhex(key), participant_key.encode(), "sha256").hexdigest()
