"""A newcomer's round on gold items."""
