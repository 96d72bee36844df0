"""Outlining a photograph: its proposals, clicks, previews and answers."""
