"""Filtering an agent's transcript down to what a manifest is written from."""
