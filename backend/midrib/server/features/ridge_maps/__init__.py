"""The ridge map of a task's photograph, on which the browser traces strands."""
