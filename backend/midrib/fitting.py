"""Fits a standard to decisions, and finds out on held-out items whether it saves edits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from midrib.formats.stored.standard import Standard, TargetProfile, TipModel
from midrib.skeleton.arrays import Floats, Mask

_FOLDS = 5
_WEIGHTS = 9 * 2 ** np.arange(-6, 10.1, 0.25)
_MARGIN = 2  # in standard errors; a smaller saving may be chance
_SHRINKAGE = 0.3  # of the tip model's factors, for features of unit spread


@dataclass(frozen=True)
class FitExample:
    """One decided target, with the features of its tips."""

    group: int  # the targets of one item are held out together
    profile: TargetProfile
    decided: Sequence[int]
    default: Sequence[int]  # the suggestion when nothing is learned

    def edits(self, suggestion: Sequence[int]) -> int:
        return len(set(suggestion).symmetric_difference(self.decided))

    @cached_property
    def edits_by_weight(self) -> list[int]:
        log_sizes, shares = map(np.array, self.profile.terms())
        rungs = np.argmin(log_sizes - np.outer(_WEIGHTS, shares), axis=1).tolist()
        edits = {added: self.edits(self.profile.rung(added)) for added in set(rungs)}
        return [edits[added] for added in rungs]

    @cached_property
    def features(self) -> Floats:
        return np.reshape(self.profile.features(), (-1, len(TipModel.model_fields)))

    @cached_property
    def is_kept(self) -> Mask:
        return np.isin(self.profile.tips, self.decided)


@dataclass(frozen=True)
class FitResult:
    """The numbers of edits are means over targets that were held out of the fit."""

    standard: Standard
    default_edits: float
    edits: float
    beats_default: bool


def learn_standard(
    examples: Sequence[FitExample], tests: Sequence[FitExample] | None = None
) -> FitResult:
    """Cross-validates a standard with and without its tip model, and returns the better one.

    It is learned from `examples` and judged on `tests`, which by default are the same. No test is
    predicted by a fit that has seen its group.
    """
    tests = examples if tests is None else tests
    in_order = sorted({example.group for example in (*examples, *tests)})
    fold_of = {group: index % _FOLDS for index, group in enumerate(in_order)}
    default = np.array([test.edits(test.default) for test in tests])
    by_weight, by_tips = np.zeros((2, len(tests)))
    for fold in range(_FOLDS):
        with_tips = fit([example for example in examples if fold_of[example.group] != fold])
        without = with_tips.model_copy(update={"tip_model": None})
        for index, test in enumerate(tests):
            if fold_of[test.group] == fold:
                by_weight[index] = test.edits(without.choose(test.profile))
                by_tips[index] = test.edits(with_tips.choose(test.profile))
    standard, edits = fit(examples), by_tips
    if by_tips.sum() >= by_weight.sum():
        standard.tip_model, edits = None, by_weight
    _, groups = np.unique([test.group for test in tests], return_inverse=True)
    savings = np.bincount(groups, default - edits).astype(float)
    is_sure = len(savings) >= _FOLDS and savings.mean() > _MARGIN * _standard_error(savings)
    return FitResult(standard, float(default.mean()), float(edits.mean()), bool(is_sure))


def fit(examples: Sequence[FitExample]) -> Standard:
    """Fits both the weight and the tip model."""
    totals = sum(
        (np.array(example.edits_by_weight) for example in examples), np.zeros(len(_WEIGHTS))
    )
    best = _WEIGHTS[totals == totals.min()]
    weight = round(best[len(best) // 2], 3)
    return Standard(format_version=1, weight=weight, tip_model=_fit_tips(examples))


def _standard_error(values: Floats) -> float:
    """Importing scipy.stats would take a worker longer than many fits do."""
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def _fit_tips(examples: Sequence[FitExample]) -> TipModel | None:
    """Fits the tip model by logistic regression."""
    if not any(len(example.is_kept) for example in examples):
        return None
    features = np.concatenate([example.features for example in examples])[:, 1:]
    is_kept = np.concatenate([example.is_kept for example in examples])
    centre, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.1)
    scaled = np.column_stack([np.ones(len(features)), (features - centre) / spread])

    def loss(factors: Floats) -> tuple[float, Floats]:
        scores = scaled @ factors
        misfit = np.logaddexp(0, np.where(is_kept, -scores, scores)).sum()
        slope = scaled.T @ (expit(scores) - is_kept) + _SHRINKAGE * factors
        return misfit + _SHRINKAGE * (factors @ factors) / 2, slope

    bias, *factors = minimize(loss, np.zeros(scaled.shape[1]), jac=True, method="L-BFGS-B").x
    plain = np.round([bias - (factors / spread) @ centre, *(factors / spread)], 4)
    return TipModel(**dict(zip(TipModel.model_fields, plain.tolist(), strict=True)))
