"""Telling this repository's own addresses and name from any other's."""

import re
from typing import NamedTuple

from mnemo.core.index.workspace import Workspace

_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
# `"repository": "github:mill/loom"`, or `module github.com/mill/loom`.
# A dependency's address has another key before it, or none.
_ADDRESS_LINE = (
    r"""(?im)(?:^|[{,])[ \t"']*(?:repository|source|homepage|url|github|code|docs|documentation)"""
    r"""(?: \w+)?["']? *[:=].*|^module .*"""
)
_NAME_LINE = r"""(?m)^\W*name"? *[:=].*"""
# `repo/`, `project-root/` or `<clone>`.
_ANY_CLONE = (
    r"(?i)\W*(?:(?:the|this)[-_])?(?:(?:project|repo(?:sitory)?|clone)(?:[-_]root)?|root)\W*"
)
_USUAL_DEFAULT_BRANCHES = ("main", "master")


class Origin(NamedTuple):
    # The lines of the manifests and of git's configuration that may give the repository's address.
    address_lines: str
    # Empty if it is not known.
    default_branch: str = ""


def is_own_branch(workspace: Workspace, project: str, branch: str) -> bool:
    """Tell whether `project`, such as `mill/loom`, is this repository, and `branch` its default."""
    origin = workspace.once_per_file(_find_origin, "")
    whole_name = rf"""(?im)[/:"']{re.escape(project)}(?:\.git)?(?![\w.-])"""
    if not re.search(whole_name, origin.address_lines):
        return False
    if branch == "HEAD":
        return True
    if origin.default_branch:
        return branch == origin.default_branch
    return branch in _USUAL_DEFAULT_BRANCHES


def is_own_name(workspace: Workspace, name: str) -> bool:
    """Tell whether a folder's name may be that of a clone of this repository."""
    if re.fullmatch(_ANY_CLONE, name):
        return True
    whole_name = rf"""(?im)(?:[/"'\s]){re.escape(name)}(?:\.git)?(?![\w.-])"""
    return bool(re.search(whole_name, workspace.once_per_file(_own_names, "")))


def _own_names(workspace: Workspace, _top: str) -> str:
    """Give the lines that name the project: its remotes, manifests and README's title."""
    lines = [address_lines(workspace)]
    for manifest in _MANIFESTS:
        lines += re.findall(_NAME_LINE, workspace.text(manifest).decode())[:1]
    lines += re.findall(r"(?m)^# .*", workspace.text("README.md").decode())[:1]
    return "\n".join(lines)


def address_lines(workspace: Workspace) -> str:
    """Give the lines of the manifests that may hold the project's addresses."""
    return workspace.once_per_file(_find_origin, "").address_lines


def _find_origin(workspace: Workspace, _top: str) -> Origin:
    """Gather the text that may hold this repository's URL, and its default branch, if known.

    It comes from the manifests and git's remotes. `_top` is only there for `once_per_file`.
    """
    lines = []
    for manifest in _MANIFESTS:
        lines += re.findall(_ADDRESS_LINE, workspace.text(manifest).decode())
    # Outside a git repository there are no remotes to ask.
    if workspace.snapshot.objects is None:
        return Origin("\n".join(lines))
    git = workspace.snapshot.objects.git
    lines.append(git.ask("config", "--get-regexp", r"^remote\.(origin|upstream)\.url$") or "")
    head = git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    return Origin("\n".join(lines), head.removeprefix("refs/remotes/origin/"))
