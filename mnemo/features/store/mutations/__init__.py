"""Typed changes to the store and the docs. Each is declared once, for the CLI, MCP and Python."""

from mnemo.features.store.mutations import entries, sections

# Importing a module registers its mutations.
__all__ = ["entries", "sections"]
