"""Telling a URL of this repository's default branch from any other."""

import re

from mnemo.core.index.workspace import Workspace

_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod")
_ADDRESS_LINE = r"""(?im)^.{0,30}\b(?:repository|source|homepage|url|module|github|code)\b.*"""


def is_own_branch(workspace: Workspace, project: str, branch: str) -> bool:
    addresses, default = workspace.derive(_origin, "")
    named = re.search(rf"""(?im)[/:"']{re.escape(project)}(?:\.git)?(?![\w.-])""", addresses)
    return bool(named) and branch in ("HEAD", *([default] if default else ["main", "master"]))


def _origin(workspace: Workspace, _top: str) -> tuple[str, str]:
    """The lines that give the repository's address, and its default branch if that is known."""
    texts = (workspace.text(name).decode() for name in _MANIFESTS)
    lines = [line for text in texts for line in re.findall(_ADDRESS_LINE, text)]
    if workspace.snapshot.objects is None:
        return "\n".join(lines), ""
    git = workspace.snapshot.objects.git
    lines.append(git.ask("config", "--get-regexp", r"^remote\.(origin|upstream)\.url$") or "")
    head = git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD") or ""
    return "\n".join(lines), head.removeprefix("refs/remotes/origin/")
