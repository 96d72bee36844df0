"""Decides when to train, on which pictures, and on which to score. It reads and writes nothing."""

import random
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

MOST_TRAINED = 200  # pictures in one training
MOST_SCORED = 20
_GROWTH = 5  # a training is due once a fifth as many pictures as the last one had are new
_HELD_BACK_ONE_IN, _MOST_HELD_BACK = 4, 10


class FinishedPicture(NamedTuple):
    item_id: int
    picture_key: str  # copies of one picture have the same
    truth_key: str  # it changes when what is to be learned from the item does
    has_targets: bool = True
    is_val: bool = False
    is_outlined_by_model: bool = False  # a person has checked it, and left the outline as it was


def truth_keys_of(pictures: Sequence[FinishedPicture]) -> dict[str, str]:
    return {str(picture.item_id): picture.truth_key for picture in pictures}


def plan_training(
    pictures: Sequence[FinishedPicture], last_truths: Mapping[str, str], seen: Collection[str]
) -> list[FinishedPicture]:
    """Returns the pictures to train on, or none if no training is due.

    `last_truths` are those that the last training could choose from. `seen` has the keys of the
    pictures that the current model or the warm start has trained on.
    """
    usable = [picture for picture in pictures if not picture.is_val]
    changed = [each for each in usable if last_truths.get(str(each.item_id)) != each.truth_key]
    if len(changed) < min(max(len(last_truths) // _GROWTH, 1), MOST_TRAINED):
        return []
    held_back = _held_back([each for each in pictures if can_score(each, seen)])
    kept = [picture for picture in usable if picture.picture_key not in held_back]
    kept = kept if any(picture.has_targets for picture in kept) else usable
    if not any(picture.has_targets for picture in kept):
        return []
    # Half of the room is for what is new. The rest keeps the model from forgetting.
    random.Random(len(usable)).shuffle(kept)
    changed_ids = {picture.item_id for picture in changed}
    new = [each for each in kept if each.item_id in changed_ids or each.picture_key not in seen]
    first = [next(picture for picture in kept if picture.has_targets), *new[: MOST_TRAINED // 2]]
    return list(dict.fromkeys([*first, *kept]))[:MOST_TRAINED]


def can_score(picture: FinishedPicture, seen: Collection[str]) -> bool:
    """A model's own outline would give that model a perfect score."""
    return picture.picture_key not in seen and not picture.is_outlined_by_model


def plan_scoring(
    pictures: Sequence[FinishedPicture], seen_by: Mapping[int, Collection[str]]
) -> dict[int, dict[str, str]]:
    """Returns, for each model, the truth keys of the items to score it on.

    Those are the latest that it has not seen, and the latest that it shares with each other model.
    """
    unseen = {
        model_id: [each for each in pictures if can_score(each, seen)]
        for model_id, seen in seen_by.items()
    }
    return {
        model_id: truth_keys_of(
            [
                picture
                for seen in seen_by.values()
                for picture in [each for each in its_pictures if can_score(each, seen)][
                    -MOST_SCORED:
                ]
            ]
        )
        for model_id, its_pictures in unseen.items()
    }


def _held_back(unseen: Sequence[FinishedPicture]) -> set[str]:
    """With only a few new pictures, all are trained on, and the model waits for the next one."""
    if any(picture.is_val for picture in unseen):
        return set()
    keys = sorted({picture.picture_key for picture in unseen})  # they are hashes, so in no order
    return set(keys[: min(len(keys) // _HELD_BACK_ONE_IN, _MOST_HELD_BACK)])
