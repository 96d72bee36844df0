import numpy as np
import pytest

from midrib.evaluation.retrieval import ranking


def distances_on_a_line(*places):
    return np.abs(np.subtract.outer(places, places)).astype(float)


def test_scores_worked_out_by_hand():
    # Each query's first four: aabb, abab, baab, bcba, cbba, ccbb. All but the first c find both.
    results = ranking.by_distance(distances_on_a_line(0, 10, 13, 30, 31, 100))
    classes = ["a", "a", "b", "b", "c", "c"]
    assert ranking.top_counts(results, classes) == [6, 2, 2, 1, 0, 1, 0, 0, 0, 0]
    assert ranking.bulls_eye(results, classes) == pytest.approx(100 * 11 / 12)


def test_distances_that_say_nothing_do_not_score_by_the_order_of_the_folder():
    classes = [str(index // 20) for index in range(200)]
    results = ranking.by_distance(np.zeros((200, 200)))
    assert results[:, 0].tolist() == list(range(200))
    assert ranking.top_counts(results, classes)[1] < 40


def test_context_follows_a_class_along_its_chain():
    points = np.array([(x, y) for y in (0, 12) for x in range(40)], float)
    distances = np.linalg.norm(points[:, None] - points, axis=2)

    def found(results):
        return np.count_nonzero(results[0, :40] < 40)

    assert found(ranking.by_distance(distances)) < 25
    assert found(ranking.by_mutual_graph(distances)) == 40
    assert found(ranking.by_co_transduction(distances, distances, 1)) == 40
    assert found(ranking.by_diffusion(distances)) == 40


def test_a_distance_counts_the_same_in_a_fusion_whatever_its_unit():
    first, second = distances_on_a_line(0, 1, 5, 9), distances_on_a_line(0, 7, 2, 3)
    fused = ranking.fused([first, second])
    assert ranking.fused([1000 * first, second]) == pytest.approx(fused)
    assert ranking.fused([second, first]) == pytest.approx(fused)


def test_a_shape_with_many_copies_is_still_found_by_its_neighbour():
    distances = distances_on_a_line(1, *[0] * 12, *range(100, 300, 10))
    assert set(ranking.by_diffusion(distances)[0, :13]) == set(range(13))


@pytest.mark.parametrize(
    ("name", "label", "expected"),
    [
        ("device0-12", "", "device0"),
        ("set/Camel01", "", "camel"),
        ("sea_snake_3", "", "sea_snake"),
        ("a-1", "cat", "cat"),
    ],
)
def test_a_class_is_the_label_or_the_name_less_its_number(name, label, expected):
    assert ranking.class_of(name, label) == expected
