"""Putting mnemo to work in a repository."""
