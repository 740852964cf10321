"""The rules for vaults. They are registered when a configuration has one."""

from mnemo.checks.vault import closeout, content, deletions, frontmatter, links, mason, projects

__all__ = ["closeout", "content", "deletions", "frontmatter", "links", "mason", "projects"]
