"""`mnemo query`. It lies in the core, where the features' own tools can reach it."""

from mnemo.core.query import query

__all__ = ["query"]
