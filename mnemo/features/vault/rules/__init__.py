"""The rules for vaults. They are registered when a configuration has one."""

from mnemo.features.vault import definitions
from mnemo.features.vault.rules import content, deletions, frontmatter, links

__all__ = ["content", "definitions", "deletions", "frontmatter", "links"]
