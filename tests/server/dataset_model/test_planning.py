from midrib.server.features.dataset_model.planning import (
    MOST_SCORED,
    MOST_TRAINED,
    FinishedPicture,
    plan_scoring,
    plan_training,
    truth_keys_of,
)


def finished(count):
    return [FinishedPicture(number, f"{number:05}", "first") for number in range(count)]


def test_a_growing_dataset_trains_ever_more_rarely_and_each_training_is_bounded():
    last, seen, trainings = {}, set(), []
    pictures = finished(1500)
    for count in range(1, len(pictures) + 1):
        if chosen := plan_training(pictures[:count], last, seen):
            keys = {picture.picture_key for picture in chosen}
            assert keys - seen
            assert len(chosen) <= MOST_TRAINED
            last, seen = truth_keys_of(pictures[:count]), seen | keys
            trainings.append(count)
    assert trainings[:5] == [1, 2, 3, 4, 5]
    assert len(trainings) < 45
    assert len(seen) > 0.7 * trainings[-1]


def test_with_many_new_pictures_some_are_held_back_together_with_their_copies():
    pictures = finished(8)
    copies = [picture._replace(item_id=picture.item_id + 8) for picture in pictures]
    chosen = plan_training(pictures + copies, {}, set())
    assert (len(chosen), len({picture.picture_key for picture in chosen})) == (12, 6)


def test_a_changed_outline_is_a_reason_to_train_and_a_picture_with_no_target_alone_is_not():
    (picture,) = finished(1)
    last = truth_keys_of([picture])
    assert not plan_training([picture], last, {picture.picture_key})
    assert plan_training([picture._replace(truth_key="fixed")], last, {picture.picture_key})
    assert not plan_training([picture._replace(has_targets=False)], {}, set())


def test_two_models_are_scored_on_what_neither_has_seen_however_old_that_is():
    pictures = finished(100)
    scored = plan_scoring(pictures, {1: set(), 2: {each.picture_key for each in pictures[1:]}})
    assert list(scored[2]) == ["0"]
    assert "0" in scored[1]
    assert len(scored[1]) == MOST_SCORED + 1
