"""Decay and reinforcement of an agent's memory folder and its `MEMORY.md`."""
