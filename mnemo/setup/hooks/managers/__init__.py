"""The tools that own a repository's hooks, and finding those that it uses."""

import os
import re
from collections.abc import Iterator
from itertools import product

from mnemo.core.edit.transaction import Draft
from mnemo.core.model import paths
from mnemo.setup.hooks.command import PRE_COMMIT
from mnemo.setup.hooks.managers import lefthook
from mnemo.setup.hooks.managers.lefthook import Lefthook
from mnemo.setup.hooks.managers.manager import Manager
from mnemo.setup.hooks.managers.pre_commit import SETTINGS_NAMES, PreCommit
from mnemo.setup.hooks.managers.scripts import Husky, TrackedScripts
from mnemo.setup.hooks.managers.simple import Husky4, SimpleGitHooks

# In package.json, `"prepare": "husky"` or `"postinstall": "husky install .config/hooks"`.
_HUSKY_SETUP = r'"(?:prepare|postinstall)":\s*"[^"]*\bhusky(?: install)?(?P<folder> [\w.][\w./-]*)?'


def _file_names(stems: tuple[str, ...], suffixes: tuple[str, ...]) -> list[str]:
    """Return each stem with each suffix, all those with the first suffix first."""
    return [stem + suffix for suffix, stem in product(suffixes, stems)]


# The names that each tool's settings file may have. The first that exists counts.
_SETTINGS_FILES: dict[type[Manager], list[str]] = {
    Lefthook: _file_names(lefthook.STEMS, lefthook.SUFFIXES),
    SimpleGitHooks: _file_names(
        (".simple-git-hooks", "simple-git-hooks"),
        (".cjs", ".js", ".mjs", ".json"),
    ),
    PreCommit: list(SETTINGS_NAMES),
}


def find_managers(draft: Draft, folder: str | None, workspace: str) -> Iterator[Manager]:
    """Yield each tool that the repository has set up to manage its hooks.

    `folder` is where git looks for hooks, if that is in the working tree.
    """
    package_json = draft.workspace.text("package.json").decode()
    if scripts := _find_script_folder(draft, folder, workspace, package_json):
        yield scripts
    for manager_class, names in _SETTINGS_FILES.items():
        for name in names:
            if _exists(draft, name):
                yield manager_class(draft, name, workspace)
                break
    for package_manager_class in (SimpleGitHooks, Husky4):
        top_key = package_manager_class.package_keys[0]
        if re.search(rf'"{top_key}":\s*\{{', package_json):
            yield package_manager_class(draft, "package.json", workspace)


def _find_script_folder(
    draft: Draft, folder: str | None, workspace: str, package_json: str
) -> TrackedScripts | None:
    """Return the manager for a folder of hook scripts in the working tree, if there is one.

    `folder` is where git looks for hooks, if that is in the working tree.
    """
    if folder is not None:
        if paths.name(folder) == "_":
            # Husky points git at `.husky/_`, whose hooks run the scripts one folder up.
            return Husky(draft, paths.parent(folder), workspace)
        is_ignored = draft.gate.repo.git.ask("check-ignore", f"./{folder}/{PRE_COMMIT}")
        # An ignored folder is not shared with other clones, so it does not count.
        if not is_ignored:
            return TrackedScripts(draft, folder, workspace)

    # The repository may use husky although this clone has not set it up yet.
    setup = re.search(_HUSKY_SETUP, package_json)
    if setup is None and not _exists(draft, ".husky"):
        return None
    named_folder = None
    if setup and setup["folder"]:
        named_folder = paths.join("", setup["folder"].strip())
    return Husky(draft, named_folder or ".husky", workspace)


def _exists(draft: Draft, path: str) -> bool:
    return os.path.exists(os.path.join(draft.gate.top, path))
