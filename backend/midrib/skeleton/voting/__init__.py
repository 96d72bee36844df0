"""Combines people's votes, and transfers a vote to the axis of a changed shape."""
