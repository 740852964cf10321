"""Closeout: curated memory that is changed through proposals."""

CLOSEOUT = "closeout"
