import random
from statistics import fmean

import numpy as np
import pytest

from midrib.fitting import FitExample, learn_standard
from midrib.formats.stored.axis_conversion import profile_of
from midrib.skeleton.pruned_skeleton import Skeleton
from midrib.skeleton.pruning.shape_analysis import analyse
from tests.support.geometry.simulation import answer_by_length
from tests.support.shapes import blobs, burr, disc, key, rough


@pytest.fixture(scope="module")
def analyses():
    return [analyse(burr(seed)) for seed in range(90)]


def examples(analyses, decide):
    found = []
    for index, analysis in enumerate(analyses):
        profile = profile_of(analysis.axis, analysis.autoske)
        found.append(
            FitExample(index, profile, decide(analysis, profile), profile.rung(profile.best))
        )
    return found


def edits_after_learning(taught, others):
    """With the default, and with what the editor would then open with."""
    result = learn_standard(taught)
    suggest = (lambda e: result.standard.choose(e.profile)) if result.beats_default else None
    return [fmean(e.edits(o(e) if o else e.default) for e in others) for o in (None, suggest)]


@pytest.mark.parametrize("shape", [burr(0), key(), blobs(3), disc(9, 4), np.ones((1, 1))])
def test_a_profile_measures_each_rung(shape):
    analysis = analyse(shape)
    profile = profile_of(analysis.axis, analysis.autoske)
    assert profile.rung(profile.best) == list(analysis.autoske.tips(analysis.autoske.best))
    errors = [
        Skeleton(analysis.axis, profile.rung(added)).reconstruction_error
        for added in range(len(profile.tips) + 1)
    ]
    assert np.divide(profile.areas, profile.area) == pytest.approx(-np.diff(errors), abs=0.004)


def test_the_weight_that_made_the_decisions_is_found():
    analyses = [analyse(rough(burr(seed, 201))) for seed in range(40)]
    result = learn_standard(examples(analyses, lambda _, p: p.rung(p.added_at(4.5))))
    assert (result.standard.weight, result.standard.tip_model) == (4.5, None)
    assert result.beats_default
    assert result.edits < result.default_edits / 10


def test_learning_halves_the_edits_of_people_who_go_by_length(analyses):
    chance = random.Random(0)
    found = examples(analyses, lambda a, _: answer_by_length(a.tree, a.autoske.pool, 0.28, chance))
    default, learned = edits_after_learning(found[:50], found[50:])
    assert learned < default / 2


DECIDERS = {
    "always the default": lambda p, _: p.rung(p.best),
    "always the fewest": lambda p, _: p.rung(0),
    "always every tip": lambda p, _: p.rung(len(p.tips)),
    "two opposed camps": lambda p, chance: p.rung(max(p.best + chance.choice((-3, 3)), 0)),
    "at random": lambda p, chance: p.fixed + [t for t in p.tips if chance.random() < 0.5],
}


@pytest.mark.parametrize("count", [1, 4, 30])
@pytest.mark.parametrize("decider", DECIDERS)
def test_few_identical_or_contradictory_decisions_do_no_harm(analyses, decider, count):
    chance = random.Random(0)
    found = examples(analyses, lambda _, profile: DECIDERS[decider](profile, chance))
    default, learned = edits_after_learning(found[:count], found[count:])
    assert learned <= default


def test_a_standard_that_people_only_accepted_fails_on_the_decisions_that_it_did_not_sway(analyses):
    swayed = examples(analyses, lambda _, p: p.rung(0))[:80]
    unswayed = examples(analyses, lambda _, p: p.rung(p.best))[80:]
    assert learn_standard(swayed + unswayed).beats_default
    assert not learn_standard(swayed + unswayed, unswayed).beats_default


def test_shapes_with_nothing_to_choose_teach_nothing():
    result = learn_standard(examples([analyse(np.ones((1, 9)))] * 30, lambda _, p: p.rung(0)))
    assert (result.edits, result.beats_default) == (0, False)
