"""The conditions by which a fix proposal is open, and so sends its item to Review."""

from sqlalchemy import exists, select
from sqlalchemy.orm import aliased

from midrib.server.store.tables import FixProposal, Item, Member, Target

_then, _now, _author = aliased(Target), aliased(Target), aliased(Member)

# Conditions on a fix proposal and its item. Another target's fix gives this one a new id, so it is
# known by its shape and its skeleton.
FITS_ITS_ITEM = (FixProposal.item_id == Item.id) & (
    exists()
    .where(_then.id == FixProposal.target_id, _now.shape == _then.shape)
    .where(_now.skeleton_key == _then.skeleton_key)
    .where(_now.item_id == Item.id, _now.revision == Item.revision)
    .correlate(FixProposal, Item)
)
_IS_BY_EXCLUDED = (
    exists()
    .where(_author.dataset_id == Item.dataset_id, _author.user_id == FixProposal.user_id)
    .where(_author.is_excluded)
    .correlate(FixProposal, Item)
)
IS_OPEN_FIX_PROPOSAL = FITS_ITS_ITEM & ~FixProposal.is_hidden & ~_IS_BY_EXCLUDED

# A condition on an item.
HAS_FIX_PROPOSAL = select(FixProposal.id).where(IS_OPEN_FIX_PROPOSAL).correlate(Item).exists()
