"""The rules that features share: access, items, tasks and members. This layer knows no HTTP."""
