"""Ledgers and release notes: entries that may be added, but not lost or reworded."""
