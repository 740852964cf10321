"""Typed changes to the store and the docs. Each is declared once, for the CLI, MCP and Python."""

from mnemo.features.store.mutations import bindings, copies, entries, inventory, sections

# Importing a module registers its mutations.
__all__ = ["bindings", "copies", "entries", "inventory", "sections"]
