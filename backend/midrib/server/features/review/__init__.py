"""A manager's decisions on items: reviews, gold, more votes, and deciding early.

The queue of items that await a review is a list of items, and so is in `items`.
"""
