"""Invite links, and the ways in which people and paid participants join by them."""
