"""Integration of votes that are tips alone, as a shape's are."""

from typing import NamedTuple

from midrib.skeleton.choice import Choice
from midrib.skeleton.voting import integration


class TipConsensus(NamedTuple):
    tips: tuple
    rule: str
    hints: int


def integrate(rule, tree, votes, preferred):
    consensus = integration.integrate(tree, list(map(Choice, votes)), preferred, rule, Choice(()))
    return TipConsensus(consensus.choice.tips, consensus.rule, consensus.hints)


def merge(tree, votes, preferred):
    return integration.merge(tree, list(map(Choice, votes)), preferred, Choice(())).tips


def agreement(tree, first, second):
    return integration.agreement(tree, Choice(first), Choice(second))
