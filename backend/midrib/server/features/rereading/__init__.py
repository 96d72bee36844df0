"""Reading the tracings of items again, which an earlier version drew into pixels."""
