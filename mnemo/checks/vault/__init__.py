"""The rules for vaults. They are registered when a configuration has one."""

from mnemo.checks.vault import content, deletions, frontmatter, links
from mnemo.index.vault import definitions

__all__ = ["content", "definitions", "deletions", "frontmatter", "links"]
