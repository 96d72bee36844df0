"""The pruning methods. Each gives a ladder of skeletons, from simple to detailed."""
