"""Works out the columns of a target from which an attention check is made."""

from typing import Any

from midrib.formats.stored.standard import TargetProfile
from midrib.skeleton.axis.tree import AxisTree
from midrib.skeleton.pruning.limbs import find_plain_limb


def limb_columns(tree: AxisTree, profile: TargetProfile) -> dict[str, Any]:
    limb = find_plain_limb(tree, tuple(profile.rung(profile.best)))
    return {"has_limb": limb is not None, "limb": limb and limb._asdict()}
