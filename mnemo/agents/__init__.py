"""Answering the hooks of coding agents."""
