"""Source code: its comments and its definitions."""
