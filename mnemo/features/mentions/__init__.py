"""Mentions: words that name code without linking to it. A module finds each kind that drifted."""
