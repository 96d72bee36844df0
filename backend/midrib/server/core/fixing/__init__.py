"""Fixes: changes to a target's shape by whoever holds a task on it.

A fix needs geometry and must be quick, so an interactive worker does all of it: it computes the
new axis, and then decides and stores the outcome in one transaction. Only workers import
`fix_shape`, `accepting`, `fixed_target` and `revising`.
"""
